package dev.loadline.core.nodeload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.Assessments;
import dev.loadline.core.model.stats.ValidCondition;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.level.AssessmentTime;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A cluster in memory, with a clock to move by hand, where every due write succeeds at once. As under the SDK, a
 * node is assessed only on an event, when the allocator wakes it or when its timer runs out, so a missed one fails a test.
 */
final class InMemoryCluster {
    static final LabelsAndTaints.Options STYLE = new LabelsAndTaints.Options(Keys.OVERLOADED_TAINT, true);

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final Map<String, Node> nodes = new TreeMap<>();
    private final Map<String, Map<String, Object>> statuses = new HashMap<>();
    private final Map<String, JsonNode> adoptedSpecs = new HashMap<>();
    private final Set<String> silent = new HashSet<>();
    private final Map<String, String> policies = new HashMap<>();
    private final Map<String, String> monitors = new HashMap<>();
    private final InstallOptions install;
    private Instant now = Instant.parse("2026-01-05T10:00:00Z");
    private Instant inContactSince = now;
    private NodeCache cluster;
    private NodeAssessor assessor;
    private final Set<String> queued = new TreeSet<>();
    private final Map<String, Verdict> verdicts = new HashMap<>();
    final DecisionLog decisions = new DecisionLog();
    int nodeWrites;
    int verdictWrites;
    int mostTainted;
    /** Nodes whose writes fail. */
    final Set<String> stuck = new HashSet<>();

    /** Nodes for which a write is said to be under way. */
    final Set<String> beingWritten = new HashSet<>();

    InMemoryCluster() {
        this(new InstallOptions(false, false, false, Duration.ofSeconds(30)));
    }

    InMemoryCluster(InstallOptions install) {
        this.install = install;
        restart();
    }

    /** A new operator, which knows only what was stored. */
    void restart() {
        cluster = new NodeCache(install, () -> now);
        assessor = new NodeAssessor();
        cluster.listen(assessor::nodeChanged);
        verdicts.clear();
        cluster.onChange(queued::add);
        VerdictLog.follow(cluster, decisions);
        inContactSince = now;
        Map.copyOf(policies).forEach(this::policy);
        Map.copyOf(monitors).forEach(this::monitor);
        nodes.values().forEach(cluster::putNode);
        statuses.keySet().forEach(this::publish);
    }

    void policy(String spec) {
        policy("p", spec);
    }

    void policy(String name, String spec) {
        policies.put(name, spec);
        cluster.putPolicy(resource(name, "spec", yaml(spec)));
    }

    void monitor(String name, String spec) {
        monitors.put(name, spec);
        cluster.putMonitor(resource(name, "spec", yaml(spec)));
    }

    void policiesMissing(boolean missing) {
        cluster.setPoliciesMissing(missing);
    }

    void deletePolicy(String name) {
        policies.remove(name);
        cluster.removePolicy(name);
    }

    void deleteMonitor(String name) {
        monitors.remove(name);
        cluster.removeMonitor(name);
    }

    void deleteNode(String name) {
        deleteStats(name);
        nodes.remove(name);
        cluster.removeNode(name);
        queued.remove(name);
    }

    void deleteStats(String name) {
        statuses.remove(name);
        adoptedSpecs.remove(name);
        cluster.removeStats(name);
    }

    void edit(String name, Consumer<Node> change) {
        Node node = nodes.computeIfAbsent(
                name,
                key -> new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .withUid("uid-" + name)
                        .endMetadata()
                        .withNewSpec()
                        .endSpec()
                        .withNewStatus()
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus("True")
                        .endCondition()
                        .endStatus()
                        .build());
        change.accept(node);
        cluster.putNode(node);
    }

    void report(String name, int cpuPercent) {
        report(name, cpuPercent, 10, "{}");
    }

    void report(String name, int cpuPercent, int memoryPercent, String moreStatus) {
        edit(name, node -> {});
        Map<String, Object> status = statuses.computeIfAbsent(name, key -> new HashMap<>());
        status.keySet().retainAll(Set.of("assessment", "conditions"));
        status.put("sampledAt", now.toString());
        status.put("cpu", Map.of("cores", 8, "percent", cpuPercent));
        status.put("memory", Map.of("total", "32Gi", "percent", memoryPercent));
        yaml(moreStatus).forEach((field, value) -> status.put((String) field, value));
        silent.remove(name);
        publish(name);
    }

    /** A stats object to which its agent has written nothing yet. */
    void blankStats(String name) {
        edit(name, node -> {});
        statuses.put(name, new HashMap<>());
        silence(name);
        publish(name);
    }

    void silence(String name) {
        silent.add(name);
    }

    /** Time passes with the API server away. */
    void outage(int seconds) {
        now = now.plusSeconds(seconds);
        inContactSince = now;
        queued.addAll(nodes.keySet());
    }

    /** Does what is due now, and then each second. */
    void run(int seconds) {
        settle();
        for (int i = 0; i < seconds; i++) {
            tick();
        }
    }

    void tick() {
        now = now.plusSeconds(1);
        if (now.getEpochSecond() % 60 == 0) {
            statuses.keySet().stream().filter(name -> !silent.contains(name)).forEach(name -> {
                statuses.get(name).put("sampledAt", now.toString());
                publish(name);
            });
        }
        settle();
    }

    NodeState state(String name) {
        return cluster.node(name).orElseThrow();
    }

    /** The latest, whether stored or not. */
    Verdict verdict(String name) {
        return verdicts.get(name);
    }

    Map<String, String> labels(String name) {
        return LabelsAndTaints.on(state(name).node()).labels();
    }

    String load(String name) {
        return labels(name).get(Keys.LOAD);
    }

    String message(String name) {
        return state(name).verdict().message();
    }

    List<String> tainted() {
        return nodes.keySet().stream()
                .filter(name -> state(name).node().hasOurTaint())
                .toList();
    }

    List<String> leastLoaded() {
        return nodes.keySet().stream()
                .filter(name -> labels(name).containsKey(Keys.LEAST_LOADED))
                .toList();
    }

    private void settle() {
        var time = new AssessmentTime(now, inContactSince, Duration.ofSeconds(30));
        nodes.keySet().stream()
                .filter(name -> assessor.nextTimer(name)
                        .filter(due -> !due.isAfter(now))
                        .isPresent())
                .forEach(queued::add);
        reconcileQueued(time);
        queued.addAll(assessor.allocate(beingWritten, time));
        reconcileQueued(time);
    }

    private void reconcileQueued(AssessmentTime time) {
        for (String name : List.copyOf(queued)) {
            // A write that fails is tried again.
            if (!stuck.contains(name)) {
                queued.remove(name);
            }
            for (WriteStep step : WriteStep.values()) {
                Verdict verdict = assessor.assess(state(name), time).orElse(null);
                verdicts.put(name, verdict);
                if (!stuck.contains(name) && step.due(state(name), verdict, STYLE)) {
                    take(step, name, verdict);
                }
            }
        }
    }

    private void take(WriteStep step, String name, Verdict verdict) {
        if (step == WriteStep.ADOPT_STATS) {
            adoptedSpecs.put(name, state(name).agentSpec());
            publish(name);
            return;
        }
        if (step == WriteStep.STORE_VERDICT) {
            statuses.get(name).put("assessment", Assessments.of(verdict));
            verdictWrites++;
            statuses.get(name)
                    .put(
                            "conditions",
                            List.of(ValidCondition.condition(state(name).stats().problem(), null, now)));
            publish(name);
            return;
        }
        LabelsAndTaints labelsAndTaints = LabelsAndTaints.wanted(state(name), STYLE);
        edit(name, node -> {
            node.getMetadata().getLabels().keySet().removeIf(Keys::isOurNodeLabel);
            node.getMetadata().getLabels().putAll(labelsAndTaints.labels());
            node.getSpec()
                    .setTaints(Stream.concat(
                                    node.getSpec().getTaints().stream()
                                            .filter(taint -> !Keys.isOurTaint(taint.getKey())),
                                    labelsAndTaints.taints().stream()
                                            .map(taint -> new Taint(taint.effect(), taint.key(), null, taint.value())))
                            .toList());
        });
        nodeWrites++;
        mostTainted = Math.max(mostTainted, tainted().size());
    }

    private void publish(String name) {
        GenericKubernetesResource stats = resource(name, "status", statuses.get(name));
        if (adoptedSpecs.containsKey(name)) {
            stats.setAdditionalProperty("spec", adoptedSpecs.get(name));
            stats.getMetadata()
                    .setOwnerReferences(List.of(new OwnerReference("v1", null, null, "Node", name, "uid-" + name)));
        }
        cluster.putStats(stats);
    }

    private static Map<?, ?> yaml(String text) {
        return YAML.unmarshal("---\n" + text, Map.class);
    }

    private static GenericKubernetesResource resource(String name, String field, Object value) {
        return new GenericKubernetesResourceBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid("stats-" + name)
                .withGeneration(1L)
                .endMetadata()
                .addToAdditionalProperties(field, value)
                .build();
    }
}
