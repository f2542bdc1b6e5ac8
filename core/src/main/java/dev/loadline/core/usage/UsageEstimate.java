package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import org.jspecify.annotations.Nullable;

/**
 * What has been learned of one pod of a workload, as far as placing it goes.
 *
 * @param running what its pods have used in the last few minutes, once past their start
 * @param starting what a new pod is expected to use during its warm-up
 * @param costlyStart whether {@code starting} is the CPU that a start burns, and more than {@code running}
 * @param evidence from 0 to 1: how far a figure under the guess is believed
 * @param meanCores over about the last day
 * @param jointPeakCores the highest mean of all its pods at one time, over the same
 */
public record UsageEstimate(
        CpuAndMemory.Partial running,
        CpuAndMemory.Partial starting,
        boolean costlyStart,
        double evidence,
        double meanCores,
        double jointPeakCores) {

    public static final UsageEstimate UNKNOWN =
            new UsageEstimate(CpuAndMemory.Partial.UNKNOWN, CpuAndMemory.Partial.UNKNOWN, false, 0, 0, 0);

    /** Replicas differ and readings jitter by about this much, with no burst at all. */
    private static final double STEADY_FACTOR = 1.25;

    private static final double STEADY_CORES = 0.05;

    /** How far its pods have lately gone above their usual CPU together. Steady load has none, however uneven. */
    public double swingCores() {
        return excessCores(jointPeakCores, meanCores);
    }

    /**
     * For a pod that is only so like those that were measured. The guess regains its say over a low figure, and a high
     * one sinks toward the pod's requests.
     */
    UsageEstimate doubted(double likeness, CpuAndMemory requests) {
        if (likeness == 0) {
            return UNKNOWN;
        }
        return new UsageEstimate(
                toward(requests, running, likeness),
                toward(requests, starting, likeness),
                costlyStart,
                likeness * evidence,
                likeness * meanCores,
                likeness * jointPeakCores);
    }

    private static CpuAndMemory.Partial toward(CpuAndMemory requests, CpuAndMemory.Partial learned, double likeness) {
        return new CpuAndMemory.Partial(
                toward(requests.cores(), learned.cores(), likeness),
                toward(requests.bytes(), learned.bytes(), likeness));
    }

    private static @Nullable Double toward(double request, @Nullable Double learned, double likeness) {
        return learned == null ? null : learned - (1 - likeness) * Math.max(0, learned - request);
    }

    static double excessCores(double cores, double usualCores) {
        return Math.max(0, cores - STEADY_FACTOR * usualCores - STEADY_CORES);
    }
}
