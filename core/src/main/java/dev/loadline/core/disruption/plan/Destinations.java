package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot;
import java.util.List;

/** Asks the webhook's ranking where a replacement would go, and judges whether that node can take it. */
final class Destinations {

    private final Placement placement;
    private final Snapshot state;
    private final PastMoves past;

    /** A node that can take the pod, with its load before and after, or else what is wrong. */
    sealed interface Answer {}

    record Found(String node, Load before, Load after) implements Answer {}

    record NotFound(Obstacle obstacle) implements Answer {}

    Destinations(Placement placement, Snapshot state, PastMoves past) {
        this.placement = placement;
        this.state = state;
        this.past = past;
    }

    /** {@code whatIf} is the state with the planned moves in it. */
    Answer find(PodView pod, NodeState from, List<Move> planned, Snapshot whatIf) {
        Hint hint = placement.replace(whatIf.evicting(pod), pod);
        NodeInfo best =
                hint.destination().flatMap(ranked -> state.node(ranked.name())).orElse(null);
        if (best == null) {
            return none("its replacement would get no hint: " + hint.whyNoDestination());
        }
        String name = best.name();
        NodeForecast forecast = best.forecast();
        String opening = "its replacement would go to " + name + ", which ";
        List<NodeTaint> taints = pod.constraints().untoleratedSoftTaints(best.node());
        if (best.sample() == null) {
            return none(opening + "has no fresh stats");
        }
        if (best.snapshot().dryRun() && !from.dryRun()) {
            return none(opening + "is under a dry run, so no hint would apply");
        }
        CpuAndMemory before = forecast.measured()
                .plus(forecast.upcoming(pod.namespace()))
                .plus(forecast.discounted(pod.namespace()))
                .atLeast(past.promisedTo(name, state.now()).amountOf(forecast.size()));
        for (Move earlier : planned) {
            before =
                    earlier.to().equals(name) ? before.atLeast(earlier.toAfter().amountOf(forecast.size())) : before;
        }
        // The pod may be the heavy one of its workload, and its replacement may inherit that.
        CpuAndMemory use = state.measured(pod)
                .atLeast(state.forecaster().expect(pod, state.now()).use());
        Load after = Load.of(before.plus(use), forecast.size());
        for (Resource resource : Resource.values()) {
            long percent = Math.round(resource.percentIn(after));
            long high = (long) resource.thresholdsIn(best.snapshot().policy()).high();
            if (percent >= high) {
                return none(opening
                        + "would then be at %d%% %s; it must stay under %d%%"
                                .formatted(percent, resource.word(), high));
            }
        }
        return taints.isEmpty()
                ? new Found(name, Load.of(before, forecast.size()), after)
                : none(opening + "has the taint " + taints.get(0).key());
    }

    private static Answer none(String why) {
        return new NotFound(new Obstacle(Obstacle.Cause.NO_COOL_NODE, why));
    }
}
