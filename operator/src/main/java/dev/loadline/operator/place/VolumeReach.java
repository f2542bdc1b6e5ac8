package dev.loadline.operator.place;

import dev.loadline.operator.model.ClaimView;
import dev.loadline.operator.model.NodeTerm;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.PodVolume;
import dev.loadline.operator.model.StorageClassView;
import java.util.Optional;
import java.util.function.Predicate;

/** Rules out the nodes from which a pod's volumes cannot be reached. */
final class VolumeReach {
    private static final String CAUSE = "out of reach of its volumes";

    private VolumeReach() {}

    /** Returns what cannot be judged, if there is such a volume. */
    static Optional<String> apply(Shortlist list, PodView pod, Catalog catalog) {
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Claimed claimed) {
                var reach = catalog.claim(pod.namespace(), claimed.claimName()).flatMap(claim -> reach(claim, catalog));
                if (reach.isEmpty()) {
                    return Optional.of("where the volume of claim %s will be".formatted(claimed.claimName()));
                }
                list.require(
                        CAUSE,
                        node -> reach.get().test(node.node()),
                        node -> "cannot reach the volume of claim " + claimed.claimName());
            } else if (volume instanceof PodVolume.Ephemeral ephemeral) {
                String className = ephemeral.storageClass();
                var reach = (className == null ? catalog.defaultClass() : catalog.storageClass(className))
                        .flatMap(VolumeReach::reach);
                if (reach.isEmpty()) {
                    return Optional.of("where its ephemeral volume will be");
                }
                list.require(CAUSE, node -> reach.get().test(node.node()));
            }
        }
        return Optional.empty();
    }

    private static Optional<Predicate<NodeView>> reach(ClaimView claim, Catalog catalog) {
        if (claim.volumeName() != null) {
            return catalog.volume(claim.volumeName()).map(volume -> volume::reaches);
        }
        if (claim.selectedNode() != null) {
            return Optional.of(node -> node.name().equals(claim.selectedNode()));
        }
        return Optional.ofNullable(claim.storageClass())
                .flatMap(catalog::storageClass)
                .flatMap(VolumeReach::reach);
    }

    private static Optional<Predicate<NodeView>> reach(StorageClassView storageClass) {
        return storageClass.followsPod()
                ? Optional.of(node -> NodeTerm.allow(storageClass.allowedNodes(), node))
                : Optional.empty();
    }
}
