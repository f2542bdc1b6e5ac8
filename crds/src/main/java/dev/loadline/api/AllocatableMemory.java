package dev.loadline.api;

import org.jspecify.annotations.Nullable;

/** The kubelet evicts once pods use all of their node's allocatable memory, however much of the host's is free. */
public final class AllocatableMemory {
    /** From this share of it a node is overloaded by memory. */
    public static final int OVERLOADED_PERCENT = 95;

    private AllocatableMemory() {}

    /** Null if the node's allocatable is not known. */
    public static @Nullable Integer percentUsed(double podBytes, double allocatableBytes) {
        return allocatableBytes > 0 ? (int) Math.min(100, Math.round(100 * podBytes / allocatableBytes)) : null;
    }
}
