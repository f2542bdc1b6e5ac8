package dev.loadline.core.model.node;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import java.util.List;
import java.util.Map;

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

    public boolean schedulable() {
        return ready && !cordoned;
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
