package dev.loadline.operator.place;

import org.jspecify.annotations.Nullable;

/** CPU and memory, either of which may be unknown. */
record Figures(@Nullable Double cores, @Nullable Double bytes) {
    static final Figures UNKNOWN = new Figures(null, null);

    static Figures of(@Nullable Double cores, @Nullable Long bytes) {
        return new Figures(cores, bytes == null ? null : bytes.doubleValue());
    }

    Use orElse(Use fallback) {
        return new Use(cores == null ? fallback.cores() : cores, bytes == null ? fallback.bytes() : bytes);
    }
}
