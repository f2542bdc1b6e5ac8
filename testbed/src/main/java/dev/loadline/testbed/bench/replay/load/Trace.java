package dev.loadline.testbed.bench.replay.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The CPU use that workloads can follow: every so many days in a row of one machine or job that is not idle. */
public record Trace(List<Span> spans) {
    public static final int STEP_SECONDS = 300;
    public static final int STEPS_A_DAY = 288;

    /** Of a replay. */
    public static final int STEPS = 2 * STEPS_A_DAY;

    /** The most that a series counts for, and that a pod requests. */
    static final double MAX_CORES = 4;

    static final double MIN_MEAN_CORES = 0.1;

    /** Between the 1.2 of the bursty public trace and the 0.12 of the smooth one. */
    private static final double BURSTY_VARIATION = 0.4;

    /** Some days of one series. */
    public static final class Span {
        private final double[] cores;

        private Span(double[] series, int start, int steps) {
            cores = Arrays.stream(series, start, start + steps)
                    .map(value -> Math.min(MAX_CORES, value))
                    .toArray();
        }

        public double cores(int step) {
            return cores[step];
        }

        public double meanCores() {
            return Arrays.stream(cores).sum() / cores.length;
        }

        public int steps() {
            return cores.length;
        }

        private double variation() {
            double mean = meanCores();
            return Math.sqrt(Arrays.stream(cores)
                                    .map(value -> (value - mean) * (value - mean))
                                    .sum()
                            / cores.length)
                    / mean;
        }
    }

    /** From each series' cores, step by step, for a replay. */
    public static Trace of(Collection<double[]> allSeries) {
        return of(allSeries, STEPS);
    }

    /** The same, with spans of that many steps. */
    public static Trace of(Collection<double[]> allSeries, int steps) {
        var spans = new ArrayList<Span>();
        for (double[] series : allSeries) {
            for (int start = 0; start + steps <= series.length; start += STEPS_A_DAY) {
                spans.add(new Span(series, start, steps));
            }
        }
        spans.removeIf(span -> span.meanCores() < MIN_MEAN_CORES);
        return new Trace(List.copyOf(spans));
    }

    /** The median span's standard deviation, as a share of its mean. */
    public double variation() {
        return spans.stream().mapToDouble(Span::variation).sorted().toArray()[spans.size() / 2];
    }

    public boolean bursty() {
        return variation() >= BURSTY_VARIATION;
    }
}
