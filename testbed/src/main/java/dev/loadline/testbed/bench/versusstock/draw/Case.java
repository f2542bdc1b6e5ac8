package dev.loadline.testbed.bench.versusstock.draw;

import dev.loadline.testbed.sim.ResourceUsage;
import java.time.Duration;
import java.util.List;

/**
 * A cluster and the pods that come to it. Only the benchmark knows the true loads in it.
 *
 * @param summary what kind of case it is, in a few words
 */
public record Case(int number, String summary, List<CaseNode> nodes, List<Workload> workloads, List<Wave> waves) {

    /** Workloads that come one straight after the other, at least this much simulated time after the wave before. */
    public record Wave(Duration pause, List<Arrival> arrivals) {}

    /**
     * Something happens to a workload.
     *
     * @param replicas how many it then has
     * @param version the workload with the requests and the use that its pods then have
     */
    public record Arrival(Workload workload, Event event, int replicas, Workload version) {}

    /** What can happen to a workload. */
    public enum Event {
        /** It is created, or scaled up. */
        SCALED,
        /** A Deployment's rolling update, with the default surge. */
        ROLLED,
        /** A Deployment is deleted, and created again under its name. */
        RECREATED,
        /** Its pods stay, and use another amount. */
        USE_CHANGED
    }

    /** The same seed and number always give the same case. */
    public static Case draw(long seed, int number) {
        return new CaseGenerator(Dice.of(seed, number)).draw(number);
    }

    public int pods() {
        return workloads.stream().mapToInt(Workload::replicas).sum();
    }

    public boolean hasSilentNodes() {
        return nodes.stream().anyMatch(node -> node.agent() == CaseNode.Agent.SILENT);
    }

    /**
     * How full of requests the nodes are that a workload can use, by the fullest resource. Every workload's requests
     * are shared among its own nodes by their size, so the figure does not depend on where any pod landed.
     */
    public double requestedPercent(Workload workload) {
        List<CaseNode> usable = nodesOf(workload);
        ResourceUsage size = sizeOf(usable);
        ResourceUsage requested =
                usable.stream().map(CaseNode::requested).reduce(ResourceUsage.NONE, ResourceUsage::plus);
        for (Workload other : workloads) {
            ResourceUsage theirs = sizeOf(nodesOf(other));
            ResourceUsage shared = sizeOf(usable.stream().filter(other::canUse).toList());
            requested = requested.plus(new ResourceUsage(
                    other.replicas() * other.requests().cores() * shared.cores() / theirs.cores(),
                    Math.round(
                            (double) other.replicas() * other.requests().bytes() * shared.bytes() / theirs.bytes())));
        }
        return 100 * Math.max(requested.cores() / size.cores(), (double) requested.bytes() / size.bytes());
    }

    private List<CaseNode> nodesOf(Workload workload) {
        return nodes.stream().filter(workload::canUse).toList();
    }

    private static ResourceUsage sizeOf(List<CaseNode> some) {
        return some.stream().map(CaseNode::size).reduce(ResourceUsage.NONE, ResourceUsage::plus);
    }
}
