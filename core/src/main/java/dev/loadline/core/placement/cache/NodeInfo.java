package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.HostPort;
import dev.loadline.core.model.stats.Sample;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One node and the pods that count on it, at one moment. What every ranking asks of every node is repeated in its own
 * fields, where it costs one fetch from memory in place of several.
 *
 * @param schedulable Ready, uncordoned and not ignored
 * @param spareCores what any pod may request here, like {@code spareBytes}. A given pod may have more
 * @param measuredLoad no pod makes the node's load lower than this
 */
public record NodeInfo(
        NodeSnapshot snapshot,
        List<PodInfo> pods,
        NodeForecast forecast,
        boolean schedulable,
        boolean tainted,
        boolean overloaded,
        @Nullable String zone,
        @Nullable String host,
        List<String> extendedResources,
        int freeSlots,
        int stayingPods,
        double squaredSwings,
        double spareCores,
        double spareBytes,
        double measuredLoad) {
    public static final String ZONE = "topology.kubernetes.io/zone";
    private static final String HOST = "kubernetes.io/hostname";

    static NodeInfo of(NodeSnapshot snapshot, List<PodInfo> pods, NodeForecast forecast) {
        NodeView node = snapshot.node();
        CpuAndMemory spare = forecast.unrequestedForAnyPod();
        return new NodeInfo(
                snapshot,
                List.copyOf(pods),
                forecast,
                node.schedulable() && !node.ignored(),
                !node.taints().isEmpty(),
                snapshot.overloaded(),
                node.labels().get(ZONE),
                node.labels().get(HOST),
                node.extendedResources(),
                node.maxPods() - pods.size(),
                forecast.stayingPods(),
                forecast.squaredSwings(),
                spare.cores(),
                spare.bytes(),
                forecast.loadWith(0, 0));
    }

    public NodeView node() {
        return snapshot.node();
    }

    public String name() {
        return node().name();
    }

    public @Nullable Sample sample() {
        return snapshot.sample();
    }

    /** Gives null if the node lacks the label. */
    public static Function<NodeInfo, @Nullable String> domainReader(String topologyKey) {
        return switch (topologyKey) {
            case ZONE -> NodeInfo::zone;
            case HOST -> NodeInfo::host;
            default -> node -> node.node().labels().get(topologyKey);
        };
    }

    /** By the pod's node selector and required node affinity. */
    public boolean selectedBy(PodConstraints constraints) {
        return constraints.selects(node());
    }

    /** By its load now, with so much coming and going. */
    public boolean isOverloadedWith(CpuAndMemory coming, CpuAndMemory leaving) {
        CpuAndMemory use = forecast.measured().plus(coming).minus(leaving);
        return snapshot.overloadedAt(
                100 * NodeForecast.share(use.cores(), forecast.size().cores()),
                100 * NodeForecast.share(use.bytes(), forecast.size().bytes()));
    }

    public boolean uses(HostPort port) {
        return pods.stream()
                .flatMap(podInfo -> podInfo.pod().resources().hostPorts().stream())
                .anyMatch(port::clashesWith);
    }

    public long otherFree(String resource) {
        return node().otherAllocatable().getOrDefault(resource, 0L)
                - forecast.otherRequested().getOrDefault(resource, 0L);
    }
}
