package dev.loadline.operator.dashboard.api;

import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.nodeload.ResourceUsage;
import org.jspecify.annotations.Nullable;

/** What the table of nodes can be sorted by. */
enum NodeOrder {
    NAME,
    LOAD,
    CPU,
    CPU_REQUESTED,
    MEMORY,
    MEMORY_REQUESTED,
    GAP,
    PODS;

    /** Absent for a stale node, whose old figures must not put it ahead of the others. */
    @Nullable
    Integer figure(NodeRow row) {
        ResourceUsage cpu = row.cpu();
        ResourceUsage memory = row.memory();
        if (!row.fresh() || cpu == null || memory == null) {
            return null;
        }
        return switch (this) {
            case NAME -> null;
            case LOAD -> severity(row, Math.max(cpu.usedPercent(), memory.usedPercent()));
            case CPU -> Integer.valueOf(cpu.usedPercent());
            case CPU_REQUESTED -> cpu.requestedPercent();
            case MEMORY -> Integer.valueOf(memory.usedPercent());
            case MEMORY_REQUESTED -> memory.requestedPercent();
            case GAP -> row.gapPoints();
            case PODS -> row.podCount();
        };
    }

    /** By level first, since a monitor can make a node high at any percentage. */
    private static @Nullable Integer severity(NodeRow row, int percent) {
        return switch (row.load()) {
            case UNKNOWN -> null;
            case LOW -> Integer.valueOf(percent);
            case MEDIUM -> Integer.valueOf(1000 + percent);
            case HIGH -> Integer.valueOf((row.flags().contains(NodeFlag.OVERLOADED) ? 3000 : 2000) + percent);
        };
    }
}
