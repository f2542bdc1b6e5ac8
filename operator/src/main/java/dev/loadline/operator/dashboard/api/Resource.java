package dev.loadline.operator.dashboard.api;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.nodeload.ResourceUsage;
import org.jspecify.annotations.Nullable;

/** Lets a figure be worked out once for both CPU, in cores, and memory, in bytes. */
enum Resource {
    CPU,
    MEMORY;

    double of(CpuAndMemory amount) {
        return this == CPU ? amount.cores() : amount.bytes();
    }

    @Nullable
    Double of(CpuAndMemory.Partial amount) {
        return this == CPU ? amount.cores() : amount.bytes();
    }

    /** To whole millicores or bytes. */
    Number round(double amount) {
        return this == CPU ? (Number) ResourceUsage.millicores(amount) : (Number) Math.round(amount);
    }
}
