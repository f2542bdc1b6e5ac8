package dev.loadline.operator.dashboard.api;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.operator.dashboard.history.HistoryFigure;
import org.jspecify.annotations.Nullable;

/** CPU in cores, or memory in bytes, on one node. Percentages are of {@code total}, the whole machine. */
public record ResourceUsage(
        Level level,
        Number total,
        Number used,
        int usedPercent,
        @Nullable Number requested,
        @Nullable Integer requestedPercent,
        @Nullable Number usedByPods,
        @Nullable Number usedByHost) {

    static ResourceUsage ofCpu(Sample sample, Level level) {
        CpuAndMemory requested = sample.requested();
        CpuAndMemory pods = sample.podUsage();
        return new ResourceUsage(
                level,
                sample.cores(),
                millicores(sample.usedCores()),
                sample.cpuPercent(),
                requested == null ? null : millicores(requested.cores()),
                HistoryFigure.CPU_REQUESTED.percent(sample),
                pods == null ? null : millicores(pods.cores()),
                pods == null ? null : millicores(Math.max(0, sample.usedCores() - pods.cores())));
    }

    static ResourceUsage ofMemory(Sample sample, Level level) {
        CpuAndMemory requested = sample.requested();
        CpuAndMemory pods = sample.podUsage();
        return new ResourceUsage(
                level,
                sample.memoryTotalBytes(),
                sample.memoryUsedBytes(),
                sample.memoryPercent(),
                requested == null ? null : (long) requested.bytes(),
                HistoryFigure.MEMORY_REQUESTED.percent(sample),
                pods == null ? null : (long) pods.bytes(),
                pods == null ? null : Math.max(0, sample.memoryUsedBytes() - (long) pods.bytes()));
    }

    static double millicores(double cores) {
        return Math.rint(cores * 1000) / 1000;
    }
}
