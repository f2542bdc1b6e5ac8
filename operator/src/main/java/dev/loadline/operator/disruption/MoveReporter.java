package dev.loadline.operator.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.move.MoveListener;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import dev.loadline.operator.kube.EventRecorder;
import dev.loadline.operator.kube.LeaderElection;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Tells of moves in events, metrics and the list of decisions. A standby lists what the leader stores. */
@Singleton
class MoveReporter implements MoveListener {
    private static final Logger LOG = Logger.getLogger(MoveReporter.class);

    /** A move that another leader planned is told of without its figures. */
    private final Map<String, String> plansByUid = new LruMap<>(4 * Rebalancer.MAX_OPEN_MOVES);

    private final NodeCache cluster;
    private final PodCache pods;
    private final EventRecorder events;
    private final DecisionLog decisions;
    private final MeterRegistry metrics;
    private final Clock clock;
    private final Counter reported;

    MoveReporter(
            ClusterState state,
            LeaderElection election,
            EventRecorder events,
            DecisionLog decisions,
            MeterRegistry metrics,
            Clock clock) {
        cluster = state.nodes();
        pods = state.pods();
        this.events = events;
        this.decisions = decisions;
        this.metrics = metrics;
        this.clock = clock;
        reported = Counter.builder("loadline.rebalance.would.move")
                .description("Moves that were only reported")
                .register(metrics);
        Gauge.builder(
                        "loadline.rebalance.open.moves",
                        () -> PastMoves.of(state.evictions().get()).open().size())
                .description("Moves whose replacement is not yet Ready")
                .register(metrics);
        Gauge.builder(
                        "loadline.rebalance.paused",
                        () -> PastMoves.of(state.evictions().get())
                                        .pause(clock.instant())
                                        .isPresent()
                                ? 1
                                : 0)
                .description("1 while all moves are paused because several in a row have failed")
                .register(metrics);
        // From zero, or a rate would miss the first of each.
        EnumSet.complementOf(EnumSet.of(Outcome.UNKNOWN)).forEach(this::moves);
        List.of(Obstacle.Cause.values()).forEach(this::withholdings);
        cluster.listen((before, after) -> {
            if (after != null && !election.isLeader()) {
                listStatus(statusOf(before), after);
            }
        });
    }

    @Override
    public void wouldMove(NodePlan plan, Move move) {
        String message = "Would move " + plan.describe(move);
        events.recordOnce(
                EventRecorder.pod(move.pod()), "WouldMove " + move.pod().uid(), false, "WouldMove", message);
        list(
                move.from(),
                move.pod().fullName(),
                message,
                true,
                new Decision.Pod(move.pod().uid(), move.pod().workloadOrName()).on(move.to()));
        reported.increment();
    }

    /** The pods that stay get an event of their own, since their teams may not see the node's. */
    @Override
    public void withheld(NodeState node, NodePlan plan) {
        Obstacle.Cause cause =
                Objects.requireNonNull(plan.withheld()).obstacle().cause();
        events.warningOnce(
                reference(node),
                "MoveWithheld %s %s".formatted(node.node().uid(), cause),
                "MoveWithheld",
                plan.whyWithheld());
        plan.passedOver()
                .forEach(stays -> Optional.ofNullable(stays.pod())
                        .ifPresent(pod -> events.warningOnce(
                                EventRecorder.pod(pod),
                                "NotMoved %s %s"
                                        .formatted(pod.uid(), stays.obstacle().cause()),
                                "NotMoved",
                                "Its node %s is overloaded, but %s"
                                        .formatted(node.name(), stays.obstacle().why()))));
        list(node.name(), node.name(), plan.whyWithheld(), node.dryRun(), null);
        withholdings(cause).increment();
    }

    @Override
    public void announced(NodePlan plan, Move move) {
        plansByUid.put(move.pod().uid(), plan.describe(move));
    }

    @Override
    public void started(String node, Eviction record) {
        if (Objects.requireNonNull(record.move()).replacedAfter() != null) {
            decisions.add(decision(node, record, "", EvictionLog.podOf(record, pods)));
        }
        moves(Outcome.OPEN).increment();
    }

    @Override
    public void evicted(PodView pod, String node, Eviction record, List<PodView> replacements) {
        String message = "Evicted to move " + plansByUid.getOrDefault(pod.uid(), pod.fullName() + " from " + node)
                + replacements.stream()
                        .findFirst()
                        .map(next -> ". Its replacement %s is Ready on %s".formatted(next.name(), next.nodeName()))
                        .orElse("");
        LOG.info(message);
        events.record(EventRecorder.pod(pod), false, "Moved", message);
        list(
                node,
                pod.fullName(),
                message,
                false,
                EvictionLog.podOf(record, pods)
                        .evictedFor(replacements.stream()
                                .findFirst()
                                .map(PodView::name)
                                .orElse(null)));
    }

    @Override
    public void putBack(PodView pod, String why) {
        String message = "The move of %s was undone, and the pod serves on: %s".formatted(pod.fullName(), why);
        LOG.info(message);
        events.warning(EventRecorder.pod(pod), "MoveUndone", message);
    }

    @Override
    public void ended(String node, Eviction record, String why) {
        Outcome outcome = Objects.requireNonNull(record.move()).outcome();
        Decision decision = decision(node, record, why, EvictionLog.podOf(record, pods));
        decisions.add(decision);
        LOG.info(decision.reason());
        if (outcome.failed()) {
            cluster.node(node).ifPresent(state -> events.warning(reference(state), "MoveFailed", decision.reason()));
        }
        moves(outcome).increment();
    }

    /** {@code why} is empty on a replica that has only the record. */
    static Decision decision(String node, Eviction record, String why, Decision.Pod about) {
        StoredMove move = Objects.requireNonNull(record.move());
        String pod = record.namespace() + "/" + record.pod();
        String what = switch (move.outcome()) {
            case OPEN ->
                "The leader is moving %s from %s to %s"
                        .formatted(pod, node, move.needsNode() ? "a new node" : move.to());
            case READY -> "The replacement of %s is Ready on another node than %s".formatted(pod, node);
            case UNDONE -> "The move of %s from %s was undone".formatted(pod, node);
            case INEFFECTIVE, PENDING, RETURNED -> "The move of %s from %s failed".formatted(pod, node);
            case ABANDONED, UNKNOWN ->
                "The move of %s from %s was given up, and the pod was not evicted".formatted(pod, node);
        };
        String message = what
                + (why.isEmpty() ? "" : ": " + why)
                + (move.outcome().failed() ? "; %s backs off".formatted(record.workload()) : "");
        return new Decision(record.endedAt(), Decision.Kind.MOVE, node, pod, message, false, about);
    }

    private void list(String node, String subject, String message, boolean dryRun, Decision.@Nullable Pod pod) {
        decisions.add(new Decision(clock.instant(), Decision.Kind.MOVE, node, subject, message, dryRun, pod));
    }

    private void listStatus(@Nullable MoveStatus before, NodeState node) {
        MoveStatus status = statusOf(node);
        if (status != null && !status.equals(before) && !status.reason().equals(MoveStatus.MOVING)) {
            boolean dryRun = node.dryRun() || status.reason().equals(MoveStatus.WOULD_MOVE);
            list(node.name(), node.name(), status.message(), dryRun, null);
        }
    }

    private static @Nullable MoveStatus statusOf(@Nullable NodeState node) {
        return node == null || node.stats() == null ? null : MoveStatus.storedIn(node.stats());
    }

    private Counter moves(Outcome outcome) {
        return Counter.builder("loadline.rebalance.moves")
                .description("Moves that were started, and how they ended")
                .tag("outcome", outcome == Outcome.OPEN ? "started" : EnumSpelling.of(outcome))
                .register(metrics);
    }

    private Counter withholdings(Obstacle.Cause cause) {
        return Counter.builder("loadline.rebalance.withheld")
                .description("Times that an overloaded node was left as it is")
                .tag("cause", EnumSpelling.of(cause))
                .register(metrics);
    }

    private static ObjectReference reference(NodeState node) {
        return EventRecorder.node(node.name(), node.node().uid());
    }
}
