package dev.loadline.testbed.bench.advice;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.replay.load.Trace;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How one rule's advice for one resource fared. Each whole day after the first is scored by the advice that stood before it.
 *
 * @param slackPercent the share of the advice that was left unused
 * @param shortfallPercent the share of the use that was above the advice
 * @param daysAbove the container-days in which some use was above it
 * @param daysWithout the container-days that had no advice, and are left out of the rest
 */
record AdviceScore(double slackPercent, double shortfallPercent, int daysAbove, int daysWithout, int days) {
    private static final int STEPS_A_WEEK = 7 * Trace.STEPS_A_DAY;

    /** Of a container's advice, those in its first two days do not count. */
    private static final int SETTLING_STEPS = 2 * Trace.STEPS_A_DAY;

    static AdviceScore of(List<List<CpuAndMemory>> series, List<List<CpuAndMemory.Partial>> advice, Resource resource) {
        double advised = 0;
        double used = 0;
        double above = 0;
        int daysAbove = 0;
        int daysWithout = 0;
        int days = 0;
        for (int index = 0; index < series.size(); index++) {
            List<CpuAndMemory> use = series.get(index);
            for (int start = Trace.STEPS_A_DAY; start + Trace.STEPS_A_DAY <= use.size(); start += Trace.STEPS_A_DAY) {
                double amount = amount(advice.get(index).get(start), resource);
                days++;
                if (Double.isNaN(amount)) {
                    daysWithout++;
                    continue;
                }
                List<CpuAndMemory> day = use.subList(start, start + Trace.STEPS_A_DAY);
                double excess = day.stream()
                        .mapToDouble(step -> Math.max(0, resource.amountIn(step) - amount))
                        .sum();
                advised += amount * day.size();
                used += day.stream().mapToDouble(resource::amountIn).sum();
                above += excess;
                daysAbove += excess > 0 ? 1 : 0;
            }
        }
        return new AdviceScore(
                100 * (advised - used + above) / advised, 100 * above / used, daysAbove, daysWithout, days);
    }

    /** The median over the containers that last three days. Advice changes if its amount does for one of those resources. */
    static double changesAWeek(List<List<CpuAndMemory.Partial>> advice, List<Resource> resources) {
        return Median.of(
                advice.stream()
                        .filter(steps -> steps.size() >= SETTLING_STEPS + Trace.STEPS_A_DAY)
                        .toList(),
                steps -> (double) IntStream.range(SETTLING_STEPS + 1, steps.size())
                                .filter(step -> resources.stream()
                                        .anyMatch(resource -> Double.compare(
                                                        amount(steps.get(step), resource),
                                                        amount(steps.get(step - 1), resource))
                                                != 0))
                                .count()
                        * STEPS_A_WEEK
                        / (steps.size() - SETTLING_STEPS));
    }

    boolean beatsInBoth(AdviceScore other) {
        return slackPercent < other.slackPercent && shortfallPercent < other.shortfallPercent;
    }

    private static double amount(CpuAndMemory.Partial advice, Resource resource) {
        return Objects.requireNonNullElse(resource == Resource.CPU ? advice.cores() : advice.bytes(), Double.NaN);
    }
}
