package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.util.List;
import java.util.function.Function;

/** The load that a node has now, before what is still to come from new pods. */
final class NodeLoad {
    private NodeLoad() {}

    /** Free memory is the lesser of the host's and what the kubelet lets pods take before it evicts them. */
    static CpuAndMemory measured(NodeView node, Sample sample) {
        CpuAndMemory podUsage = sample.podUsage();
        double byPods =
                podUsage == null ? 0 : reservedBytes(node, (double) sample.memoryTotalBytes()) + podUsage.bytes();
        return new CpuAndMemory(sample.usedCores(), Math.max((double) sample.memoryUsedBytes(), byPods));
    }

    /**
     * For a node without fresh stats: what its warm pods are expected to use, and at least its last sample with the
     * pods that started since.
     */
    static CpuAndMemory estimated(NodeSnapshot snapshot, List<PodInfo> warm, Function<PodView, CpuAndMemory> expected) {
        NodeView node = snapshot.node();
        Sample last = snapshot.lastSample();
        var byPods = new CpuAndMemory(0, reservedBytes(node, node.capacity().bytes()));
        CpuAndMemory bySample = last == null ? CpuAndMemory.NONE : measured(node, last);
        for (PodInfo podInfo : warm) {
            CpuAndMemory use = expected.apply(podInfo.pod());
            byPods = byPods.plus(use);
            bySample = podInfo.since().isAfter(snapshot.sampleSeenAt()) ? bySample.plus(use) : bySample;
        }
        return byPods.atLeast(bySample);
    }

    private static double reservedBytes(NodeView node, double totalBytes) {
        double allocatable = node.allocatable().bytes();
        return allocatable > 0 ? Math.max(0, totalBytes - allocatable) : 0;
    }
}
