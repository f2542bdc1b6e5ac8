package dev.loadline.core.sizing;

import dev.loadline.core.sizing.ContainerAdvice.Lean;
import dev.loadline.core.usage.container.ContainerFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The CPU request that follows use: what a container uses now, or on average if that is more, so that a node which is full by
 * requests is used up to {@code cpu.high}. It rises at once and falls after hours, and each step must be worth a resize.
 */
public final class LeanRule {
    /** Longer trades nodes for fewer evictions by the autoscaler, about evenly. */
    private static final Duration HOLDS = Duration.ofHours(2);

    /** A smaller rise spares little overload, and costs a resize of every replica. */
    private static final double RISE_SHARE = 0.3;

    private static final double FALL_SHARE = 0.2;
    private static final double LEAST_RISE_CORES = 0.05;
    private static final double LEAST_FALL_CORES = 0.02;
    private static final double GRAIN_CORES = 0.01;

    private LeanRule() {}

    /** Absent until its use is known. A level never holds for longer than advice takes to come. */
    public static @Nullable Lean next(
            @Nullable Lean standing, ContainerFigures use, double highPercent, Duration minHistory, Instant now) {
        if (use.mean().cores() == null || use.recentCores() == null) {
            return standing;
        }
        double wanted = Math.max(use.mean().cores(), use.recentCores()) * 100 / highPercent;
        boolean changes = standing == null
                || wanted > (1 + RISE_SHARE) * standing.cores() + LEAST_RISE_CORES
                || (wanted < (1 - FALL_SHARE) * standing.cores() - LEAST_FALL_CORES
                        && !now.isBefore(standing.since().plus(Collections.min(List.of(HOLDS, minHistory)))));
        return changes ? new Lean(Math.max(1, Math.ceil(wanted / GRAIN_CORES - 1e-6)) * GRAIN_CORES, now) : standing;
    }
}
