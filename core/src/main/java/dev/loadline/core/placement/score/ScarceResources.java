package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.filter.FeasibleNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps a pod from using up a node that few others could stand in for: one with GPUs or other devices that it does not need, or with a
 * taint that it merely tolerates. Such a node is often idle, and the pods that it is there for have nowhere else to go.
 */
public final class ScarceResources {
    private static final double TOLERANCE = 1e-9;

    private final PodView pod;
    private final CpuAndMemory requests;

    /** By each scarce resource that the pod does not ask for, the least requested share of a node that lacks it. */
    private final Map<String, Double> leastRequestedWithout = new HashMap<>();

    /** A resource is scarce if at most half of the cluster's nodes offer it. */
    public ScarceResources(PodView pod, List<NodeInfo> all, FeasibleNodes feasible) {
        requests = pod.resources().scoredRequests();
        var offering = new HashMap<String, Integer>();
        this.pod = pod;
        all.forEach(node -> offers(node).forEach(resource -> offering.merge(resource, 1, Integer::sum)));
        offering.forEach((resource, nodes) -> {
            if (2 * nodes <= all.size() && !pod.resources().otherRequests().containsKey(resource)) {
                leastRequestedWithout.put(resource, Double.POSITIVE_INFINITY);
            }
        });
        if (!leastRequestedWithout.isEmpty()) {
            for (NodeInfo node : feasible.nodes()) {
                double share = requestedShare(node);
                leastRequestedWithout.replaceAll((resource, least) ->
                        share < least && !offers(node).contains(resource) ? Double.valueOf(share) : least);
            }
        }
    }

    /** Such a node stays only if the scheduler would pick it too, being less requested than the others, and none of those is cool. */
    public void keepFree(FeasibleNodes list, Predicate<NodeInfo> cool) {
        leastRequestedWithout.forEach((resource, least) -> {
            Predicate<NodeInfo> plain = node -> !offers(node).contains(resource);
            boolean needless = list.anyMatch(plain.and(cool));
            list.prefer(
                    "kept for pods that need " + resource,
                    plain.or(node -> !needless && requestedShare(node) < least - TOLERANCE));
        });
    }

    /** A taint that keeps most pods off a node counts as a resource of that name. */
    private List<String> offers(NodeInfo node) {
        return node.tainted() && pod.constraints().untoleratedTaint(node.node()) == null
                ? Stream.concat(
                                node.extendedResources().stream(),
                                node.node().taints().stream()
                                        .filter(taint -> !taint.effect().equals("PreferNoSchedule"))
                                        .map(taint -> "the taint " + taint.key()))
                        .toList()
                : node.extendedResources();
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
