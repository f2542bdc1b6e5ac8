package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The load on each node of the pods that a rollout is about to remove: those of the new pod's Deployment and an earlier revision. */
public record LeavingPods(Map<String, CpuAndMemory> byNode) {
    /** A revision is earlier if its pod is older than all of the new pod's own. That holds for a rollback too. */
    public static LeavingPods before(PodView pod, List<Placed> ofWorkload) {
        var byNode = new HashMap<String, CpuAndMemory>();
        if (pod.workloadOrName().startsWith("Deployment/")) {
            ControllerId own = ControllerId.of(pod);
            Instant ownSince = ofWorkload.stream()
                    .filter(other -> other.bound() && own.owns(other.pod()))
                    .map(other -> other.pod().createdAt())
                    .min(Comparator.naturalOrder())
                    .orElse(Instant.MAX);
            for (Placed other : ofWorkload) {
                NodeInfo node = other.node();
                if (node != null
                        && node.sample() != null
                        && other.bound()
                        && !own.owns(other.pod())
                        && !other.pod().createdAt().isAfter(ownSince)) {
                    byNode.merge(node.name(), node.forecast().loadOf(other.info()), CpuAndMemory::plus);
                }
            }
        }
        return new LeavingPods(byNode);
    }

    public CpuAndMemory on(NodeInfo node) {
        return byNode.isEmpty() ? CpuAndMemory.NONE : byNode.getOrDefault(node.name(), CpuAndMemory.NONE);
    }
}
