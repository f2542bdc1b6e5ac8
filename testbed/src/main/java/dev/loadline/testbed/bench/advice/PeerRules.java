package dev.loadline.testbed.bench.advice;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.testbed.bench.replay.load.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** The default rules of two other sizers, as their documents and sources give them. These are their rules, and not their programs. */
public final class PeerRules {
    private static final int STEPS_AN_HOUR = 3600 / Trace.STEP_SECONDS;
    private static final double MARGIN = 1.15;
    private static final double VPA_BUCKET_RATIO = 1.05;
    private static final int KRR_STEPS = 14 * Trace.STEPS_A_DAY;
    private static final double MIB = 1 << 20;

    private PeerRules() {}

    /** The advice before each step, worked out on the hour from the steps before it. */
    static List<CpuAndMemory.Partial> play(List<CpuAndMemory> series, Function<List<CpuAndMemory>, CpuAndMemory> rule) {
        var advice = new ArrayList<CpuAndMemory.Partial>();
        CpuAndMemory.Partial standing = CpuAndMemory.Partial.UNKNOWN;
        for (int step = 0; step < series.size(); step++) {
            if (step >= Trace.STEPS_A_DAY && step % STEPS_AN_HOUR == 0) {
                CpuAndMemory given = rule.apply(series.subList(0, step));
                standing = new CpuAndMemory.Partial(
                        Math.ceil(1000 * given.cores()) / 1000, Math.ceil(given.bytes() / MIB) * MIB);
            }
            advice.add(standing);
        }
        return advice;
    }

    /** The 90th percentile of CPU and of each day's peak of memory, with a half-life of a day. */
    static CpuAndMemory vpa(List<CpuAndMemory> past) {
        var bytes = new TreeMap<Integer, Double>();
        double dayPeak = 0;
        for (int step = 0; step < past.size(); step++) {
            dayPeak = Math.max(dayPeak, past.get(step).bytes());
            if ((step + 1) % Trace.STEPS_A_DAY == 0 || step + 1 == past.size()) {
                int day = step / Trace.STEPS_A_DAY;
                bytes.merge(
                        bucket(dayPeak, 1e7), Math.pow(2, day - (double) past.size() / Trace.STEPS_A_DAY), Double::sum);
                dayPeak = 0;
            }
        }
        return new CpuAndMemory(
                vpaCores(past.stream().mapToDouble(CpuAndMemory::cores).toArray())
                        .applyAsDouble(0.9),
                Math.max(250 * MIB, MARGIN * quantile(0.9, bytes, 1e7)));
    }

    /** For a quantile of the CPU of those steps, what the VPA makes of it: 0.9 gives its target, and 0.5 and 0.95 its bounds. */
    public static DoubleUnaryOperator vpaCores(double[] past) {
        var cores = new TreeMap<Integer, Double>();
        for (int step = 0; step < past.length; step++) {
            cores.merge(
                    bucket(past[step], 0.01),
                    Math.pow(2, (double) (step - past.length) / Trace.STEPS_A_DAY),
                    Double::sum);
        }
        return share -> Math.max(0.025, MARGIN * quantile(share, cores, 0.01));
    }

    /** The 95th percentile of CPU and the peak of memory, over 14 days. */
    static CpuAndMemory krr(List<CpuAndMemory> past) {
        List<CpuAndMemory> window = past.subList(Math.max(0, past.size() - KRR_STEPS), past.size());
        double[] cores =
                window.stream().mapToDouble(CpuAndMemory::cores).sorted().toArray();
        double peakBytes =
                window.stream().mapToDouble(CpuAndMemory::bytes).max().orElseThrow();
        return new CpuAndMemory(cores[(int) (0.95 * (cores.length - 1))], MARGIN * peakBytes)
                .atLeast(new CpuAndMemory(0.01, 1e8));
    }

    private static int bucket(double value, double firstSize) {
        return (int) (Math.log(value * (VPA_BUCKET_RATIO - 1) / firstSize + 1) / Math.log(VPA_BUCKET_RATIO));
    }

    /** The end of the bucket that holds it. */
    private static double quantile(double share, SortedMap<Integer, Double> weights, double firstSize) {
        double left = share
                * weights.values().stream().mapToDouble(Double::doubleValue).sum();
        int found = weights.lastKey();
        for (var bucket : weights.entrySet()) {
            left -= bucket.getValue();
            if (left <= 0) {
                found = bucket.getKey();
                break;
            }
        }
        return firstSize * (Math.pow(VPA_BUCKET_RATIO, found + 1) - 1) / (VPA_BUCKET_RATIO - 1);
    }
}
