package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.api.PastEviction;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.move.MoveApi;
import dev.loadline.core.disruption.move.MoveListener;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a replay's moves see of the API server. The replay counts them itself, has no budgets, and refuses a pod that
 * the webhook has not seen, so there is nothing to tell, rehearse or probe.
 */
public record SteppedMoves(SteppedOperator operator, ReplayPods pods) implements EvictionApi, MoveApi, MoveListener {
    /** A move's steps are this far apart. */
    private static final int MOVE_STEP_SECONDS = 3;

    /** Call once in each tick. */
    public static void pass(Rebalancer rebalancer, SteppedClock clock) {
        do {
            rebalancer.pass(() -> true, () -> true);
        } while (rebalancer.isMidMove() && clock.nudge(MOVE_STEP_SECONDS));
    }

    @Override
    public Reply dryRun(PodView pod) {
        return Reply.DONE;
    }

    @Override
    public Reply evict(PodView pod) {
        return done(pod, pods::evict);
    }

    @Override
    public Reply detach(PodView pod) {
        return done(pod, pods::detach);
    }

    @Override
    public Reply putBack(PodView pod) {
        return done(pod, pods::putBack);
    }

    @Override
    public Reply evictDetached(PodView pod) {
        return done(pod, pods::evictDetached);
    }

    @Override
    public Reply setDeletionCost(PodView pod, @Nullable String cost) {
        return done(pod, found -> pods.setDeletionCost(found, cost));
    }

    @Override
    public Optional<ControllerState> recentController(ControllerId id) {
        return currentController(id);
    }

    @Override
    public Optional<ControllerState> currentController(ControllerId id) {
        return Optional.of(pods.controller(id));
    }

    @Override
    public boolean webhookSteers(String node, boolean knowingOfMove) {
        return true;
    }

    @Override
    public void setStatus(StatsView stats, @Nullable MoveStatus status) {}

    @Override
    public Reply store(StatsView stats, List<PastEviction> evictions) {
        operator.store(stats.name(), evictions);
        return Reply.DONE;
    }

    private Reply done(PodView pod, Consumer<ReplayPod> action) {
        Optional<ReplayPod> found = pods.find(pod);
        found.ifPresent(action);
        return found.isPresent() ? Reply.DONE : new Reply(Result.GONE, "");
    }
}
