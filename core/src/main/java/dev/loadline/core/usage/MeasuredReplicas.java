package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import org.jspecify.annotations.Nullable;

/**
 * The pods that a reading is of.
 *
 * @param count at least one
 * @param ofAll how many pods of that shape the workload has on all nodes; at least {@code count}
 * @param requests null if those pods are gone
 */
record MeasuredReplicas(int count, int ofAll, @Nullable CpuAndMemory requests) {
    static final MeasuredReplicas ONE = new MeasuredReplicas(1, 1, null);

    MeasuredReplicas among(int pods) {
        return new MeasuredReplicas(count, Math.max(count, pods), requests);
    }
}
