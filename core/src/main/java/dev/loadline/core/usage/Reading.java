package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import org.jspecify.annotations.Nullable;

/** What one report of an agent says about some pods of one workload and shape. Amounts are for one pod. */
public sealed interface Reading {
    WorkloadId workload();

    String shape();

    String node();

    /**
     * Of pods that are past their start.
     *
     * @param podSeconds how much running time it covers, which is its weight
     * @param noneStarting whether all the workload's pods on that node are past their start
     */
    record Running(
            WorkloadId workload,
            String shape,
            String node,
            double podSeconds,
            CpuAndMemory.Partial mean,
            CpuAndMemory.Partial peak,
            @Nullable Integer throttledPercent,
            boolean noneStarting)
            implements Reading {}

    /**
     * Of pods that are starting, or lately were.
     *
     * @param podUid the youngest of them, by which later readings of the same start are known; null if all have ended
     */
    record Starting(
            WorkloadId workload,
            String shape,
            String node,
            @Nullable String podUid,
            int pods,
            CpuAndMemory.Partial peak)
            implements Reading {}
}
