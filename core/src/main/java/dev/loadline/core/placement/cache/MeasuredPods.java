package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.usage.SampleReadings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the pods and workloads that a sample lists to the pods on its node. */
final class MeasuredPods {
    private final Map<Key, Sample.PodUse> byPod = new HashMap<>();
    private final Map<Key, Sample.WorkloadUse> byWorkload = new LinkedHashMap<>();
    private final NodeInfo nodeInfo;

    private record Key(String namespace, @Nullable String name, String shape) {}

    MeasuredPods(NodeInfo nodeInfo, Sample sample) {
        this.nodeInfo = nodeInfo;
        sample.pods().forEach(pod -> byPod.put(new Key(pod.namespace(), pod.name(), ""), pod));
        sample.workloads()
                .forEach(entry -> byWorkload.put(new Key(entry.namespace(), entry.name(), entry.shape()), entry));
    }

    /**
     * What the sample holds of each pod: its own figure, or else its workload's mean. A mean covers only so many pods,
     * and those are taken to be the oldest; so no clocks are compared, and a pod newer than the sample is absent.
     */
    Map<PodInfo, CpuAndMemory> byPodInfo() {
        var measured = new HashMap<PodInfo, CpuAndMemory>();
        var remaining = new HashMap<Key, Group>();
        byWorkload.forEach((key, entry) -> {
            if (entry.cpuCores() != null || entry.memoryBytes() != null) {
                remaining.put(key, new Group(amount(entry.cpuCores(), entry.memoryBytes()), Math.max(1, entry.pods())));
            }
        });
        var unlisted = new ArrayList<PodInfo>();
        for (PodInfo podInfo : nodeInfo.pods()) {
            Sample.PodUse listed = listed(podInfo);
            if (listed != null) {
                CpuAndMemory own = amount(listed.cpuCores(), listed.memoryBytes());
                measured.put(podInfo, own);
                remaining.computeIfPresent(entryKey(podInfo.pod()), (key, group) -> group.without(own));
            } else if (podInfo.bound() && podInfo.pod().phase() != PodPhase.PENDING) {
                unlisted.add(podInfo);
            }
        }
        unlisted.sort(Comparator.comparing(PodInfo::since));
        for (PodInfo podInfo : unlisted) {
            remaining.computeIfPresent(entryKey(podInfo.pod()), (key, group) -> {
                measured.put(podInfo, group.mean());
                return group.without(group.mean());
            });
        }
        return measured;
    }

    /** Adds what the sample teaches about workloads. */
    void addTo(SampleReadings readings) {
        var pods = new LinkedHashMap<Key, List<SampleReadings.NodePod>>();
        for (PodInfo podInfo : nodeInfo.pods()) {
            if (podInfo.bound() && podInfo.pod().workload() != null) {
                pods.computeIfAbsent(entryKey(podInfo.pod()), key -> new ArrayList<>(2))
                        .add(new SampleReadings.NodePod(podInfo.pod(), podInfo.since(), listed(podInfo)));
            }
        }
        byWorkload.forEach((key, entry) -> readings.addEntry(entry, pods.getOrDefault(key, List.of())));
        // An agent that gives intervals will cover this time when the workload's turn comes.
        if (byWorkload.values().stream().allMatch(entry -> entry.interval() == null)) {
            pods.keySet().removeAll(byWorkload.keySet());
            pods.values().forEach(readings::addListed);
        }
    }

    /** An agent of release 0.1 gives no shapes, and names a workload after its ReplicaSet unless it is a Deployment. */
    private Key entryKey(PodView pod) {
        var own = new Key(pod.namespace(), pod.workload(), pod.origin().shape());
        if (byWorkload.containsKey(own)) {
            return own;
        }
        Key older = own.shape().isEmpty() && "ReplicaSet".equals(pod.controllerKind())
                ? new Key(pod.namespace(), "ReplicaSet/" + pod.origin().controllerName(), "")
                : new Key(pod.namespace(), pod.workload(), "");
        return byWorkload.containsKey(older) ? older : own;
    }

    private Sample.@Nullable PodUse listed(PodInfo podInfo) {
        PodView pod = podInfo.pod();
        return podInfo.bound() ? byPod.get(new Key(pod.namespace(), pod.name(), "")) : null;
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
