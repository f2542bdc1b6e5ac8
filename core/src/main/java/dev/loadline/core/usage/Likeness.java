package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import org.jspecify.annotations.Nullable;

/** How far what was learned of some pods holds for others, from 0 to 1. It goes by the resource that differs more. */
public final class Likeness {
    private static final double ALIKE_FACTOR = 2;
    private static final double UNLIKE_FACTOR = 8;

    /** Smaller amounts count as these, so that a ratio of two trifles means nothing. */
    private static final CpuAndMemory LEAST_REQUESTS = new CpuAndMemory(0.01, 16 << 20);

    private static final CpuAndMemory LEAST_USE = new CpuAndMemory(0.05, 32 << 20);

    private Likeness() {}

    /** Requests that are not known are no reason for doubt. */
    public static double ofRequests(@Nullable CpuAndMemory one, @Nullable CpuAndMemory other) {
        return one == null || other == null ? 1 : of(one, other, LEAST_REQUESTS);
    }

    static double ofUse(CpuAndMemory one, CpuAndMemory other) {
        return of(one, other, LEAST_USE);
    }

    private static double of(CpuAndMemory one, CpuAndMemory other, CpuAndMemory least) {
        double factor = Math.max(
                factor(one.cores(), other.cores(), least.cores()), factor(one.bytes(), other.bytes(), least.bytes()));
        return factor <= ALIKE_FACTOR
                ? 1
                : Math.max(0, Math.log(UNLIKE_FACTOR / factor) / Math.log(UNLIKE_FACTOR / ALIKE_FACTOR));
    }

    private static double factor(double one, double other, double least) {
        return Math.max(least, Math.max(one, other)) / Math.max(least, Math.min(one, other));
    }
}
