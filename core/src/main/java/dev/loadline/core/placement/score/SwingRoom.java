package dev.loadline.core.placement.score;

import dev.loadline.api.Defaults;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.List;
import java.util.Map;

/** How many cores a node should have free, with one more pod on it, for when its pods burst. Steady pods need none. */
public final class SwingRoom {
    /** How many times its pods' pooled swing a node should have free. */
    private static final double ROOM_PER_SWING = 1.5;

    /** From here on, the load that a node has is worse than any that another may come to have. */
    private static final double BUSY_SHARE = Defaults.CPU_HIGH_PERCENT / 100.0;

    private final String namespace;
    private final List<NodeInfo> nodes;
    private final boolean withMargin;
    private final double swingCores;
    private final double squaredDoubt;
    private final Map<String, Integer> replicas;

    /** The largest share of its cores that a node which is not busy needs. Worked out when first needed. */
    private double largestShare = Double.NaN;

    /**
     * Sums up what all the pod's candidates have in common.
     *
     * @param swingCores the pod's own
     * @param ofWorkload the pods of its workload, on any node
     * @param nodes those that it can run on
     */
    public SwingRoom(Strategy strategy, PodView pod, double swingCores, List<Placed> ofWorkload, List<NodeInfo> nodes) {
        namespace = pod.namespace();
        this.nodes = nodes;
        withMargin = strategy.marginForSwings();
        this.swingCores = swingCores;
        replicas = Placed.countByNode(ofWorkload.stream()
                .filter(other ->
                        other.pod().origin().shape().equals(pod.origin().shape())));
        double squaredSwings = 0;
        int pods = 0;
        for (NodeInfo node : nodes) {
            squaredSwings += node.squaredSwings();
            pods += node.stayingPods();
        }
        // Much overload comes from a workload's first burst. So where some pods swing, any pod may do as the average
        // one.
        squaredDoubt = squaredSwings / Math.max(1, pods);
    }

    /**
     * A busy node also counts the largest room of the others, so that swings never put it before them. To cap the room
     * would do that too, but would lose half of what it gains on bursty load.
     */
    public double coresOn(NodeInfo node) {
        if (!withMargin) {
            return Math.sqrt(squaredOn(node));
        }
        boolean steady = swingCores == 0 && squaredDoubt == 0;
        return withMarginOn(node) + (!steady && isBusy(node) ? largestShare() * cores(node) : 0);
    }

    private double withMarginOn(NodeInfo node) {
        return ROOM_PER_SWING * Math.sqrt(squaredOn(node) + node.stayingPods() * squaredDoubt);
    }

    /** Unrelated workloads seldom peak together, so their swings add as squares. Those of replicas add up first. */
    private double squaredOn(NodeInfo node) {
        // With n replicas there already, their square grows from (n * swing)^2 to ((n + 1) * swing)^2.
        double added = (2 * replicas.getOrDefault(node.name(), 0) + 1) * swingCores * swingCores;
        return node.squaredSwings() + added;
    }

    private double largestShare() {
        if (Double.isNaN(largestShare)) {
            largestShare = 0;
            for (NodeInfo node : nodes) {
                double share = NodeForecast.share(withMarginOn(node), cores(node));
                largestShare = share > largestShare && !isBusy(node) ? share : largestShare;
            }
        }
        return largestShare;
    }

    private boolean isBusy(NodeInfo node) {
        CpuAndMemory upcoming = node.forecast().upcoming(namespace);
        return node.forecast().loadWith(upcoming.cores(), upcoming.bytes()) >= BUSY_SHARE;
    }

    private static double cores(NodeInfo node) {
        return node.forecast().size().cores();
    }
}
