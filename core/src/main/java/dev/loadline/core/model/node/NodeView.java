package dev.loadline.core.model.node;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.stats.Sample;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline needs of a Node.
 *
 * @param largeImageBytes the size of each image that it holds and that is slow to pull, by every normalized name
 * @param deviceDrivers those that offer devices of this node through dynamic resource allocation
 */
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
        boolean hasSwap,
        int maxPods,
        Map<String, Long> otherAllocatable,
        Map<String, Long> largeImageBytes,
        List<String> deviceDrivers) {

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

    /** Whether the taint tells of a node's state, and not of what it is for. */
    public static boolean isPassing(NodeTaint taint) {
        return taint.key().startsWith("node.kubernetes.io/")
                || DRAIN_TAINTS.contains(taint.key())
                || Keys.isOurTaint(taint.key());
    }

    /** The devices and the like that it offers, such as {@code nvidia.com/gpu}, or {@code devices of gpu.nvidia.com}. */
    public List<String> extendedResources() {
        return List.copyOf(Stream.concat(
                        otherAllocatable.entrySet().stream()
                                .filter(resource -> resource.getValue() > 0
                                        && resource.getKey().contains("/"))
                                .map(Map.Entry::getKey),
                        deviceDrivers.stream().map(driver -> ("devices of " + driver).intern()))
                .toList());
    }

    /**
     * A kubelet refuses to change the memory request of a container that may swap, and with it every other change to that pod.
     * A Node says only whether it has swap, and not whether pods may use it.
     */
    public boolean resizes(ResourceName resource) {
        return resource != ResourceName.MEMORY || !hasSwap;
    }

    public NodeView withDeviceDrivers(List<String> drivers) {
        return new NodeView(
                name,
                uid,
                resourceVersion,
                labels,
                taints,
                ready,
                cordoned,
                ignored,
                allocatable,
                capacity,
                hasSwap,
                maxPods,
                otherAllocatable,
                largeImageBytes,
                drivers);
    }

    /** How much of its allocatable memory its pods use by that sample; null if either is not known. */
    public @Nullable Integer allocatableUsedPercent(Sample sample) {
        CpuAndMemory used = sample.podUsage();
        return used == null ? null : AllocatableMemory.percentUsed(used.bytes(), allocatable.bytes());
    }

    /** Whether its pods use at least that share of its allocatable memory. */
    public boolean podsUse(double allocatablePercent, Sample sample) {
        Integer used = allocatableUsedPercent(sample);
        return used != null && used >= allocatablePercent;
    }

    public boolean hasOurTaint() {
        return !taints.isEmpty() && taints.stream().anyMatch(taint -> Keys.isOurTaint(taint.key()));
    }
}
