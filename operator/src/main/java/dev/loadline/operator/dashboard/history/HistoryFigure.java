package dev.loadline.operator.dashboard.history;

import dev.loadline.core.model.stats.Sample;
import org.jspecify.annotations.Nullable;

/** The percentages whose history is kept for every node. CPU and memory are shares of the whole machine. */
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

    public @Nullable Integer percent(Sample sample) {
        var pods = sample.podUsage();
        var requested = sample.requested();
        return switch (this) {
            case CPU_USED -> Integer.valueOf(sample.cpuPercent());
            case CPU_PODS -> pods == null ? null : share(pods.cores(), sample.cores());
            case CPU_REQUESTED -> requested == null ? null : share(requested.cores(), sample.cores());
            case MEMORY_USED -> Integer.valueOf(sample.memoryPercent());
            case MEMORY_PODS -> pods == null ? null : share(pods.bytes(), sample.memoryTotalBytes());
            case MEMORY_REQUESTED -> requested == null ? null : share(requested.bytes(), sample.memoryTotalBytes());
            case CPU_PRESSURE -> sample.pressure().cpuPercent();
            case MEMORY_PRESSURE -> sample.pressure().memoryPercent();
            case IO_PRESSURE -> sample.pressure().ioPercent();
        };
    }

    private static Integer share(double part, long whole) {
        return (int) Math.min(Integer.MAX_VALUE, Math.round(100 * part / (double) whole));
    }
}
