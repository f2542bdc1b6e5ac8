package dev.loadline.operator.place;

import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.Sample;
import dev.loadline.operator.model.StatsView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What placement needs to know of a node.
 *
 * @param sample null unless the stats are fresh
 * @param sampleSeenAt when the operator saw that sample arrive, by its own clock
 */
public record NodeFacts(
        NodeView node, @Nullable Sample sample, Instant sampleSeenAt, boolean overloaded, boolean dryRun) {

    public static NodeFacts of(NodeState state) {
        StatsView stats = state.stats();
        return stats != null && state.fresh()
                ? new NodeFacts(state.node(), stats.sample(), stats.arrivedAt(), state.overloaded(), state.dryRun())
                : new NodeFacts(state.node(), null, Instant.EPOCH, false, state.dryRun());
    }
}
