package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Assessment;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.cache.WorkloadOwners;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Assessments;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.level.AssessmentTime;
import dev.loadline.core.nodeload.level.NodeLevels;
import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster at one moment, in the caches that the operator has too. A command fills the parts that it needs. */
public final class ClusterReading {
    private final Reads reads;
    private final Instant now;
    private final Install install;
    private final NodeCache nodes;
    private final PodCache pods;
    private final Map<String, Duration> silences = new HashMap<>();

    public ClusterReading(Reads reads, Install install) {
        this.reads = reads;
        now = reads.api().now();
        this.install = install;
        nodes = new NodeCache(install.options(), InstantSource.fixed(now));
        pods = new PodCache(InstantSource.fixed(now));
    }

    public Reads reads() {
        return reads;
    }

    public Instant now() {
        return now;
    }

    /** Not made sooner, since {@code top} needs none and must start fast. */
    ClusterState newState() {
        return ClusterState.over(
                nodes, pods, install.placement(), install.scope(), install.workloads(), InstantSource.fixed(now));
    }

    public NodeCache nodeCache() {
        return nodes;
    }

    public PodCache podCache() {
        return pods;
    }

    /** By name. */
    public List<NodeState> nodes() {
        return nodes.nodes().stream()
                .sorted(Comparator.comparing(NodeState::name))
                .toList();
    }

    /** Those that are bound and have not finished. */
    public Stream<PodView> placedPods() {
        return pods.all().filter(pod -> pod.nodeName() != null && !pod.phase().finished());
    }

    /** For how long the node's agent has written nothing, by the API server's clock. */
    public Optional<Duration> silenceOf(String node) {
        return Optional.ofNullable(silences.get(node));
    }

    public void putNode(ObjectNode node) {
        Node bound = Json.bind(node, Node.class);
        // Bound apart, so that a command that skips them does not pay for their class.
        node.at("/status/images")
                .forEach(image -> bound.getStatus().getImages().add(Json.bind(image, ContainerImage.class)));
        nodes.putNode(bound);
    }

    /** For a user who may read a node's stats and not the node. It is taken to be Ready. */
    public void putNodeOf(JsonNode stats) {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        node.putObject("metadata")
                .put("name", Json.name(stats))
                .put("uid", stats.at("/metadata/ownerReferences/0/uid").asText());
        node.putObject("status")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "True");
        putNode(node);
    }

    public void putPod(ObjectNode pod) {
        pods.put(Json.bind(pod, Pod.class));
    }

    /** Call once the pods are put. It finds the workloads that they do not show themselves, as a CronJob's do not. */
    public void readOwners(@Nullable String namespace) {
        readOwners("Job", Kind.JOBS.in(namespace));
        readOwners("ReplicaSet", Kind.REPLICA_SETS.in(namespace).withLabels(WorkloadOwners.UNMARKED));
    }

    private void readOwners(String kind, Query query) {
        if (pods.all()
                .anyMatch(pod -> kind.equals(pod.controllerKind())
                        && ControllerId.of(pod).kindAndName().equals(pod.workload()))) {
            reads.list(
                    query,
                    object -> pods.owners().put(kind, Json.bind(object.path("metadata"), ObjectMeta.class)),
                    "each of them is taken for a workload of its own");
        }
    }

    /** Call before the stats are put, since a policy says when they are stale. */
    public void readPolicies() {
        if (reads.serves(Kind.POLICIES)) {
            reads.list(
                    Kind.POLICIES.all(),
                    policy -> nodes.putPolicy(Json.untyped(policy)),
                    "the default thresholds are used");
        }
    }

    /** Stats that have gone stale are marked so here too, since there may be no leader to do it. */
    public void putStats(ObjectNode stats) {
        String name = Json.name(stats);
        Optional<Duration> silence =
                Json.lastWritten(stats, "status", "sampledAt").map(at -> Duration.between(at, now));
        silence.ifPresent(time -> silences.put(name, time));
        nodes.putStats(Json.untyped(stats));
        boolean stale = nodes.node(name)
                .filter(node -> silence.filter(
                                time -> time.compareTo(node.policy().staleAfter()) > 0)
                        .isPresent())
                .isPresent();
        if (stale) {
            var assessment = new Assessment();
            assessment.staleSample = stats.at("/status/sampledAt").asText();
            assessment.since = now.toString();
            putAssessed(stats, assessment);
        }
    }

    /** For stats that no operator has seen: its own code gives their levels. */
    void putUnassessedStats(ObjectNode stats) {
        nodes.putStats(Json.untyped(stats));
        NodeState node = nodes.node(Json.name(stats)).orElseThrow();
        StatsView view = Objects.requireNonNull(node.stats());
        NodeLevels levels = NodeLevels.BLANK.next(view, node, new AssessmentTime(now, now, Duration.ZERO));
        putAssessed(stats, Assessments.of(new Verdict(levels.loadState(node, TaintState.NONE, false), now, "", false)));
    }

    private void putAssessed(ObjectNode stats, Assessment assessment) {
        stats.withObjectProperty("status").set("assessment", Json.tree(assessment));
        nodes.putStats(Json.untyped(stats));
    }
}
