package dev.loadline.core.placement.cache;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What placement needs to know of a node.
 *
 * @param lastSample however old; null if the node never had stats
 * @param sampleSeenAt when the operator saw that sample arrive, by its own clock
 * @param judgedOverloaded by the stored verdict, which is lifted when the stats go stale
 * @param departed the pods that have gone since the sample came
 */
public record NodeSnapshot(
        NodeView node,
        Policy policy,
        @Nullable Sample lastSample,
        boolean fresh,
        Instant sampleSeenAt,
        boolean judgedOverloaded,
        boolean dryRun,
        List<PodInfo> departed) {

    public static NodeSnapshot of(NodeState state) {
        StatsView stats = state.stats();
        return new NodeSnapshot(
                state.node(),
                state.policy(),
                state.sample(),
                state.fresh(),
                stats == null ? Instant.EPOCH : stats.arrivedAt(),
                state.overloaded(),
                state.dryRun(),
                List.of());
    }

    /** Null unless the stats are fresh. */
    public @Nullable Sample sample() {
        return fresh ? lastSample : null;
    }

    /** A node that was overloaded when its agent went silent is taken to be so still. */
    public boolean overloaded() {
        if (fresh) {
            return judgedOverloaded;
        }
        return lastSample != null
                && (overloadedAt(lastSample.cpuPercent(), lastSample.memoryPercent())
                        || node.podsUse(AllocatableMemory.OVERLOADED_PERCENT, lastSample));
    }

    public boolean overloadedAt(double cpuPercent, double memoryPercent) {
        return cpuPercent >= policy.cpu().overloaded()
                || memoryPercent >= policy.memory().overloaded();
    }

    /** Keeps the last sample of a node whose stats were deleted, or can no longer be read, and what has gone since a sample. */
    NodeSnapshot following(@Nullable NodeSnapshot earlier) {
        if (earlier == null || !earlier.node.uid().equals(node.uid())) {
            return this;
        }
        if (lastSample == null) {
            return new NodeSnapshot(
                    node, policy, earlier.lastSample, false, earlier.sampleSeenAt, false, dryRun, List.of());
        }
        return fresh && lastSample.equals(earlier.lastSample) ? withDeparted(earlier.departed) : this;
    }

    NodeSnapshot without(PodInfo gone) {
        return fresh
                ? withDeparted(Stream.concat(departed.stream(), Stream.of(gone)).toList())
                : this;
    }

    private NodeSnapshot withDeparted(List<PodInfo> pods) {
        return new NodeSnapshot(node, policy, lastSample, fresh, sampleSeenAt, judgedOverloaded, dryRun, pods);
    }
}
