package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Sample.WorkloadKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the pods and workloads that a sample lists to the pods on its node. */
public final class MeasuredPods {
    private final List<PodInfo> pods;
    private final NodeSnapshot node;
    private volatile @Nullable Map<PodInfo, CpuAndMemory> matched;

    MeasuredPods(List<PodInfo> pods, NodeSnapshot node) {
        this.pods = pods;
        this.node = node;
    }

    /** Nothing, if the sample knows neither the pod nor its workload. */
    public CpuAndMemory of(PodInfo podInfo) {
        return all().getOrDefault(podInfo, CpuAndMemory.NONE);
    }

    /** What the sample still holds of pods that have gone. */
    CpuAndMemory departed() {
        return node.departed().stream().map(this::of).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }

    /** Most nodes are never asked, so the work is done when one is. */
    private Map<PodInfo, CpuAndMemory> all() {
        Map<PodInfo, CpuAndMemory> known = matched;
        if (known == null) {
            known = match(Stream.concat(node.departed().stream(), pods.stream()).toList(), node.sample());
            matched = known;
        }
        return known;
    }

    /**
     * What the sample holds of each pod: its own figure, or else its workload's mean. A mean covers only so many pods,
     * and those are taken to be the oldest; so no clocks are compared, and a pod newer than the sample is absent.
     */
    private static Map<PodInfo, CpuAndMemory> match(List<PodInfo> pods, @Nullable Sample sample) {
        var measured = new HashMap<PodInfo, CpuAndMemory>();
        if (sample == null) {
            return measured;
        }
        var remaining = new HashMap<WorkloadKey, Group>();
        for (Sample.WorkloadUse entry : sample.workloads()) {
            if (entry.cpuCores() != null || entry.memoryBytes() != null) {
                remaining.put(
                        entry.key(),
                        new Group(amount(entry.cpuCores(), entry.memoryBytes()), Math.max(1, entry.pods())));
            }
        }
        var unlisted = new ArrayList<PodInfo>();
        var names = new HashSet<String>();
        for (PodInfo podInfo : pods) {
            Sample.PodUse listed =
                    podInfo.bound() ? sample.listed(podInfo.pod()).orElse(null) : null;
            // A StatefulSet's new pod has the name of one that has gone.
            if (listed != null && names.add(podInfo.pod().fullName())) {
                CpuAndMemory own = amount(listed.cpuCores(), listed.memoryBytes());
                measured.put(podInfo, own);
                remaining.computeIfPresent(WorkloadKey.of(podInfo.pod()), (key, group) -> group.without(own));
            } else if (listed == null && podInfo.bound() && podInfo.pod().phase() != PodPhase.PENDING) {
                unlisted.add(podInfo);
            }
        }
        unlisted.sort(Comparator.comparing(PodInfo::since));
        for (PodInfo podInfo : unlisted) {
            remaining.computeIfPresent(WorkloadKey.of(podInfo.pod()), (key, group) -> {
                measured.put(podInfo, group.mean());
                return group.without(group.mean());
            });
        }
        return measured;
    }

    private static CpuAndMemory amount(@Nullable Double cores, @Nullable Long bytes) {
        return CpuAndMemory.Partial.of(cores, bytes).orElse(CpuAndMemory.NONE);
    }

    private record Group(CpuAndMemory mean, int pods) {
        @Nullable
        Group without(CpuAndMemory pod) {
            return pods == 1 ? null : new Group(mean.times(pods).minus(pod).times(1.0 / (pods - 1)), pods - 1);
        }
    }
}
