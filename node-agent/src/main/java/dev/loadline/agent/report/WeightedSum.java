package dev.loadline.agent.report;

import org.jspecify.annotations.Nullable;

/** A mean that is being built up. What could not be read has no weight. */
final class WeightedSum {
    private double total;
    private double weight;

    void add(@Nullable Number value, double addedWeight) {
        if (value != null && Double.isFinite(value.doubleValue())) {
            total += value.doubleValue() * addedWeight;
            weight += addedWeight;
        }
    }

    void add(WeightedSum other) {
        total += other.total;
        weight += other.weight;
    }

    double weight() {
        return weight;
    }

    @Nullable
    Double mean() {
        return weight == 0 ? null : total / weight;
    }
}
