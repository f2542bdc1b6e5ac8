package dev.loadline.testbed.bench.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Thirty mixed nodes, each with some load that no request shows, and bursts of pods that fill them to 55%. The pods'
 * requests say little about their use. Amounts are in units of the scarce resource: a core, or the 4 GiB that a node
 * has for each core.
 */
record Filling(List<Machine> machines, List<Arrival> arrivals) {
    private static final int MACHINES = 30;
    private static final int WORKLOADS = 12;
    private static final double FULL = 0.55;

    record Machine(int size, double hostLoad) {}

    record Arrival(int second, int workload, double request, double use) {}

    /** How the load ended up: the busiest node, and the standard deviation across nodes, in percent. */
    record Outcome(double busiest, double deviation) {}

    static Filling draw(long seed) {
        var random = new SplittableRandom(seed);
        var machines = new ArrayList<Machine>();
        for (int i = 0; i < MACHINES; i++) {
            int size = (int) oneOf(random, 4, 8, 8, 16);
            machines.add(new Machine(size, size * oneOf(random, 0.03, 0.05, 0.1, 0.1, 0.25, 0.5)));
        }
        double[] requests = new double[WORKLOADS];
        double[] means = new double[WORKLOADS];
        for (int i = 0; i < WORKLOADS; i++) {
            requests[i] = oneOf(random, 0.1, 0.1, 0.25, 0.5);
            means[i] = Math.min(1.5, Math.exp(random.nextGaussian(-1.4, 1.0)));
        }
        double room = machines.stream()
                .mapToDouble(machine -> FULL * machine.size() - machine.hostLoad())
                .sum();
        var arrivals = new ArrayList<Arrival>();
        int second = 0;
        while (room > 0) {
            int workload = random.nextInt(WORKLOADS);
            second += (int) oneOf(random, 5, 10, 20);
            for (int left = (int) oneOf(random, 1, 3, 5, 10, 25); left > 0 && room > 0; left--) {
                double use = means[workload] * random.nextDouble(0.8, 1.2);
                arrivals.add(new Arrival(second, workload, requests[workload], use));
                room -= use;
            }
        }
        return new Filling(machines, arrivals);
    }

    /** The outcome of each pod being on the machine with that index; a pod that did not fit has -1. */
    Outcome outcome(int[] places) {
        double[] loads = machines.stream().mapToDouble(Machine::hostLoad).toArray();
        for (int pod = 0; pod < places.length; pod++) {
            if (places[pod] >= 0) {
                loads[places[pod]] += arrivals.get(pod).use();
            }
        }
        double[] percents = IntStream.range(0, MACHINES)
                .mapToDouble(i -> 100 * loads[i] / machines.get(i).size())
                .toArray();
        DoubleSummaryStatistics all = Arrays.stream(percents).summaryStatistics();
        double variance = Arrays.stream(percents)
                .map(percent -> Math.pow(percent - all.getAverage(), 2))
                .average()
                .orElseThrow();
        return new Outcome(all.getMax(), Math.sqrt(variance));
    }

    /** Knows every true load and every pod's true use, and gives each pod in turn the node that is then least loaded. */
    int[] oracle() {
        double[] loads = machines.stream().mapToDouble(Machine::hostLoad).toArray();
        double[] requested = new double[MACHINES];
        int[] places = new int[arrivals.size()];
        for (int pod = 0; pod < places.length; pod++) {
            Arrival arrival = arrivals.get(pod);
            places[pod] = IntStream.range(0, MACHINES)
                    .filter(i ->
                            requested[i] + arrival.request() <= machines.get(i).size() + 1e-9)
                    .boxed()
                    .min(Comparator.comparingDouble(
                            i -> (loads[i] + arrival.use()) / machines.get(i).size()))
                    .orElse(-1);
            if (places[pod] >= 0) {
                loads[places[pod]] += arrival.use();
                requested[places[pod]] += arrival.request();
            }
        }
        return places;
    }

    private static double oneOf(SplittableRandom random, double... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
