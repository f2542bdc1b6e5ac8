package dev.loadline.core.placement.filter;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot;
import java.util.List;
import java.util.Optional;

/** All that the scheduler checks before it scores a node. */
public final class SchedulerFilters {
    private SchedulerFilters() {}

    /** Leaves the nodes that the pod can run on, or returns the constraint that makes this unknowable. */
    public static Optional<String> keepUsable(
            FeasibleNodes list, PodView pod, List<NodeInfo> all, List<Snapshot.Placed> related, Listers listers) {
        String unjudgeable = Unjudgeable.in(pod, listers);
        if (unjudgeable != null) {
            return Optional.of(unjudgeable);
        }
        NodeFit.filter(list, pod);
        new InterPodAffinity(pod, related, listers).filter(list);
        new PodTopologySpread(pod, all, related).filter(list);
        return VolumeBinding.filter(list, pod, listers);
    }
}
