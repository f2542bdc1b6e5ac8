package dev.loadline.core.disruption.move;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.scaledown.DeletionCosts;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Puts detached pods back. That costs no Ready pod whoever does it and whenever, so it needs no lock and no leader. */
public final class DetachedPods {
    private static final Duration EVICTION_SHOWS_WITHIN = Duration.ofSeconds(30);

    private final Collection<PodView> marked;
    private final ClusterState cluster;
    private final MoveApi api;
    private final MoveListener listener;

    public DetachedPods(ClusterState cluster, MoveApi api, MoveListener listener) {
        this.cluster = cluster;
        this.api = api;
        this.listener = listener;
        marked = cluster.pods()
                .podsWhere(pod -> !pod.deleting()
                        && (pod.disruption().detachedFrom() != null
                                || DeletionCosts.UNDONE.equals(pod.deletionCost())));
    }

    /** Those that have the annotation, which one that got its label back by hand still has. */
    public List<PodView> all() {
        return marked.stream()
                .filter(pod -> pod.disruption().detachedFrom() != null)
                .toList();
    }

    /** Those that no move accounts for. The watch may take a moment to show the eviction that has ended one. */
    public List<PodView> strays() {
        PastMoves past = PastMoves.of(cluster.evictions().get());
        Instant lately = cluster.clock().instant().minus(EVICTION_SHOWS_WITHIN);
        return all().stream()
                .filter(pod -> !pod.detached()
                        || past.ofWorkload(pod)
                                .filter(record -> record.pod().equals(pod.name()))
                                .noneMatch(record -> record.isOpenMove()
                                        || (Objects.requireNonNull(record.move())
                                                        .outcome()
                                                        .moved()
                                                && record.endedAt().isAfter(lately))))
                .toList();
    }

    /** Whether the ReplicaSet of a pod that was put back has yet to adopt it, or to drop its replacement. */
    public boolean isReturning(PodView pod) {
        return cluster.pods()
                        .pod(pod.namespace(), pod.name())
                        .filter(now -> now.detached() || now.controllerKind() == null)
                        .isPresent()
                || markedToGo().stream().anyMatch(ControllerId.of(pod)::owns);
    }

    /** Those that were to be dropped and are still there. */
    List<PodView> markedToGo() {
        return marked.stream()
                .filter(pod -> DeletionCosts.UNDONE.equals(pod.deletionCost()))
                .toList();
    }

    public void putBack(PodView pod, String why) {
        replacementToDrop(pod, cluster.pods().inNamespace(pod.namespace()))
                .ifPresent(next -> api.setDeletionCost(next, DeletionCosts.UNDONE));
        if (api.putBack(pod).result() == Result.DONE && pod.detached()) {
            listener.putBack(pod, why);
        }
    }

    /**
     * The ReplicaSet drops an unready pod by itself, but of Ready ones it would keep the replacement as likely as not.
     * So the newest pod that the webhook kept off the node is marked to go first.
     */
    private static Optional<PodView> replacementToDrop(PodView pod, List<PodView> others) {
        return others.stream()
                .filter(next -> pod.detached()
                        && next.active()
                        && ControllerId.of(pod).owns(next)
                        && next.createdAt().isAfter(pod.createdAt()))
                .filter(next -> Objects.equals(pod.nodeName(), next.disruption().movedFrom()))
                .filter(next -> next.deletionCost() == null || DeletionCosts.carriesOurs(next))
                .max(Comparator.comparing(PodView::createdAt));
    }
}
