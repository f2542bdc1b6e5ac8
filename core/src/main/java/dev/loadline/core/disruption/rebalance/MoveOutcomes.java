package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** Tells how an open move stands. A replacement has no link to the pod that it replaces, so this goes by counts. */
final class MoveOutcomes {
    /** Past the time for the eviction and the watch's lag, a pod that is still there was never evicted. */
    private static final Duration EVICTION_SHOWS_WITHIN = PastEvictions.MOVE_LEEWAY.plusSeconds(10);

    private MoveOutcomes() {}

    static Outcome of(String node, Eviction record, MoveFacts facts, Duration readyTimeout, Instant now) {
        StoredMove move = Objects.requireNonNull(record.move());
        var controller = ControllerId.parse(record.namespace(), move.controller());
        List<PodView> pods = facts.podsOf(record.namespace(), record.workload());
        if (pods.stream().anyMatch(pod -> pod.uid().equals(move.uid()) && pod.active())) {
            return now.isBefore(record.at().plus(EVICTION_SHOWS_WITHIN)) ? Outcome.OPEN : Outcome.ABANDONED;
        }
        List<PodView> own = pods.stream().filter(controller::owns).toList();
        if (countOn(node, own) > move.staying()) {
            return Outcome.RETURNED;
        }
        long ready = own.stream()
                .filter(pod -> isReady(pod) || hasDoneItsWork(pod, node))
                .count();
        int wanted = controller.isJob()
                ? move.ready()
                : facts.controller(controller).map(ControllerState::replicas).orElse(move.ready());
        if (ready >= wanted) {
            return Outcome.READY;
        }
        if (now.isBefore(record.at().plus(readyTimeout))) {
            return Outcome.OPEN;
        }
        // What a scale-up still lacks is not the move's fault.
        return ready >= move.ready() ? Outcome.READY : Outcome.PENDING;
    }

    /** The record of a move whose pod is to be evicted at that time. */
    static Eviction open(Move move, MoveFacts facts, int strikes, Instant at) {
        PodView pod = move.pod();
        var controller = ControllerId.of(pod);
        List<PodView> own = facts.podsOf(pod.namespace(), pod.workloadOrName()).stream()
                .filter(controller::owns)
                .toList();
        var stored = new StoredMove(
                Outcome.OPEN,
                move.by().stream().map(Resource::signal).toList(),
                pod.uid(),
                controller.kindAndName(),
                move.to(),
                (int) Math.round(move.toAfter().cpuPercent()),
                (int) Math.round(move.toAfter().memoryPercent()),
                (int) own.stream().filter(MoveOutcomes::isReady).count(),
                Math.max(0, countOn(move.from(), own) - 1),
                null);
        return new Eviction(
                pod.namespace(), pod.name(), pod.workloadOrName(), at.truncatedTo(ChronoUnit.MILLIS), strikes, stored);
    }

    private static int countOn(String node, List<PodView> pods) {
        return (int) pods.stream()
                .filter(pod -> pod.active() && node.equals(pod.nodeName()))
                .count();
    }

    private static boolean isReady(PodView pod) {
        return pod.active() && pod.ready();
    }

    /** A Job's replacement may finish between two looks. */
    private static boolean hasDoneItsWork(PodView pod, String node) {
        return pod.phase() == PodPhase.SUCCEEDED && node.equals(pod.disruption().movedFrom());
    }
}
