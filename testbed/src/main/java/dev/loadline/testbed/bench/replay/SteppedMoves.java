package dev.loadline.testbed.bench.replay;

import dev.loadline.api.PastEviction;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.rebalance.MoveApi;
import dev.loadline.core.disruption.rebalance.MoveListener;
import dev.loadline.core.disruption.rebalance.MoveStatus;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a replay's moves see of the API server. The replay counts them itself, has no budgets, and refuses a pod that
 * the webhook has not seen, so there is nothing to tell, rehearse or probe.
 */
final class SteppedMoves implements EvictionApi, MoveApi, MoveListener {
    private final SteppedOperator operator;
    private final Consumer<PodView> evict;
    private final Function<ControllerId, ControllerState> controllers;

    SteppedMoves(
            SteppedOperator operator, Consumer<PodView> evict, Function<ControllerId, ControllerState> controllers) {
        this.operator = operator;
        this.evict = evict;
        this.controllers = controllers;
    }

    @Override
    public Reply dryRun(PodView pod) {
        return new Reply(Result.DONE, "");
    }

    @Override
    public Reply evict(PodView pod) {
        evict.accept(pod);
        return new Reply(Result.DONE, "");
    }

    @Override
    public Optional<ControllerState> recentController(ControllerId id) {
        return currentController(id);
    }

    @Override
    public Optional<ControllerState> currentController(ControllerId id) {
        return Optional.of(controllers.apply(id));
    }

    @Override
    public boolean webhookSteers(String node, boolean knowingOfMove) {
        return true;
    }

    @Override
    public void setStatus(StatsView stats, @Nullable MoveStatus status) {}

    @Override
    public void wouldMove(Move move) {}

    @Override
    public void withheld(NodeState node, NodePlan.Withheld withheld) {}

    @Override
    public void evicted(Move move) {}

    @Override
    public void ended(String node, Eviction record) {}

    @Override
    public Reply store(StatsView stats, List<PastEviction> evictions) {
        operator.store(stats.name(), evictions);
        return Reply.DONE;
    }
}
