package dev.loadline.agent.compute;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.mapping.LogarithmicMapping;
import com.datadoghq.sketch.ddsketch.store.CollapsingLowestDenseStore;
import dev.loadline.agent.model.PodStats;
import org.jspecify.annotations.Nullable;

/** One figure over a whole life, in bounded memory. Percentiles are within 1.5%; the rest is exact. */
final class Series {
    private static final IndexMapping BUCKETS = new LogarithmicMapping(0.015);

    /** At 3% a bucket, this spans 13 powers of ten. */
    private static final int MAX_BUCKETS = 1024;

    private final DDSketch sketch = new DDSketch(BUCKETS, () -> new CollapsingLowestDenseStore(MAX_BUCKETS));
    private long count;
    private double min = Double.POSITIVE_INFINITY;
    private double max;
    private double mean;
    private double squaredDeviations;

    void add(@Nullable Number number) {
        double value = number == null ? Double.NaN : number.doubleValue();
        if (!(value >= 0 && value <= Long.MAX_VALUE)) {
            return;
        }
        sketch.accept(value);
        min = Math.min(min, value);
        max = Math.max(max, value);
        // Welford's method: a sum of squares of gigabytes would lose the deviation to rounding.
        double step = value - mean;
        mean += step / ++count;
        squaredDeviations += step * (value - mean);
    }

    PodStats.@Nullable Distribution summary() {
        return count == 0
                ? null
                : new PodStats.Distribution(
                        count,
                        min,
                        max,
                        mean,
                        Math.sqrt(Math.max(0, squaredDeviations) / count),
                        at(0.5),
                        at(0.75),
                        at(0.9),
                        at(0.95),
                        at(0.99));
    }

    @Nullable
    Double p95() {
        return count == 0 ? null : at(0.95);
    }

    private double at(double quantile) {
        return Math.max(min, Math.min(max, sketch.getValueAtQuantile(quantile)));
    }
}
