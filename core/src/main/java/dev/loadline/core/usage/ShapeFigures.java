package dev.loadline.core.usage;

import dev.loadline.api.Defaults;
import dev.loadline.core.common.CpuAndMemory;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the pods of one shape, at one moment.
 *
 * @param podSeconds the running time that the figures rest on, after fading; zero if they are of starts alone
 * @param evidence as in {@link UsageEstimate}
 * @param jointPeakCores of the mean of all its pods at one time
 * @param measuredRequests those of the pods that the figures rest on
 */
public record ShapeFigures(
        String shape,
        Instant seenAt,
        double podSeconds,
        double evidence,
        @Nullable ResourceFigures cpu,
        @Nullable ResourceFigures memory,
        @Nullable Integer throttledPercent,
        @Nullable Start start,
        Peak jointPeakCores,
        @Nullable CpuAndMemory measuredRequests) {

    /** The evidence there would be had that many pods run on for that long. */
    public double evidenceAfter(int pods, double seconds) {
        double running = podSeconds > 0 ? seconds : seconds - Defaults.STARTUP_SECONDS;
        return Math.min(1, evidence + pods * Math.max(0, running) / ShapeModel.FULL_EVIDENCE_POD_SECONDS);
    }

    ShapeFigures withoutSketches() {
        return new ShapeFigures(
                shape,
                seenAt,
                podSeconds,
                evidence,
                cpu == null ? null : cpu.withoutSketch(),
                memory == null ? null : memory.withoutSketch(),
                throttledPercent,
                start,
                jointPeakCores,
                measuredRequests);
    }
}
