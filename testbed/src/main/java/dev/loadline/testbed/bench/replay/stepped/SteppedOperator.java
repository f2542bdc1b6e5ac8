package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.api.Keys;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.PastEviction;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.move.DetachedPods;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.Assessments;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.LabelsAndTaints;
import dev.loadline.core.nodeload.NodeAssessor;
import dev.loadline.core.nodeload.level.AssessmentTime;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.admission.PodAdmission;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.resize.ResizingAdvice;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The operator's own classes on a stepped clock. Objects reach it in process, in the form that its watches give. */
public final class SteppedOperator {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final Duration FALL_AFTER = Duration.ofSeconds(30);
    private static final LabelsAndTaints.Options LABELS = new LabelsAndTaints.Options(Keys.OVERLOADED_TAINT, true);

    /** A quiet node is read every five minutes, which the default of three would take for a dead agent. */
    private static final String STALE_AFTER = "10m";

    private static final Duration READY_TIMEOUT = Duration.ofMinutes(5);

    private final Clock clock;
    private final NodeCache nodes;
    private final ClusterState cluster;
    private final PodAdmission admission;
    private final NodeAssessor assessor = new NodeAssessor();
    private final Map<String, Node> nodeObjects = new HashMap<>();
    private final Map<String, Map<String, Object>> statuses = new HashMap<>();
    private final Set<String> toAssess = new LinkedHashSet<>();

    /** {@code policy} is the part of the LoadPolicy's spec that differs from the defaults. */
    public SteppedOperator(
            PlacementSettings placement, Map<String, ?> policy, WorkloadSettings workloads, SteppedClock time) {
        clock = time.withZone(ZoneOffset.UTC);
        cluster = ClusterState.of(
                new InstallOptions(false, false, false, false, true, true, FALL_AFTER),
                placement,
                new HintScope(false, "loadline-system"),
                workloads,
                clock);
        nodes = cluster.nodes();
        admission = new PodAdmission(cluster.placement(), cluster.sizing(), clock);
        cluster.follow();
        nodes.listen(assessor::nodeChanged);
        var spec = new HashMap<String, Object>(policy);
        spec.put("staleAfter", STALE_AFTER);
        nodes.putPolicy(object("replay", "spec", spec));
    }

    public Rebalancer rebalancer(SteppedMoves moves) {
        return new Rebalancer(
                new Evictor(cluster, moves), moves, moves, new DetachedPods(cluster, moves, moves), READY_TIMEOUT);
    }

    /** The record of moves is kept here in memory. */
    public void store(String node, List<PastEviction> evictions) {
        status(node).put("evictions", evictions);
        nodes.putStats(object(node, "status", status(node)));
    }

    public void follow(Namespace namespace, List<FakeNode> sizes) {
        cluster.listers().namespaces.put(namespace);
        sizes.forEach(this::add);
    }

    public ClusterState cluster() {
        return cluster;
    }

    public void add(FakeNode size) {
        Node node = size.toNode();
        nodeObjects.put(size.name(), node);
        nodes.putNode(node);
    }

    public void cordon(String name) {
        Node node = Objects.requireNonNull(nodeObjects.get(name));
        node.getSpec().setUnschedulable(true);
        nodes.putNode(node);
    }

    /** Its stats go with it, and so its record of moves. */
    public void removeNode(String name) {
        nodeObjects.remove(name);
        statuses.remove(name);
        toAssess.remove(name);
        nodes.removeNode(name);
        nodes.removeStats(name);
    }

    /** Makes the writes of WorkloadResourceStats that are due. The objects are kept in memory. */
    public void storeWorkloads() {
        Instant now = clock.instant();
        for (StoredWorkloads.Write write :
                cluster.workloads().due(Integer.MAX_VALUE, new ResizingAdvice(cluster), now)) {
            cluster.workloads()
                    .put(write.namespace(), write.name(), JSON.convertValue(write.status(), Map.class), true, now);
        }
    }

    public byte[] review(byte[] body) {
        return admission.review(body).body();
    }

    public byte[] reviewSize(byte[] body) {
        return admission.reviewSize(body).body();
    }

    public void put(Pod pod) {
        cluster.pods().put(pod);
    }

    public void remove(Pod pod) {
        cluster.pods()
                .remove(pod.getMetadata().getNamespace() + "/"
                        + pod.getMetadata().getName());
    }

    /** Takes a write of the node's agent. */
    public void put(String node, NodeResourceStatsStatus measurements) {
        Map<?, ?> fields = JSON.convertValue(measurements, Map.class);
        Map<String, Object> status = status(node);
        status.keySet().retainAll(NodeResourceStatsStatus.operatorFields());
        fields.forEach((field, value) -> status.put(field.toString(), value));
        nodes.putStats(object(node, "status", status));
        toAssess.add(node);
    }

    /** What the leader does about new stats and about timers that have run out: verdicts, and then taints. */
    public void assess() {
        var time = new AssessmentTime(clock.instant(), SteppedClock.START, FALL_AFTER);
        for (String node : nodeObjects.keySet()) {
            assessor.nextTimer(node).filter(at -> !at.isAfter(time.now())).ifPresent(at -> toAssess.add(node));
        }
        if (!toAssess.isEmpty()) {
            toAssess.forEach(node -> assess(node, time));
            toAssess.clear();
            assessor.allocate(Set.of(), time).stream()
                    .filter(nodeObjects::containsKey)
                    .forEach(node -> assess(node, time));
        }
    }

    public boolean overloaded(String node) {
        return state(node).overloaded();
    }

    public List<NodeTaint> taints(String node) {
        return state(node).node().taints();
    }

    private void assess(String node, AssessmentTime time) {
        NodeState state = state(node);
        assessor.assess(state, time)
                .filter(verdict -> !verdict.equals(state.verdict()))
                .ifPresent(verdict -> store(node, verdict));
    }

    private void store(String name, Verdict verdict) {
        Map<String, Object> status = status(name);
        status.put("assessment", JSON.convertValue(Assessments.of(verdict), Map.class));
        nodes.putStats(object(name, "status", status));
        List<NodeTaint> wanted = LabelsAndTaints.wanted(state(name), LABELS).taints();
        Node node = nodeObjects.get(name);
        if (node != null && !wanted.equals(taints(name))) {
            node.getSpec()
                    .setTaints(wanted.stream()
                            .map(taint -> new Taint(taint.effect(), taint.key(), null, taint.value()))
                            .toList());
            nodes.putNode(node);
        }
    }

    private Map<String, Object> status(String node) {
        return statuses.computeIfAbsent(node, absent -> new HashMap<>());
    }

    private NodeState state(String node) {
        return nodes.node(node).orElseThrow();
    }

    private static GenericKubernetesResource object(String name, String field, Map<String, ?> value) {
        var object = new GenericKubernetesResource();
        object.setMetadata(new ObjectMeta());
        object.getMetadata().setName(name);
        object.setAdditionalProperty(field, value);
        return object;
    }
}
