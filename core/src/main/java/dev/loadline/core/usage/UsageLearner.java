package dev.loadline.core.usage;

import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodHealth;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Listens to the nodes' samples and to pods, and tells the history what they show of workloads. */
public record UsageLearner(WorkloadUsageHistory history, PodCache pods, Duration warmUp) {
    /** What a kill weighs among the pod's readings, of which it may have no other. */
    private static final double KILL_POD_SECONDS = 15;

    private static final BinaryOperator<PodView> NEWER = BinaryOperator.maxBy(Comparator.comparing(PodView::createdAt));

    /** Returns the workloads whose estimates changed notably. */
    public Set<WorkloadId> nodeChanged(@Nullable NodeState before, NodeState after, Instant now) {
        Instant previousSeenAt = before == null ? null : freshSince(before);
        Instant seenAt = freshSince(after);
        Sample sample = after.sample();
        if (sample == null || seenAt == null || seenAt.equals(previousSeenAt)) {
            return Set.of();
        }
        var readings = new SampleReadings(after.name(), sample, pods.owners(), seenAt, previousSeenAt, warmUp);
        var revised = new HashSet<WorkloadId>();
        for (SampleReadings.OfPods each : readings.of(pods.boundTo(after.name()))) {
            if (history.learn(each.reading(), each.measured(), now)) {
                revised.add(each.reading().workload());
            }
        }
        learnContainers(sample, after.name(), now);
        return revised;
    }

    /** A pod's status tells of a kill for memory even when the container died before it could be measured. */
    public void podChanged(@Nullable PodView before, @Nullable PodView after, Instant now) {
        history.podChanged(before, after);
        WorkloadId workload = after == null ? null : WorkloadId.of(after);
        if (after == null || workload == null) {
            return;
        }
        for (PodHealth.MemoryKill kill : after.memoryKills()) {
            if (before == null || !before.memoryKills().contains(kill)) {
                history.learn(workload, after, kill, before != null, now).stream()
                        .filter(bytes -> bytes > 0)
                        .forEach(bytes -> history.learn(killed(workload, after, bytes), now));
            }
        }
    }

    private static Reading killed(WorkloadId workload, PodView pod, double wantedBytes) {
        return new Reading.Running(
                workload,
                pod.origin().shape(),
                String.valueOf(pod.nodeName()),
                KILL_POD_SECONDS,
                new CpuAndMemory.Partial(
                        null, Math.min(wantedBytes, pod.resources().limits().bytes())),
                new CpuAndMemory.Partial(null, wantedBytes),
                null,
                false);
    }

    /** A pod that has finished still shows which containers its workload has. */
    private void learnContainers(Sample sample, String node, Instant now) {
        var newest = new HashMap<Sample.WorkloadKey, PodView>();
        for (PodCache.Bound bound : pods.boundTo(node)) {
            newest.merge(Sample.WorkloadKey.of(bound.pod()), bound.pod(), NEWER);
        }
        for (Sample.WorkloadUse entry : sample.workloads()) {
            if (!entry.containers().isEmpty()) {
                var workload =
                        new WorkloadId(entry.namespace(), pods.owners().workloadOf(entry.namespace(), entry.name()));
                history.learn(workload, entry, newest.get(entry.key()), now);
            }
        }
    }

    private static @Nullable Instant freshSince(NodeState node) {
        return node.fresh() && node.stats() != null ? node.stats().arrivedAt() : null;
    }
}
