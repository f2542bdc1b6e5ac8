package dev.loadline.core.placement.filter;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodVolume;
import dev.loadline.core.model.storage.ClaimView;
import dev.loadline.core.model.storage.StorageClassView;
import java.util.Optional;
import java.util.function.Predicate;

/** Rules out the nodes from which a pod's volumes cannot be reached. */
public final class VolumeBinding {
    private static final String CAUSE = "out of reach of its volumes";

    private VolumeBinding() {}

    /** Returns what cannot be judged, if there is such a volume. */
    public static Optional<String> filter(FeasibleNodes list, PodView pod, Listers listers) {
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Claimed claimed) {
                var reach = listers.claims
                        .get(pod.namespace(), claimed.claimName())
                        .flatMap(claim -> reach(claim, listers));
                if (reach.isEmpty()) {
                    return Optional.of("where the volume of claim %s will be".formatted(claimed.claimName()));
                }
                list.filter(
                        CAUSE,
                        node -> reach.get().test(node.node()),
                        node -> "cannot reach the volume of claim " + claimed.claimName());
            } else if (volume instanceof PodVolume.Ephemeral ephemeral) {
                String className = ephemeral.storageClass();
                var reach = (className == null ? listers.defaultClass() : listers.classes.get("", className))
                        .flatMap(storageClass -> reach(storageClass, listers));
                if (reach.isEmpty()) {
                    return Optional.of("where its ephemeral volume will be");
                }
                list.filter(CAUSE, node -> reach.get().test(node.node()));
            }
        }
        return Optional.empty();
    }

    private static Optional<Predicate<NodeView>> reach(ClaimView claim, Listers listers) {
        if (claim.volumeName() != null) {
            return listers.volumes.get("", claim.volumeName()).map(volume -> volume::reaches);
        }
        if (claim.selectedNode() != null) {
            return Optional.of(node -> node.name().equals(claim.selectedNode()));
        }
        return Optional.ofNullable(claim.storageClass())
                .flatMap(name -> listers.classes.get("", name))
                .flatMap(storageClass -> reach(storageClass, listers));
    }

    /** Where a driver reports its room, the scheduler filters and scores nodes by that, and a hint would outweigh the score. */
    private static Optional<Predicate<NodeView>> reach(StorageClassView storageClass, Listers listers) {
        return storageClass.followsPod()
                        && !listers.tracksCapacity
                                .get("", storageClass.provisioner())
                                .orElse(false)
                ? Optional.of(node -> NodeTerm.allow(storageClass.allowedNodes(), node))
                : Optional.empty();
    }
}
