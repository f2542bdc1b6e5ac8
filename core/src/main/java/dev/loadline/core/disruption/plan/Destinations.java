package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Replacement;
import java.time.Instant;
import java.util.List;

/** Asks the webhook's ranking where a replacement would go, and judges whether that node can take it. */
final class Destinations {
    /** The ranking counts only so many of the latest planned moves, to bound its time under a lock. The judgement counts all. */
    private static final int RANKED_WITH = 64;

    private final MoveFacts facts;
    private final PastMoves past;
    private final Instant now;

    /** A node that can take the pod, with its load before and after, or else what is wrong. */
    sealed interface Answer {}

    record Found(String node, Load before, Load after) implements Answer {}

    record NotFound(Obstacle obstacle) implements Answer {}

    Destinations(MoveFacts facts, PastMoves past, Instant now) {
        this.facts = facts;
        this.past = past;
        this.now = now;
    }

    Answer find(PodView pod, CpuAndMemory use, NodeState from, List<Move> planned) {
        Replacement replacement = facts.replace(
                pod,
                planned.subList(Math.max(0, planned.size() - RANKED_WITH), planned.size()).stream()
                        .map(move -> new Replacement.Planned(move.pod(), move.to()))
                        .toList(),
                now);
        Replacement.Destination best = replacement.destination();
        if (best == null) {
            return none("its replacement would get no hint: " + replacement.whyNone());
        }
        String name = best.node().name();
        String opening = "its replacement would go to " + name + ", which ";
        List<NodeTaint> taints = pod.constraints().untoleratedSoftTaints(best.node());
        if (!best.fresh()) {
            return none(opening + "has no fresh stats");
        }
        if (best.dryRun() && !from.dryRun()) {
            return none(opening + "is under a dry run, so no hint would apply");
        }
        CpuAndMemory before = best.load().atLeast(past.promisedTo(name, now).amountOf(best.size()));
        for (Move earlier : planned) {
            before =
                    earlier.to().equals(name) ? before.atLeast(earlier.toAfter().amountOf(best.size())) : before;
        }
        // The pod may be the heavy one of its workload, and its replacement may inherit that.
        Load after = Load.of(before.plus(use.atLeast(best.expected())), best.size());
        for (Resource resource : Resource.values()) {
            long percent = Math.round(resource.percentIn(after));
            long high = (long) resource.thresholdsIn(best.policy()).high();
            if (percent >= high) {
                return none(opening
                        + "would then be at %d%% %s; it must stay under %d%%"
                                .formatted(percent, resource.word(), high));
            }
        }
        return taints.isEmpty()
                ? new Found(name, Load.of(before, best.size()), after)
                : none(opening + "has the taint " + taints.get(0).key());
    }

    private static Answer none(String why) {
        return new NotFound(new Obstacle(Obstacle.Cause.NO_COOL_NODE, why));
    }
}
