package dev.loadline.testbed.bench.advice;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.testbed.bench.replay.load.MadeUpTrace;
import dev.loadline.testbed.bench.replay.load.Trace;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Containers for a run with no trace. Their CPU is the replay's, and their memory is a base, a slow leak and a share that follows the CPU. */
public final class MadeUpUsage {
    private static final int STEPS = 10 * Trace.STEPS_A_DAY;

    private MadeUpUsage() {}

    public static List<List<CpuAndMemory>> of(int containers, long seed) {
        var random = new Random(seed);
        return Stream.generate(() -> series(random)).limit(containers).toList();
    }

    private static List<CpuAndMemory> series(Random random) {
        double[] cores = MadeUpTrace.series(random, STEPS);
        double baseBytes = (400 << 20) * Math.exp(random.nextGaussian());
        double leakShare = random.nextDouble(0.5);
        double bytesPerCore = baseBytes * random.nextDouble(0.3);
        int stepsBetweenRestarts = random.nextInt(Trace.STEPS_A_DAY, 6 * Trace.STEPS_A_DAY);
        return IntStream.range(0, STEPS)
                .mapToObj(step -> new CpuAndMemory(
                        cores[step],
                        baseBytes * (1 + leakShare * (step % stepsBetweenRestarts) / stepsBetweenRestarts)
                                + bytesPerCore * cores[step]))
                .toList();
    }
}
