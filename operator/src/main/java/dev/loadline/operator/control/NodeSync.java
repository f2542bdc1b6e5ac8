package dev.loadline.operator.control;

import dev.loadline.api.Keys;
import dev.loadline.operator.Settings;
import dev.loadline.operator.allocate.Step;
import dev.loadline.operator.allocate.Sweep;
import dev.loadline.operator.assess.Change;
import dev.loadline.operator.assess.Marks;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.StatsView;
import dev.loadline.operator.model.Verdict;
import dev.loadline.operator.model.Words;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Leadership;
import dev.loadline.operator.write.Events;
import dev.loadline.operator.write.NodeWriter;
import dev.loadline.operator.write.RateLimit;
import dev.loadline.operator.write.StatsWriter;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the steps that are due for one node, from the latest state at each. */
@Singleton
class NodeSync {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int UNPROCESSABLE = 422;
    private static final int MAX_ATTEMPTS = 4;

    private final Cluster cluster;
    private final NodeWriter nodes;
    private final StatsWriter statsWriter;
    private final Events events;
    private final Leadership leadership;
    private final MeterRegistry metrics;
    private final Counter failures;
    private final RateLimit limit;
    private final Marks.Style style;

    NodeSync(
            Cluster cluster,
            NodeWriter nodes,
            StatsWriter statsWriter,
            Events events,
            Leadership leadership,
            MeterRegistry metrics,
            Settings settings,
            Clock clock) {
        if (!Keys.isOurTaint(settings.taintKey())) {
            throw new IllegalArgumentException("LOADLINE_TAINT_KEY (%s) must be %s or %s"
                    .formatted(settings.taintKey(), Keys.OVERLOADED_TAINT, Keys.AUTOSCALER_TAINT));
        }
        this.cluster = cluster;
        this.nodes = nodes;
        this.statsWriter = statsWriter;
        this.events = events;
        this.leadership = leadership;
        this.metrics = metrics;
        failures = Counter.builder("loadline.write.failures")
                .description("Writes to nodes and stats objects that failed, conflicts apart")
                .register(metrics);
        limit = new RateLimit(settings.writesPerSecond(), Duration.ofSeconds(5), clock);
        style = new Marks.Style(settings.taintKey(), settings.hintsEnabled());
        Arrays.stream(Step.values()).forEach(this::writes);
    }

    boolean anyDue(NodeState state, Sweep sweep) {
        return Step.anyDue(state, sweep.verdict(state).orElse(null), style);
    }

    /** One step that fails does not hold up the later ones. */
    void sync(String name, Supplier<Sweep> latest) throws InterruptedException {
        KubernetesClientException failure = null;
        for (Step step : Step.values()) {
            try {
                takeIfDue(step, name, latest);
            } catch (KubernetesClientException e) {
                failures.increment();
                if (e.getCode() == TOO_MANY_REQUESTS) {
                    limit.pause(Duration.ofSeconds(2));
                    throw e;
                }
                failure = e;
            }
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
        if (!owned && leadership.isLeader()) {
            statsWriter.delete(stats);
        }
    }

    private void takeIfDue(Step step, String name, Supplier<Sweep> latest) throws InterruptedException {
        for (int attempt = 1;
                attempt <= MAX_ATTEMPTS && due(step, name, latest.get()).isPresent();
                attempt++) {
            limit.acquire();
            Sweep sweep = latest.get();
            Optional<NodeState> state = due(step, name, sweep);
            if (state.isEmpty()) {
                return;
            }
            try {
                take(step, state.get(), sweep.verdict(state.get()).orElse(null));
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

    private Optional<NodeState> due(Step step, String name, Sweep sweep) {
        return cluster.node(name)
                .filter(state -> leadership.isLeader()
                        && step.due(state, sweep.verdict(state).orElse(null), style));
    }

    private void take(Step step, NodeState state, @Nullable Verdict verdict) {
        switch (step) {
            case CLEAR_NODE, MARK_NODE -> cluster.refreshNode(nodes.mark(state.node(), Marks.wanted(state, style)));
            case ADOPT_STATS ->
                cluster.refreshStats(statsWriter.adopt(
                        Objects.requireNonNull(state.stats()),
                        state.node(),
                        state.assignment().agentSpec()));
            case STORE_VERDICT -> store(state, Objects.requireNonNull(verdict));
        }
    }

    private void store(NodeState state, Verdict verdict) {
        cluster.refreshStats(statsWriter.store(Objects.requireNonNull(state.stats()), verdict));
        Findings before = state.verdict() == null ? null : state.verdict().findings();
        if (!verdict.findings().equals(before)) {
            Change change = Change.of(before, verdict.findings());
            ObjectReference node = Events.node(state.name(), state.node().uid());
            String message =
                    "Load is %s: %s".formatted(verdict.findings().load().label(), verdict.message());
            if (change.warning()) {
                events.warning(node, change.eventReason(), message);
            } else {
                events.normal(node, change.eventReason(), message);
            }
        }
    }

    private void refresh(Step step, String name) {
        switch (step) {
            case CLEAR_NODE, MARK_NODE -> nodes.fetch(name).ifPresent(cluster::refreshNode);
            case ADOPT_STATS, STORE_VERDICT -> statsWriter.fetch(name).ifPresent(cluster::refreshStats);
        }
    }

    private Counter writes(Step step) {
        return Counter.builder("loadline.writes")
                .description("Writes to nodes and stats objects")
                .tag("step", Words.of(step))
                .register(metrics);
    }
}
