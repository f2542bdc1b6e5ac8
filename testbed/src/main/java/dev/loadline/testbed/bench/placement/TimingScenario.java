package dev.loadline.testbed.bench.placement;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;

/** How long a Deployment of 500 takes to have every pod bound on a hundred nodes, with hints and without. */
final class TimingScenario {
    private static final int NODES = 100;
    private static final int PODS = 500;
    private static final int CORES = 8;
    private static final int ROUNDS = 3;

    private record Burst(double seconds, long unhinted) {}

    private TimingScenario() {}

    /** The two ways take turns, after a burst with hints that warms every program up. */
    static void run(Testbed bed, Simulation simulation, Report report) {
        var without = new ArrayList<Burst>();
        var with = new ArrayList<Burst>();
        try (var pool = new Pool(bed, simulation)) {
            for (int node = 0; node < NODES; node++) {
                pool.add(CORES, new ResourceUsage(CORES * (0.05 + 0.5 * node / NODES), 0));
            }
            pool.awaitLabels();
            burst(pool, Way.HINTS);
            for (int round = 0; round < ROUNDS; round++) {
                without.add(burst(pool, Way.NONE));
                with.add(burst(pool, Way.HINTS));
            }
        }
        double secondsWithout = Median.of(without, Burst::seconds);
        double secondsWith = Median.of(with, Burst::seconds);
        report.note("500 pods: created and bound without hints", secondsWithout, "s");
        report.note("500 pods: created and bound with hints", secondsWith, "s");
        report.atMost("500 pods: time with hints, against that without", secondsWith / secondsWithout, 1.3, "times");
        report.note(
                "500 pods: pods that got no hint",
                with.stream().mapToDouble(Burst::unhinted).sum(),
                "");
    }

    private static Burst burst(Pool pool, Way way) {
        var template = way.pod(pool, BurstScenario.POD_USE, BurstScenario.SAYS_SO);
        long start = System.nanoTime();
        pool.createDeployment(PODS, template);
        Wait.patiently(PODS + " pods to be bound")
                .pollInterval(Duration.ofMillis(50))
                .until(() -> pool.boundPods() == PODS);
        var burst = new Burst((System.nanoTime() - start) / 1e9, way.unhinted(pool.awaitBound(PODS)));
        pool.empty();
        return burst;
    }
}
