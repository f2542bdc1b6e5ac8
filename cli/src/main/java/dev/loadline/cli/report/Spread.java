package dev.loadline.cli.report;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How uneven some percentages are. */
record Spread(String what, double lowest, double median, double highest, double standardDeviation) {
    /** There is at least one. */
    static Spread of(String what, DoubleStream percents) {
        double[] sorted = percents.sorted().toArray();
        double mean = Arrays.stream(sorted).average().orElseThrow();
        return new Spread(
                what,
                sorted[0],
                (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2,
                sorted[sorted.length - 1],
                Math.sqrt(Arrays.stream(sorted)
                        .map(percent -> Math.pow(percent - mean, 2))
                        .average()
                        .orElseThrow()));
    }

    /** Null if there are none. */
    static @Nullable Duration median(Stream<Duration> times) {
        List<Duration> sorted = times.sorted().toList();
        return sorted.isEmpty() ? null : sorted.get((sorted.size() - 1) / 2);
    }
}
