package dev.loadline.operator.disruption.rebalance;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.rebalance.MoveListener;
import dev.loadline.core.disruption.rebalance.MoveStatus;
import dev.loadline.core.model.node.NodeState;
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
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Tells of moves in events, metrics and the list of decisions. A standby lists what the leader stores. */
@Singleton
public class MoveReporter implements MoveListener {
    private static final Logger LOG = Logger.getLogger(MoveReporter.class);

    private final NodeCache cluster;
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
    public void wouldMove(Move move) {
        String message = "Would move " + move.describe();
        events.recordOnce(pod(move), "WouldMove " + move.pod().uid(), false, "WouldMove", message);
        decisions.add(new Decision(
                clock.instant(), Decision.Kind.MOVE, move.from(), move.pod().fullName(), message, true));
        reported.increment();
    }

    @Override
    public void withheld(NodeState node, NodePlan.Withheld withheld) {
        Obstacle.Cause cause = withheld.obstacle().cause();
        events.warningOnce(
                reference(node),
                "MoveWithheld %s %s".formatted(node.node().uid(), cause),
                "MoveWithheld",
                withheld.describe());
        decisions.add(new Decision(
                clock.instant(), Decision.Kind.MOVE, node.name(), node.name(), withheld.describe(), node.dryRun()));
        withholdings(cause).increment();
    }

    @Override
    public void evicted(Move move) {
        String message = "Evicted to move " + move.describe();
        LOG.info(message);
        events.record(pod(move), false, "Moved", message);
        decisions.add(new Decision(
                clock.instant(), Decision.Kind.MOVE, move.from(), move.pod().fullName(), message, false));
        moves(Outcome.OPEN).increment();
    }

    @Override
    public void ended(String node, Eviction record) {
        Outcome outcome = Objects.requireNonNull(record.move()).outcome();
        Decision decision = decision(node, record);
        decisions.add(decision);
        String message = decision.reason();
        LOG.info(message);
        if (outcome.failed()) {
            cluster.node(node).ifPresent(state -> events.warning(reference(state), "MoveFailed", message));
        }
        moves(outcome).increment();
    }

    public static Decision decision(String node, Eviction record) {
        StoredMove move = Objects.requireNonNull(record.move());
        String pod = record.namespace() + "/" + record.pod();
        String backsOff = "; %s backs off".formatted(record.workload());
        String message = switch (move.outcome()) {
            case OPEN -> "The leader is moving %s from %s to %s".formatted(pod, node, move.to());
            case READY -> "The replacement of %s is Ready on another node than %s".formatted(pod, node);
            case PENDING ->
                "No replacement of %s became Ready in time; see the events of its controller".formatted(pod) + backsOff;
            case RETURNED -> "The replacement of %s landed back on %s".formatted(pod, node) + backsOff;
            case ABANDONED, UNKNOWN ->
                "The move of %s from %s was given up, and the pod was not evicted".formatted(pod, node);
        };
        return new Decision(record.endedAt(), Decision.Kind.MOVE, node, pod, message, false);
    }

    private void listStatus(@Nullable MoveStatus before, NodeState node) {
        MoveStatus status = statusOf(node);
        if (status != null && !status.equals(before) && !status.reason().equals(MoveStatus.MOVING)) {
            boolean dryRun = node.dryRun() || status.reason().equals(MoveStatus.WOULD_MOVE);
            decisions.add(new Decision(
                    clock.instant(), Decision.Kind.MOVE, node.name(), node.name(), status.message(), dryRun));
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

    private static ObjectReference pod(Move move) {
        return EventRecorder.pod(
                move.pod().namespace(), move.pod().name(), move.pod().uid());
    }

    private static ObjectReference reference(NodeState node) {
        return EventRecorder.node(node.name(), node.node().uid());
    }
}
