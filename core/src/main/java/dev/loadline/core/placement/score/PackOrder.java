package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeSnapshot;

/**
 * The order of the strategy pack: the fullest node that stays within its policy's packTo, then the largest empty one,
 * then the least loaded. On a large node more swings cancel out, and less room is left in scraps.
 */
final class PackOrder {
    private static final double TOLERANCE = 1e-9;

    /** More than a node's own daemons use. */
    private static final double IDLE_CPU_SHARE = 0.1;

    private static final double IDLE_MEMORY_SHARE = 0.25;

    private PackOrder() {}

    static ScoreOrder of(ScoringContext context) {
        return ScoreOrder.lowest(PackOrder::score)
                .describedBy(PackOrder::describe)
                .fillingUp(node -> fits(node) && !isEmpty(node));
    }

    /** Under -1 for a node that is being filled, from there to 0 for an empty one, and above for the rest. */
    private static double score(CandidateNode node) {
        if (!fits(node)) {
            return node.load();
        }
        double cores = node.forecast().size().cores();
        return isEmpty(node) ? -cores / (cores + 1) : -1 - fullness(node);
    }

    private static boolean isEmpty(CandidateNode node) {
        NodeForecast forecast = node.forecast();
        return !forecast.occupied()
                && forecast.measured().cores()
                        < IDLE_CPU_SHARE * forecast.size().cores()
                && forecast.measured().bytes()
                        < IDLE_MEMORY_SHARE * forecast.size().bytes();
    }

    /** A node whose agent went silent may have filled up since, so nothing is packed onto it. */
    private static boolean fits(CandidateNode node) {
        NodeSnapshot snapshot = node.snapshot();
        return (snapshot.fresh() || snapshot.lastSample() == null)
                && peak(node) <= snapshot.policy().hints().packToPercent() / 100.0 + TOLERANCE;
    }

    private static double fullness(CandidateNode node) {
        return Math.max(node.cpu(), node.memory());
    }

    /** Other namespaces' new pods count in full here. They were packed onto the same node, and can fill it. */
    private static double peak(CandidateNode node) {
        CpuAndMemory size = node.forecast().size();
        CpuAndMemory use = node.forecast().measured().plus(node.added()).plus(node.discounted());
        return Math.max(
                NodeForecast.share(use.cores() + node.roomCores(), size.cores()),
                NodeForecast.share(use.bytes(), size.bytes()));
    }

    private static String describe(CandidateNode node) {
        String room = node.describeRoom();
        return (room.isEmpty() ? "" : room + ", ") + (fits(node) ? "within" : "by least load, as it may pass")
                + " the packing limit of " + node.snapshot().policy().hints().packToPercent() + "%";
    }
}
