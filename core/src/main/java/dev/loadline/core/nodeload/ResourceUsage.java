package dev.loadline.core.nodeload;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import org.jspecify.annotations.Nullable;

/**
 * CPU in cores, or memory in bytes, on one node.
 *
 * @param usedPercent of {@code total}, the whole machine, since the host's own use is part of it
 * @param requestedPercent of {@code allocatable}, as in {@code kubectl describe node}: at 100 no more pods fit
 */
public record ResourceUsage(
        Level level,
        Number total,
        Number allocatable,
        Number used,
        int usedPercent,
        @Nullable Number requested,
        @Nullable Integer requestedPercent,
        @Nullable Number usedByPods,
        @Nullable Number usedByHost) {

    static ResourceUsage ofCpu(Level level, Sample sample, @Nullable CpuAndMemory requested, CpuAndMemory allocatable) {
        CpuAndMemory pods = sample.podUsage();
        return new ResourceUsage(
                level,
                sample.cores(),
                allocatable.cores(),
                millicores(sample.usedCores()),
                sample.cpuPercent(),
                requested == null ? null : millicores(requested.cores()),
                requested == null ? null : percent(requested.cores(), allocatable.cores()),
                pods == null ? null : millicores(pods.cores()),
                pods == null ? null : millicores(Math.max(0, sample.usedCores() - pods.cores())));
    }

    static ResourceUsage ofMemory(
            Level level, Sample sample, @Nullable CpuAndMemory requested, CpuAndMemory allocatable) {
        CpuAndMemory pods = sample.podUsage();
        return new ResourceUsage(
                level,
                sample.memoryTotalBytes(),
                (long) allocatable.bytes(),
                sample.memoryUsedBytes(),
                sample.memoryPercent(),
                requested == null ? null : (long) requested.bytes(),
                requested == null ? null : percent(requested.bytes(), allocatable.bytes()),
                pods == null ? null : (long) pods.bytes(),
                pods == null ? null : Math.max(0, sample.memoryUsedBytes() - (long) pods.bytes()));
    }

    /** By how many points of the machine use exceeds requests: load that the scheduler cannot see. */
    public @Nullable Double gapPoints() {
        return requested == null ? null : 100 * (used.doubleValue() - requested.doubleValue()) / total.doubleValue();
    }

    /** {@link #requestedPercent} before it is rounded. */
    public @Nullable Double exactRequestedPercent() {
        return requested == null || requestedPercent == null
                ? null
                : 100 * requested.doubleValue() / allocatable.doubleValue();
    }

    /** Absent if the whole is not known, as the allocatable part of a node that has just registered. */
    public static @Nullable Integer percent(double part, double whole) {
        return whole > 0 ? (int) Math.min(Integer.MAX_VALUE, Math.round(100 * part / whole)) : null;
    }

    public static double millicores(double cores) {
        return Math.round(cores * 1000) / 1000.0;
    }
}
