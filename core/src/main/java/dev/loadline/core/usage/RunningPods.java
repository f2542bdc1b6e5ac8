package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many pods each workload has on nodes, by shape, and what the newest requests. */
final class RunningPods {
    private final Map<WorkloadId, Map<String, Count>> counts = new ConcurrentHashMap<>();

    /** {@code newest} is that pod as it was first seen, before any resize. */
    record Count(int pods, CpuAndMemory requests, PodView newest) {}

    static boolean counts(PodView pod) {
        return pod.nodeName() != null && !pod.phase().finished();
    }

    Map<String, Count> of(WorkloadId workload) {
        return counts.getOrDefault(workload, Map.of());
    }

    int total(WorkloadId workload) {
        int pods = 0;
        for (Count count : of(workload).values()) {
            pods += count.pods();
        }
        return pods;
    }

    /** {@code change} is 1 for a pod that comes and -1 for one that goes. */
    void add(WorkloadId workload, PodView pod, int change) {
        var byShape = new HashMap<>(of(workload));
        byShape.compute(pod.origin().shape(), (shape, before) -> {
            int pods = change + (before == null ? 0 : before.pods());
            if (pods <= 0) {
                return null;
            }
            if (before != null
                    && (change < 0 || pod.createdAt().isBefore(before.newest().createdAt()))) {
                return new Count(pods, before.requests(), before.newest());
            }
            PodView newest =
                    before == null || pod.createdAt().isAfter(before.newest().createdAt()) ? pod : before.newest();
            return new Count(pods, pod.written().requests(), newest);
        });
        if (byShape.isEmpty()) {
            counts.remove(workload);
        } else {
            counts.put(workload, Map.copyOf(byShape));
        }
    }
}
