package dev.loadline.testbed.bench.versusstock.draw;

import dev.loadline.testbed.sim.ResourceUsage;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Draws a case: its nodes and workloads, how much the pods request and use, and when they come. */
final class CaseGenerator {

    /** No pod uses or requests more than half of the smallest node. */
    private static final double LARGEST_POD = 0.5;

    private static final double DAEMON_POD = 0.02;

    /** How a case's requests relate to its use. */
    private enum Requests {
        UNRELATED("requests say little about use"),
        /** The stock scheduler's best case. */
        HONEST("requests are near use"),
        TIGHT("requests fill 70 to 95% of the nodes"),
        /** Pods stay Pending, and are preempted. */
        CROWDED("requests nearly fill the nodes");

        private final String summary;

        Requests(String summary) {
            this.summary = summary;
        }
    }

    /** Of one resource, for a pod of each workload. */
    private record Amounts(List<Double> requests, List<Double> uses) {}

    private final Dice dice;
    private final boolean memoryIsScarce;
    private final Requests requests;
    private final boolean hiddenLoad;
    private final List<CaseNode> nodes;
    private final List<Workload> unsized;

    CaseGenerator(Dice dice) {
        this.dice = dice;
        memoryIsScarce = dice.oneIn(4);
        requests = dice.oneIn(8)
                ? Requests.CROWDED
                : dice.oneIn(5) ? Requests.TIGHT : dice.oneIn(4) ? Requests.HONEST : Requests.UNRELATED;
        hiddenLoad = !dice.oneIn(4);
        nodes = new NodeGenerator(dice, memoryIsScarce, hiddenLoad).draw();
        unsized = new WorkloadGenerator(dice, nodes).draw();
    }

    Case draw(int number) {
        Amounts cpu = amounts(ResourceUsage::cores, !memoryIsScarce);
        Amounts memory = amounts(amount -> (double) amount.bytes(), memoryIsScarce);
        List<Workload> workloads = IntStream.range(0, unsized.size())
                .mapToObj(i -> unsized.get(i)
                        .withAmounts(
                                new ResourceUsage(
                                        cpu.requests().get(i),
                                        Math.round(memory.requests().get(i))),
                                new ResourceUsage(
                                        cpu.uses().get(i),
                                        Math.round(memory.uses().get(i)))))
                .toList();
        String summary = "%s is scarce, %s, %s load that no request shows"
                .formatted(memoryIsScarce ? "memory" : "CPU", requests.summary, hiddenLoad ? "with" : "without");
        return new Case(number, summary, nodes, workloads, new WaveGenerator(dice).draw(workloads));
    }

    private Amounts amounts(ToDoubleFunction<ResourceUsage> resource, boolean scarce) {
        List<CaseNode> open = nodes.stream().filter(Constraint.NONE::allows).toList();
        double size = open.stream().map(CaseNode::size).mapToDouble(resource).sum();
        double load = open.stream().map(CaseNode::load).mapToDouble(resource).sum();
        double requested =
                open.stream().map(CaseNode::requested).mapToDouble(resource).sum();
        double smallest =
                nodes.stream().map(CaseNode::size).mapToDouble(resource).min().orElseThrow();

        double usedShare = scarce ? dice.between(0.45, 0.65) : dice.between(0.2, 0.4);
        double[] uses = share(Math.max(usedShare * size - load, 0.1 * size), smallest, 1);
        double requestedShare = switch (scarce ? requests : Requests.UNRELATED) {
            case CROWDED -> dice.between(0.85, 1.05);
            case TIGHT -> dice.between(0.7, 0.95);
            default -> dice.between(0.2, 0.65);
        };
        double[] asked = requests == Requests.HONEST
                ? Arrays.stream(uses).map(use -> use * dice.between(0.9, 1.2)).toArray()
                : share(Math.max(requestedShare * size - requested, 0.1 * size), smallest, 0.6);
        for (Workload workload : unsized) {
            if (workload.quirk() == Workload.Quirk.NO_REQUESTS) {
                asked[workload.index()] = 0;
            }
        }
        return new Amounts(
                Arrays.stream(asked).boxed().toList(),
                Arrays.stream(uses).boxed().toList());
    }

    /** Shares a total among the pods, unevenly by workload. What the largest cannot take goes to the rest. */
    private double[] share(double total, double smallestNode, double sigma) {
        double[] amounts =
                unsized.stream().mapToDouble(unused -> dice.logNormal(sigma)).toArray();
        for (int round = 0; round < 10; round++) {
            double sum = unsized.stream()
                    .mapToDouble(workload -> workload.replicas() * amounts[workload.index()])
                    .sum();
            for (Workload workload : unsized) {
                double most = smallestNode * (workload.owner() == Owner.DAEMON_SET ? DAEMON_POD : LARGEST_POD);
                amounts[workload.index()] = Math.min(most, amounts[workload.index()] * total / sum);
            }
        }
        return amounts;
    }
}
