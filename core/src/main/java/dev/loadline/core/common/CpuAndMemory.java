package dev.loadline.core.common;

import org.jspecify.annotations.Nullable;

/** An amount of CPU and of memory: requested, used or expected. */
public record CpuAndMemory(double cores, double bytes) {
    public static final CpuAndMemory NONE = new CpuAndMemory(0, 0);

    private static final double BYTES_PER_CORE = 4L << 30;

    /** The same where either may be unknown. */
    public record Partial(@Nullable Double cores, @Nullable Double bytes) {
        public static final Partial UNKNOWN = new Partial(null, null);

        public static Partial of(@Nullable Double cores, @Nullable Long bytes) {
            return new Partial(cores, bytes == null ? null : bytes.doubleValue());
        }

        public Partial orElse(Partial other) {
            return new Partial(cores == null ? other.cores : cores, bytes == null ? other.bytes : bytes);
        }

        public CpuAndMemory orElse(CpuAndMemory fallback) {
            return new CpuAndMemory(cores == null ? fallback.cores : cores, bytes == null ? fallback.bytes : bytes);
        }
    }

    /** Ranking does this for every node, mostly with nothing to add, so that case makes no garbage. */
    public CpuAndMemory plus(CpuAndMemory other) {
        if (other.isNone()) {
            return this;
        }
        return isNone() ? other : new CpuAndMemory(cores + other.cores, bytes + other.bytes);
    }

    /** Never below zero. */
    public CpuAndMemory minus(CpuAndMemory other) {
        return new CpuAndMemory(Math.max(0, cores - other.cores), Math.max(0, bytes - other.bytes));
    }

    /** As one figure, in cores, by a common proportion of machines. */
    public double weight() {
        return cores + bytes / BYTES_PER_CORE;
    }

    public CpuAndMemory times(double factor) {
        return new CpuAndMemory(cores * factor, bytes * factor);
    }

    public CpuAndMemory atMost(CpuAndMemory other) {
        return cores <= other.cores && bytes <= other.bytes
                ? this
                : new CpuAndMemory(Math.min(cores, other.cores), Math.min(bytes, other.bytes));
    }

    public CpuAndMemory atLeast(CpuAndMemory other) {
        return new CpuAndMemory(Math.max(cores, other.cores), Math.max(bytes, other.bytes));
    }

    private boolean isNone() {
        return cores == 0 && bytes == 0;
    }
}
