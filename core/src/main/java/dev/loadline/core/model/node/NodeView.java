package dev.loadline.core.model.node;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What Loadline needs of a Node. */
public record NodeView(
        String name,
        String uid,
        String resourceVersion,
        Map<String, String> labels,
        List<NodeTaint> taints,
        boolean ready,
        boolean cordoned,
        boolean ignored,
        CpuAndMemory allocatable,
        CpuAndMemory capacity,
        int maxPods,
        Map<String, Long> otherAllocatable) {

    private static final Set<String> DRAIN_TAINTS = Set.of(
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler",
            "karpenter.sh/disrupted",
            "karpenter.sh/disruption");

    public boolean schedulable() {
        return ready && !cordoned;
    }

    /** Cordoned, or marked by an autoscaler for removal. */
    public boolean draining() {
        return cordoned || taints.stream().anyMatch(taint -> DRAIN_TAINTS.contains(taint.key()));
    }

    /** The devices and the like that it offers, such as {@code nvidia.com/gpu}. */
    public List<String> extendedResources() {
        return List.copyOf(otherAllocatable.entrySet().stream()
                .filter(resource -> resource.getValue() > 0 && resource.getKey().contains("/"))
                .map(Map.Entry::getKey)
                .toList());
    }

    public boolean hasOurTaint() {
        return !taints.isEmpty() && taints.stream().anyMatch(taint -> Keys.isOurTaint(taint.key()));
    }
}
