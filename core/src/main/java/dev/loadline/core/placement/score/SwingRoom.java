package dev.loadline.core.placement.score;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.List;
import java.util.Map;

/** How many cores a node should have free, with one more pod on it, for when its pods burst. Steady pods need none. */
public final class SwingRoom {
    /** How many times its pods' pooled swing a node should have free. */
    private static final double ROOM_PER_SWING = 1.5;

    private final boolean withMargin;
    private final double swingCores;
    private final double squaredDoubt;
    private final Map<String, Integer> replicas;

    /**
     * Sums up what all the pod's candidates have in common.
     *
     * @param swingCores the pod's own
     * @param ofWorkload the pods of its workload, on any node
     * @param nodes those that it can run on
     */
    public SwingRoom(Strategy strategy, PodView pod, double swingCores, List<Placed> ofWorkload, List<NodeInfo> nodes) {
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

    /** Unrelated workloads seldom peak together, so their swings add as squares. Replicas do, so theirs add up first. */
    public double coresOn(NodeInfo node) {
        // With n replicas there already, their square grows from (n * swing)^2 to ((n + 1) * swing)^2.
        double added = (2 * replicas.getOrDefault(node.name(), 0) + 1) * swingCores * swingCores;
        double squared = node.squaredSwings() + added;
        return withMargin
                ? ROOM_PER_SWING * Math.sqrt(squared + node.stayingPods() * squaredDoubt)
                : Math.sqrt(squared);
    }
}
