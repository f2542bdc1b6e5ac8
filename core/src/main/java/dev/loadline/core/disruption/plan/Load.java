package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;

/** A node's load, in percent of its size. */
public record Load(double cpuPercent, double memoryPercent) {

    static Load of(CpuAndMemory used, CpuAndMemory size) {
        return new Load(percent(used.cores(), size.cores()), percent(used.bytes(), size.bytes()));
    }

    CpuAndMemory amountOf(CpuAndMemory size) {
        return new CpuAndMemory(size.cores() * cpuPercent / 100, size.bytes() * memoryPercent / 100);
    }

    /** A node that reports no size counts as full. */
    private static double percent(double used, double size) {
        return size > 0 ? 100 * used / size : 100;
    }
}
