package dev.loadline.operator.place;

import dev.loadline.operator.model.Amounts;

/** CPU and memory as real numbers, for sums and means. */
record Use(double cores, double bytes) {
    static final Use NONE = new Use(0, 0);

    static Use of(Amounts amounts) {
        return new Use(amounts.cpuCores(), (double) amounts.memoryBytes());
    }

    Use plus(Use other) {
        return new Use(cores + other.cores, bytes + other.bytes);
    }

    /** By how much this is the larger, in each resource. */
    Use beyond(Use other) {
        return new Use(Math.max(0, cores - other.cores), Math.max(0, bytes - other.bytes));
    }

    Use times(double factor) {
        return new Use(cores * factor, bytes * factor);
    }

    Use atMost(Use other) {
        return new Use(Math.min(cores, other.cores), Math.min(bytes, other.bytes));
    }

    Use atLeast(Use other) {
        return new Use(Math.max(cores, other.cores), Math.max(bytes, other.bytes));
    }
}
