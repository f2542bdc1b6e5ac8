package dev.loadline.core.history;

import dev.loadline.core.common.Words;
import org.jspecify.annotations.Nullable;

/** One of the cluster's totals. */
public enum Figure {
    NODES("nodes", "Nodes", Over.ALL_TIME),
    MEASURED_NODES("measuredNodes", "Nodes with fresh stats", Over.ALL_TIME),
    CPU_ALLOCATABLE("cpuAllocatableCores", "CPU allocatable", Over.ALL_TIME),
    CPU_WRITTEN("cpuWrittenCores", "CPU requested as written", Over.ALL_TIME),
    CPU_REQUESTED("cpuRequestCores", "CPU requested now", Over.ALL_TIME),
    CPU_USED("cpuUsedCores", "CPU used", Over.MEASURED_TIME),
    MEMORY_ALLOCATABLE("memoryAllocatableBytes", "Memory allocatable", Over.ALL_TIME),
    MEMORY_WRITTEN("memoryWrittenBytes", "Memory requested as written", Over.ALL_TIME),
    MEMORY_REQUESTED("memoryRequestBytes", "Memory requested now", Over.ALL_TIME),
    MEMORY_USED("memoryUsedBytes", "Memory used", Over.MEASURED_TIME),
    OVERLOADED_MINUTES("overloadedNodeMinutes", "Overloaded node-minutes", Over.SUM),
    HINTS("hints", "Pods placed with a hint", Over.SUM),
    MOVES("moves", "Moves", Over.SUM),
    RESIZES("resizes", "Resizes", Over.SUM);

    /** Whether it is a mean, and over which time, or a sum. */
    enum Over {
        ALL_TIME,
        MEASURED_TIME,
        SUM
    }

    private final String key;
    private final String title;
    final Over over;

    Figure(String key, String title, Over over) {
        this.key = key;
        this.title = title;
        this.over = over;
    }

    /** In what is stored, and in JSON. */
    public String key() {
        return key;
    }

    public String title() {
        return title;
    }

    boolean inBytes() {
        return key.endsWith("Bytes");
    }

    /** With its unit. A dash if it was not measured. */
    public String words(@Nullable Double value) {
        if (value == null) {
            return "-";
        }
        return inBytes()
                ? Words.longBytes(value)
                : key.endsWith("Cores") ? Words.longCores(value) : Words.number(value);
    }
}
