package dev.loadline.operator.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.scaledown.DeletionCosts;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Brings deletion costs up to date in the namespaces where a pod, or the level of a pod's node, has changed. */
@Singleton
class DeletionCostUpdater {
    private static final int WRITES_PER_PASS = 10;

    private static final Logger LOG = Logger.getLogger(DeletionCostUpdater.class);
    private static final String ZONE = "topology.kubernetes.io/zone";
    private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

    private record Failure(String namespace, Instant retryAt) {}

    private final Set<String> hotNodes = ConcurrentHashMap.newKeySet();
    private final Set<String> dueNamespaces = ConcurrentHashMap.newKeySet();
    private final Map<String, Failure> failuresByUid = new HashMap<>();
    private final AtomicInteger markedPods = new AtomicInteger();
    private final ClusterState cluster;
    private final PodCache pods;
    private final WriteGate gate;
    private final PodWriter writer;
    private final Clock clock;

    DeletionCostUpdater(ClusterState cluster, WriteGate gate, PodWriter writer, MeterRegistry metrics, Clock clock) {
        this.cluster = cluster;
        this.gate = gate;
        pods = cluster.pods();
        this.writer = writer;
        this.clock = clock;
        Gauge.builder("loadline.deletion.cost.pods", markedPods::get)
                .description("Pods that carry Loadline's deletion cost, and so go first in a scale-down")
                .register(metrics);
    }

    void follow() {
        cluster.nodes().listen(this::nodeChanged);
        pods.listen(this::podChanged);
        cluster.listers().onNamespaceRelabelled(dueNamespaces::add);
    }

    /** Makes at most {@link #WRITES_PER_PASS} writes. The rest stay due. */
    synchronized void pass() {
        if (!gate.allows(Write.DELETION_COST)) {
            return;
        }
        Instant now = clock.instant();
        failuresByUid.values().stream()
                .filter(failure -> !failure.retryAt().isAfter(now))
                .forEach(failure -> dueNamespaces.add(failure.namespace()));
        failuresByUid.values().removeIf(failure -> !failure.retryAt().isAfter(now));
        int writes = 0;
        for (String namespace : List.copyOf(dueNamespaces)) {
            dueNamespaces.remove(namespace);
            for (var change : DeletionCosts.changes(pods.inNamespace(namespace), this::shouldGoFirst, this::zoneOf)) {
                if (writes == WRITES_PER_PASS) {
                    dueNamespaces.add(namespace);
                    return;
                }
                if (!failuresByUid.containsKey(change.pod().uid())) {
                    writes++;
                    write(change, now);
                }
            }
        }
    }

    private void write(DeletionCosts.Change change, Instant now) {
        PodView pod = change.pod();
        if (change.add() && !gate.allowsOn(Write.DELETION_COST, pod.nodeName())) {
            return;
        }
        Reply reply = writer.setDeletionCost(pod, change.add() ? DeletionCosts.OURS : null);
        if (reply.result() == Result.FAILED) {
            failuresByUid.put(pod.uid(), new Failure(pod.namespace(), now.plus(RETRY_AFTER)));
            LOG.warnf("Could not change the deletion cost of %s: %s", pod.fullName(), reply.detail());
        }
    }

    private void nodeChanged(@Nullable NodeState before, @Nullable NodeState after) {
        String name = Objects.requireNonNull(after == null ? before : after).name();
        boolean hot = after != null && isHot(after);
        if (hot ? hotNodes.add(name) : hotNodes.remove(name)) {
            pods.onNode(name).forEach(pod -> dueNamespaces.add(pod.namespace()));
        }
    }

    private void podChanged(@Nullable PodView before, @Nullable PodView after) {
        markedPods.addAndGet(countOurs(after) - countOurs(before));
        if (!hotNodes.isEmpty() || countOurs(after) > 0) {
            dueNamespaces.add(
                    Objects.requireNonNull(after == null ? before : after).namespace());
        }
    }

    private static int countOurs(@Nullable PodView pod) {
        return pod != null && DeletionCosts.carriesOurs(pod) ? 1 : 0;
    }

    private static boolean isHot(NodeState node) {
        Verdict verdict = node.verdict();
        return node.policy().rebalance().scaleDown()
                && node.mode() == NodeMode.ACTIVE
                && verdict != null
                && (verdict.loadState().overloaded() || verdict.loadState().load() == Level.HIGH);
    }

    private boolean shouldGoFirst(PodView pod) {
        return pod.nodeName() != null && hotNodes.contains(pod.nodeName()) && cluster.optedIn(pod);
    }

    private String zoneOf(PodView pod) {
        return cluster.nodeOf(pod).map(node -> node.node().labels().get(ZONE)).orElse("");
    }
}
