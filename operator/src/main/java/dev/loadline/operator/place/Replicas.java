package dev.loadline.operator.place;

import dev.loadline.operator.model.PodView;
import java.util.HashMap;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Keeps the replicas of a Deployment or StatefulSet apart where there is room: the first three on three nodes and
 * zones, then at most a third on one node and half in one zone.
 */
final class Replicas {

    private Replicas() {}

    static void keepApart(Shortlist list, PodView pod, Fleet fleet) {
        if (!pod.origin().replicated()) {
            return;
        }
        var byNode = new HashMap<NodeAccount, Integer>();
        var byZone = new Domains(NodeAccount.ZONE);
        int replicas = 1;
        for (Resident resident : fleet.ofWorkload(WorkloadId.orNamespace(pod))) {
            // The pods that a rollout is replacing have another controller, and are about to go.
            PodView other = resident.pod();
            if (!other.deleting()
                    && Objects.equals(
                            other.origin().controllerName(), pod.origin().controllerName())) {
                byNode.merge(resident.account(), 1, Integer::sum);
                byZone.add(resident);
                replicas++;
            }
        }
        if (replicas > 1) {
            keepUnder(list, "has its share of the replicas", replicas / 3, node -> byNode.getOrDefault(node, 0));
            keepUnder(list, "in a zone that has its share of the replicas", replicas / 2, byZone::podsBeside);
        }
    }

    /** Where every node is at its share, those with the fewest stay. */
    private static void keepUnder(Shortlist list, String cause, int share, ToIntFunction<NodeAccount> replicas) {
        Predicate<NodeAccount> hasRoom = node -> replicas.applyAsInt(node) < Math.max(1, share);
        if (list.nodes().stream().anyMatch(hasRoom)) {
            list.require(cause, hasRoom);
        } else {
            list.keepHighest(cause, list.scores(node -> -replicas.applyAsInt(node)), node -> cause);
        }
    }
}
