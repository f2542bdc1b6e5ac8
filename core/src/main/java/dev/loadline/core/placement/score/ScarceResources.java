package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.filter.FeasibleNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a pod from using up the CPU and memory of a node whose GPUs, or other scarce devices, it does not need. Such a
 * node is often idle. It stays in the ranking only when the scheduler would pick it too: while it is less requested
 * than every node without the device.
 */
public final class ScarceResources {
    private static final double TOLERANCE = 1e-9;

    private final CpuAndMemory requests;

    /** By each scarce resource that the pod does not ask for, the least requested share of a node that lacks it. */
    private final Map<String, Double> leastRequestedWithout = new HashMap<>();

    /** A resource is scarce if at most half of the cluster's nodes offer it. */
    public ScarceResources(PodView pod, List<NodeInfo> all, FeasibleNodes feasible) {
        requests = pod.resources().scoredRequests();
        var offering = new HashMap<String, Integer>();
        all.forEach(node -> node.extendedResources().forEach(resource -> offering.merge(resource, 1, Integer::sum)));
        offering.forEach((resource, nodes) -> {
            if (2 * nodes <= all.size() && !pod.resources().otherRequests().containsKey(resource)) {
                leastRequestedWithout.put(resource, Double.POSITIVE_INFINITY);
            }
        });
        if (!leastRequestedWithout.isEmpty()) {
            for (NodeInfo node : feasible.nodes()) {
                double share = requestedShare(node);
                leastRequestedWithout.replaceAll((resource, least) ->
                        share < least && !node.extendedResources().contains(resource) ? Double.valueOf(share) : least);
            }
        }
    }

    public void keepFree(FeasibleNodes list) {
        leastRequestedWithout.forEach((resource, least) -> list.filter(
                "kept for pods that need " + resource,
                node -> !node.extendedResources().contains(resource) || requestedShare(node) < least - TOLERANCE));
    }

    /** With the pod on it, as the scheduler's LeastAllocated score has it. */
    private double requestedShare(NodeInfo node) {
        CpuAndMemory requested = node.forecast().scoredRequests().plus(requests);
        CpuAndMemory allocatable = node.node().allocatable();
        return (NodeForecast.share(requested.cores(), allocatable.cores())
                        + NodeForecast.share(requested.bytes(), allocatable.bytes()))
                / 2;
    }
}
