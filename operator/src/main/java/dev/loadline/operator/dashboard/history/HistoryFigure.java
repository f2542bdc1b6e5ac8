package dev.loadline.operator.dashboard.history;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.nodeload.ResourceUsage;
import org.jspecify.annotations.Nullable;

/** The percentages whose history is kept for every node. Use is a share of the machine, and requests of its allocatable part. */
public enum HistoryFigure {
    CPU_USED,
    CPU_PODS,
    CPU_REQUESTED,
    MEMORY_USED,
    MEMORY_PODS,
    MEMORY_REQUESTED,
    CPU_PRESSURE,
    MEMORY_PRESSURE,
    IO_PRESSURE;

    @Nullable
    Integer percent(Sample sample, CpuAndMemory allocatable) {
        var pods = sample.podUsage();
        var requested = sample.requested();
        return switch (this) {
            case CPU_USED -> Integer.valueOf(sample.cpuPercent());
            case CPU_PODS -> pods == null ? null : ResourceUsage.percent(pods.cores(), sample.cores());
            case CPU_REQUESTED ->
                requested == null ? null : ResourceUsage.percent(requested.cores(), allocatable.cores());
            case MEMORY_USED -> Integer.valueOf(sample.memoryPercent());
            case MEMORY_PODS ->
                pods == null ? null : ResourceUsage.percent(pods.bytes(), (double) sample.memoryTotalBytes());
            case MEMORY_REQUESTED ->
                requested == null ? null : ResourceUsage.percent(requested.bytes(), allocatable.bytes());
            case CPU_PRESSURE -> sample.pressure().cpuPercent();
            case MEMORY_PRESSURE -> sample.pressure().memoryPercent();
            case IO_PRESSURE -> sample.pressure().ioPercent();
        };
    }
}
