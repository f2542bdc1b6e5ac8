package dev.loadline.testbed.bench.replay.load;

import java.util.Random;
import java.util.stream.Stream;

/** Bursty load for a run with no trace: servers that mostly idle, with a daily job and bursts at random. */
public final class MadeUpTrace {
    private static final int SERIES = 300;

    private MadeUpTrace() {}

    public static Trace of(long seed) {
        return of(seed, Trace.STEPS);
    }

    public static Trace of(long seed, int steps) {
        var random = new Random(seed);
        return Trace.of(
                Stream.generate(() -> series(random, steps)).limit(SERIES).toList(), steps);
    }

    /** Cores, step by step. */
    public static double[] series(Random random, int steps) {
        double idleCores = 0.25 * Math.exp(random.nextGaussian());
        double burstCores = random.nextBoolean() ? random.nextDouble(1.5, 4) : 2 * idleCores;
        double burstsADay = random.nextDouble(0.5, 3);
        int dailyStart = random.nextInt(Trace.STEPS_A_DAY);
        int dailySteps = random.nextInt(18);
        var cores = new double[steps];
        int burstEnd = 0;
        for (int step = 0; step < cores.length; step++) {
            if (random.nextDouble() < burstsADay / Trace.STEPS_A_DAY) {
                burstEnd = step + 1 + (int) (8 * random.nextExponential());
            }
            boolean busy = step < burstEnd || Math.floorMod(step - dailyStart, Trace.STEPS_A_DAY) < dailySteps;
            cores[step] = (idleCores + (busy ? burstCores : 0)) * random.nextDouble(0.85, 1.15);
        }
        return cores;
    }
}
