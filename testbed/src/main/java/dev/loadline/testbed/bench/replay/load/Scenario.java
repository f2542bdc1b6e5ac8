package dev.loadline.testbed.bench.replay.load;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workloads that one seed draws from a trace. Every way of placing pods gets the same. */
public record Scenario(List<Workload> workloads) {
    public static final List<Integer> NODE_CORES = Stream.generate(() -> List.of(8, 16, 16, 32))
            .limit(6)
            .flatMap(List::stream)
            .toList();

    private static final int TOTAL_CORES =
            NODE_CORES.stream().mapToInt(Integer::intValue).sum();
    private static final double ROLLOUTS_A_DAY = 0.5;

    /** Under this load, requests shrink with the use, or they alone would keep every node occupied. */
    private static final double FULLY_REQUESTED_LOAD = 0.5;

    /**
     * Deployments of 2 to 8 replicas. Requests are the mean use, wrong by up to 3 times either way, then scaled and capped.
     *
     * @param load the share of the cluster's cores that they use on average
     * @param requested the share that they request
     */
    public static Scenario of(Trace trace, double load, double requested, long seed) {
        var random = new Random(seed);
        var drawn = new ArrayList<Workload>();
        double usedCores = 0;
        while (usedCores < load * TOTAL_CORES) {
            Workload workload = draw("w" + drawn.size(), trace, random, () -> Math.pow(3, random.nextDouble(-1, 1)));
            drawn.add(workload);
            usedCores += workload.meanCores();
        }
        double scale = requested
                * Math.min(1, load / FULLY_REQUESTED_LOAD)
                * TOTAL_CORES
                / drawn.stream()
                        .mapToDouble(workload -> workload.requestCores() * workload.replicas())
                        .sum();
        return new Scenario(drawn.stream()
                .map(workload -> workload.withRequest(Math.min(Trace.MAX_CORES, workload.requestCores() * scale)))
                .toList());
    }

    /** Deployments that use so many cores in all. The median one requests three times its mean use, and one in twelve less than it. */
    public static Scenario overRequested(Trace trace, double cores, long seed) {
        var random = new Random(seed);
        var drawn = new ArrayList<Workload>();
        while (drawn.stream().mapToDouble(Workload::meanCores).sum() < cores) {
            Workload workload =
                    draw("w" + drawn.size(), trace, random, () -> 3 * Math.exp(0.8 * random.nextGaussian()));
            drawn.add(workload.withRequest(Math.min(Trace.MAX_CORES, workload.requestCores())));
        }
        return new Scenario(List.copyOf(drawn));
    }

    /** Of all cores. The cap on a pod's request can leave it under what was asked for. */
    public double requestedShare() {
        return workloads.stream()
                        .mapToDouble(workload -> workload.requestCores() * workload.replicas())
                        .sum()
                / TOTAL_CORES;
    }

    public int pods() {
        return workloads.stream().mapToInt(Workload::replicas).sum();
    }

    private static Workload draw(String name, Trace trace, Random random, DoubleSupplier requestOverUse) {
        Trace.Span use = trace.spans().get(random.nextInt(trace.spans().size()));
        List<Double> shares =
                random.doubles(random.nextInt(2, 9), 0.8, 1.2).boxed().toList();
        double request = use.meanCores() * requestOverUse.getAsDouble();
        Set<Integer> rollouts = IntStream.range(1, use.steps())
                .filter(step -> random.nextDouble() < ROLLOUTS_A_DAY / Trace.STEPS_A_DAY)
                .boxed()
                .collect(toUnmodifiableSet());
        return new Workload(name, use, shares, request, rollouts);
    }
}
