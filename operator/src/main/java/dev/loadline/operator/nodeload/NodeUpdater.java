package dev.loadline.operator.nodeload;

import dev.loadline.api.Keys;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.disruption.plan.OverloadCause;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.LabelsAndTaints;
import dev.loadline.core.nodeload.VerdictChange;
import dev.loadline.core.nodeload.WriteStep;
import dev.loadline.operator.Settings;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.kube.EventRecorder;
import dev.loadline.operator.kube.RateLimiter;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the steps that are due for one node, from the latest state at each. */
@Singleton
class NodeUpdater {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int UNPROCESSABLE = 422;
    private static final int MAX_ATTEMPTS = 4;

    private final Set<String> beingWritten = ConcurrentHashMap.newKeySet();
    private final NodeCache cluster;
    private final PodCache pods;
    private final NodeWriter nodes;
    private final StatsWriter statsWriter;
    private final EventRecorder events;
    private final WriteGate gate;
    private final MeterRegistry metrics;
    private final Counter failures;
    private final RateLimiter limit;
    private final LabelsAndTaints.Options options;

    NodeUpdater(
            ClusterState state,
            NodeWriter nodes,
            StatsWriter statsWriter,
            EventRecorder events,
            WriteGate gate,
            MeterRegistry metrics,
            Settings settings,
            RateLimiter limit) {
        if (!Keys.isOurTaint(settings.taintKey())) {
            throw new IllegalArgumentException("LOADLINE_TAINT_KEY (%s) must be %s or %s"
                    .formatted(settings.taintKey(), Keys.OVERLOADED_TAINT, Keys.AUTOSCALER_TAINT));
        }
        cluster = state.nodes();
        pods = state.pods();
        this.nodes = nodes;
        this.statsWriter = statsWriter;
        this.events = events;
        this.gate = gate;
        this.metrics = metrics;
        this.limit = limit;
        failures = Counter.builder("loadline.write.failures")
                .description("Writes to nodes and stats objects that failed, conflicts apart")
                .register(metrics);
        options = new LabelsAndTaints.Options(settings.taintKey(), settings.hintsEnabled());
        Arrays.stream(WriteStep.values()).forEach(this::writes);
    }

    /** The nodes for which a write may be under way. */
    Set<String> beingWritten() {
        return Set.copyOf(beingWritten);
    }

    /** One step that fails does not hold up the later ones. */
    void update(String name, Function<NodeState, Optional<Verdict>> assess) throws InterruptedException {
        if (cluster.node(name)
                .filter(state -> WriteStep.anyDue(state, assess.apply(state).orElse(null), options))
                .isEmpty()) {
            return;
        }
        KubernetesClientException failure = null;
        beingWritten.add(name);
        try {
            for (WriteStep step : WriteStep.values()) {
                try {
                    takeIfDue(step, name, assess);
                } catch (KubernetesClientException e) {
                    failures.increment();
                    if (e.getCode() == TOO_MANY_REQUESTS) {
                        limit.pause(Duration.ofSeconds(2));
                        throw e;
                    }
                    failure = e;
                }
            }
        } finally {
            beingWritten.remove(name);
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Asks the API server first: the node's watch may lag behind the stats' watch. */
    void deleteOrphan(StatsView stats) throws InterruptedException {
        limit.acquire();
        boolean owned = nodes.fetch(stats.name())
                .filter(node -> stats.ownerUid() == null
                        || stats.ownerUid().equals(node.getMetadata().getUid()))
                .isPresent();
        if (!owned && gate.allows(Write.NODE_LOAD)) {
            statsWriter.delete(stats);
        }
    }

    private void takeIfDue(WriteStep step, String name, Function<NodeState, Optional<Verdict>> assess)
            throws InterruptedException {
        for (int attempt = 1; attempt <= MAX_ATTEMPTS && due(step, name, assess).isPresent(); attempt++) {
            limit.acquire();
            Optional<Runnable> write = due(step, name, assess);
            if (write.isEmpty()) {
                return;
            }
            try {
                write.get().run();
                writes(step).increment();
                return;
            } catch (KubernetesClientException e) {
                if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                    return;
                }
                // A patch that names what another writer has removed is refused before its version is compared.
                boolean outdated = e.getCode() == HttpURLConnection.HTTP_CONFLICT
                        || (e.getCode() == UNPROCESSABLE && attempt == 1);
                if (!outdated) {
                    throw e;
                }
                refresh(step, name);
            }
        }
    }

    private Optional<Runnable> due(WriteStep step, String name, Function<NodeState, Optional<Verdict>> assess) {
        NodeState state = cluster.node(name).orElse(null);
        Verdict verdict = state == null ? null : assess.apply(state).orElse(null);
        boolean allowed =
                step == WriteStep.MARK_NODE ? gate.allowsOn(Write.NODE_LOAD, name) : gate.allows(Write.NODE_LOAD);
        return state != null && allowed && step.due(state, verdict, options)
                ? Optional.of(() -> take(step, state, verdict))
                : Optional.empty();
    }

    private void take(WriteStep step, NodeState state, @Nullable Verdict verdict) {
        switch (step) {
            case CLEAR_NODE, MARK_NODE ->
                cluster.refreshNode(nodes.mark(state.node(), LabelsAndTaints.wanted(state, options)));
            case ADOPT_STATS ->
                cluster.refreshStats(
                        statsWriter.adopt(Objects.requireNonNull(state.stats()), state.node(), state.agentSpec()));
            case STORE_VERDICT -> store(state, Objects.requireNonNull(verdict));
        }
    }

    private void store(NodeState state, Verdict verdict) {
        cluster.refreshStats(statsWriter.store(Objects.requireNonNull(state.stats()), verdict));
        LoadState before = state.verdict() == null ? null : state.verdict().loadState();
        if (!verdict.loadState().equals(before)) {
            VerdictChange change = VerdictChange.of(before, verdict.loadState());
            var node = EventRecorder.node(state.name(), state.node().uid());
            String message =
                    "Load is %s: %s".formatted(verdict.loadState().load().label(), verdict.message());
            events.record(node, change.warning(), change.eventReason(), message);
        }
        if (verdict.loadState().overloaded() && (before == null || !before.overloaded())) {
            cluster.node(state.name())
                    .flatMap(stored -> OverloadCause.on(stored, pods.onNode(stored.name())))
                    .ifPresent(
                            cause -> events.warning(EventRecorder.pod(cause.pod()), "OverloadsNode", cause.describe()));
        }
    }

    private void refresh(WriteStep step, String name) {
        switch (step) {
            case CLEAR_NODE, MARK_NODE -> nodes.fetch(name).ifPresent(cluster::refreshNode);
            case ADOPT_STATS, STORE_VERDICT -> statsWriter.fetch(name).ifPresent(cluster::refreshStats);
        }
    }

    private Counter writes(WriteStep step) {
        return Counter.builder("loadline.writes")
                .description("Writes to nodes and stats objects")
                .tag("step", EnumSpelling.of(step))
                .register(metrics);
    }
}
