package dev.loadline.core.usage.container;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.ContainerResources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one container of a workload, at one moment.
 *
 * @param spec as the template of the newest pod has it
 * @param observed up to eight days
 * @param mean over about the last day
 * @param recentCores over about the last quarter of an hour. It is not stored
 * @param busyCores what its busier replicas used in the busiest hours of up to eight days
 * @param peakBytes the highest that was measured in that time
 * @param heldByLimit whether its present CPU limit has held down its busy hours, so that they do not show its need
 */
public record ContainerFigures(
        String name,
        ContainerResources spec,
        Duration observed,
        CpuAndMemory.Partial mean,
        @Nullable Double recentCores,
        @Nullable Double busyCores,
        @Nullable Double peakBytes,
        @Nullable Double startupCores,
        boolean heldByLimit,
        @Nullable Kills kills,
        History history) {

    /** How much more than it had a killed container is taken to have wanted. */
    private static final double KILL_FACTOR = 1.25;

    /**
     * Its kills for memory.
     *
     * @param atBytes the most that it had at one: its limit, or with none its peak
     */
    public record Kills(int count, Instant lastAt, double atBytes) {
        public double wantedBytes() {
            return KILL_FACTOR * atBytes;
        }
    }

    /**
     * What it takes to carry on learning.
     *
     * @param changedAt when the first pod was created with its present requests, if it had others before
     * @param seconds the running time of one replica that the means and the sketch rest on, after fading
     * @param cpuPeaks in cores, for each half day back from that of {@code seenAt}; NaN where there was no reading
     * @param memoryPeaks the same in bytes
     */
    public record History(
            Instant seenAt,
            Instant requestedAt,
            @Nullable Instant changedAt,
            double seconds,
            double throttledSeconds,
            @Nullable Instant throttledAt,
            List<Integer> cpuBins,
            List<Double> cpuPeaks,
            List<Double> memoryPeaks) {}

    /** With its kills counted in. */
    public @Nullable Double wantedPeakBytes() {
        return kills == null || kills.atBytes() == 0
                ? peakBytes
                : Double.valueOf(Math.max(kills.wantedBytes(), Objects.requireNonNullElse(peakBytes, 0.0)));
    }
}
