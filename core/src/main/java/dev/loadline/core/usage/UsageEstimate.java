package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;

/**
 * What has been learned of one pod of a workload, as far as placing it goes.
 *
 * @param running what its pods have used in the last few minutes, once past their start
 * @param starting what a new pod is expected to use during its warm-up
 * @param costlyStart whether {@code starting} is the CPU that a start burns, and more than {@code running}
 * @param evidence from 0 to 1: how far a figure under the guess is believed
 * @param meanCores over about the last day
 * @param peakCores the same
 */
public record UsageEstimate(
        CpuAndMemory.Partial running,
        CpuAndMemory.Partial starting,
        boolean costlyStart,
        double evidence,
        double meanCores,
        double peakCores) {

    public static final UsageEstimate UNKNOWN =
            new UsageEstimate(CpuAndMemory.Partial.UNKNOWN, CpuAndMemory.Partial.UNKNOWN, false, 0, 0, 0);

    /** Replicas differ and readings jitter by about this much, with no burst at all. */
    private static final double STEADY_FACTOR = 1.25;

    private static final double STEADY_CORES = 0.05;

    /** How far a pod has lately gone above its usual CPU. It is zero for steady load. */
    public double swingCores() {
        return excessCores(peakCores, meanCores);
    }

    static double excessCores(double cores, double usualCores) {
        return Math.max(0, cores - STEADY_FACTOR * usualCores - STEADY_CORES);
    }
}
