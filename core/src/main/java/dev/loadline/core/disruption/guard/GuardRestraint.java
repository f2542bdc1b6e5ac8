package dev.loadline.core.disruption.guard;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps a guard from doing its workload more harm than the breach does the node. */
final class GuardRestraint {
    private static final double SHORT_OF_SWAP_SHARE = 0.9;

    /** By then the watch has shown an eviction, so a pod that still runs was not evicted after all. */
    private static final Duration EVICTION_SHOWS_WITHIN = Duration.ofMinutes(1);

    private GuardRestraint() {}

    /** Why the pod is spared for now. {@code pods} are all those of its workload. */
    static Optional<String> of(GuardBreach breach, List<PodView> pods, PastEvictions past, Instant now) {
        PodView pod = breach.pod();
        Sample sample = Objects.requireNonNull(breach.node().sample());
        Integer nodeAbove = breach.node().policy().guards().memoryNodeAbovePercent();
        if (breach.guard() == Guard.MEMORY
                && nodeAbove != null
                && !isOver(nodeAbove, breach.node().node(), sample)) {
            return Optional.of("its node's memory is not over guards.memory.nodeAbove, %d%%".formatted(nodeAbove));
        }
        if (past.byGuardsOf(pod)
                .findFirst()
                .filter(last -> !isMadeGood(last, pods, now))
                .isPresent()) {
            return Optional.of("the replacement of the last pod that was evicted from %s is not Ready"
                    .formatted(pod.workloadOrName()));
        }
        boolean last = pod.ready()
                && pods.stream().noneMatch(other -> !other.uid().equals(pod.uid()) && other.active() && other.ready());
        return last && !isShort(breach, sample)
                ? Optional.of("it is the last Ready pod of %s, and its node is not short of %s"
                        .formatted(pod.workloadOrName(), breach.guard() == Guard.SWAP ? "memory or swap" : "memory"))
                : Optional.empty();
    }

    /** Once its pods overload the node, their share of allocatable stands for its memory too. */
    private static boolean isOver(int percent, NodeView node, Sample sample) {
        return sample.memoryPercent() > percent
                || node.podsUse(Math.max(percent + 1, AllocatableMemory.OVERLOADED_PERCENT), sample);
    }

    /** Creation times have whole seconds. */
    private static boolean isMadeGood(Eviction eviction, List<PodView> pods, Instant now) {
        Map<Boolean, List<PodView>> newer = pods.stream()
                .filter(pod -> !pod.deleting())
                .collect(Collectors.partitioningBy(
                        pod -> !pod.createdAt().isBefore(eviction.at().truncatedTo(ChronoUnit.SECONDS))));
        if (newer.getOrDefault(false, List.of()).stream()
                .anyMatch(pod -> pod.active() && pod.name().equals(eviction.pod()))) {
            return now.isAfter(eviction.at().plus(EVICTION_SHOWS_WITHIN));
        }
        return newer.getOrDefault(true, List.of()).stream()
                .anyMatch(pod -> pod.ready() || pod.phase() == PodPhase.SUCCEEDED);
    }

    private static boolean isShort(GuardBreach breach, Sample sample) {
        Long used = sample.swapUsedBytes();
        Long total = sample.swapTotalBytes();
        return Resource.overloading(breach.node()).contains(Resource.MEMORY)
                || (breach.guard() == Guard.SWAP
                        && used != null
                        && total != null
                        && used >= SHORT_OF_SWAP_SHARE * total);
    }
}
