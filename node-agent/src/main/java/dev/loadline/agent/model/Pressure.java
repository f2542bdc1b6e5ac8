package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/** The share of an interval in which tasks waited for each resource. */
public record Pressure(
        @Nullable Stall cpu,
        @Nullable Stall memory,
        @Nullable Stall io) {

    /** Some: at least one task waited. Full: all that had work did. */
    public record Stall(
            @Nullable Double somePercent, @Nullable Double fullPercent) {}
}
