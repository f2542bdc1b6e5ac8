package dev.loadline.core.usage;

import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Listens to the nodes' samples, and tells the history what they show of workloads. */
public record UsageLearner(WorkloadUsageHistory history, PodCache pods, Duration warmUp) {

    /** Returns the workloads whose estimates changed notably. */
    public Set<WorkloadId> nodeChanged(@Nullable NodeState before, NodeState after, Instant now) {
        Instant previousSeenAt = before == null ? null : freshSince(before);
        Instant seenAt = freshSince(after);
        Sample sample = after.sample();
        if (sample == null || seenAt == null || seenAt.equals(previousSeenAt)) {
            return Set.of();
        }
        var readings = new SampleReadings(after.name(), sample, seenAt, previousSeenAt, warmUp);
        var revised = new HashSet<WorkloadId>();
        for (SampleReadings.OfPods each : readings.of(pods.boundTo(after.name()))) {
            if (history.learn(each.reading(), each.measured(), now)) {
                revised.add(each.reading().workload());
            }
        }
        return revised;
    }

    private static @Nullable Instant freshSince(NodeState node) {
        return node.fresh() && node.stats() != null ? node.stats().arrivedAt() : null;
    }
}
