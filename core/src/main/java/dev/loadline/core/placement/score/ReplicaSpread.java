package dev.loadline.core.placement.score;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.constraint.SpreadRule;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.TopologyCounts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Keeps the pods that the scheduler spreads by default apart where there is room: the first three on three nodes and
 * zones, then at most a third on one node and half in one zone.
 */
public final class ReplicaSpread {

    private ReplicaSpread() {}

    /**
     * Where the pod's replicas would be closer together than is promised, and than they are now, if it went from one node to
     * the other. Its own hard constraints count too: the scheduler judges those while the pod is still there.
     */
    public static Optional<String> crowding(
            PodView pod, List<Placed> related, Listers listers, NodeInfo from, NodeInfo to) {
        List<Placed> others = otherReplicas(pod, related, listers).stream()
                .filter(other -> !other.pod().uid().equals(pod.uid()))
                .toList();
        int replicas = others.size() + 1;
        Map<String, Integer> byNode = Placed.countByNode(others.stream());
        int onTarget = byNode.getOrDefault(to.name(), 0);
        if (onTarget >= nodeShare(replicas) && onTarget > byNode.getOrDefault(from.name(), 0)) {
            return Optional.of("that would leave %d of its %d replicas on one node".formatted(onTarget + 1, replicas));
        }
        var limits = new LinkedHashMap<String, IntUnaryOperator>(Map.of(NodeInfo.ZONE, left -> zoneShare(replicas)));
        pod.constraints().spread().stream()
                .filter(SpreadRule::required)
                .forEach(rule -> limits.put(rule.topologyKey(), left -> left + rule.maxSkew()));
        for (var limit : limits.entrySet()) {
            var domains = new TopologyCounts(limit.getKey());
            others.forEach(other -> domains.add(other.node()));
            int beside = domains.podsBeside(to);
            if (beside > domains.podsBeside(from) && beside >= limit.getValue().applyAsInt(domains.podsBeside(from))) {
                return Optional.of("that would leave %d of its %d replicas in one %s"
                        .formatted(beside + 1, replicas, limit.getKey()));
            }
        }
        return Optional.empty();
    }

    /** Whether so many replicas are on their way with no terms that any node may get its share. The scheduler will see where they land. */
    public static boolean isUnforeseeable(PodView pod, List<Placed> related, Listers listers) {
        List<Placed> others = otherReplicas(pod, related, listers);
        return others.stream().filter(Placed::unsteered).count() >= nodeShare(others.size() + 1);
    }

    public static void keepApart(
            FeasibleNodes list, PodView pod, List<Placed> related, Listers listers, Predicate<NodeInfo> hasRoom) {
        List<Placed> others = otherReplicas(pod, related, listers);
        Map<String, Integer> byNode = Placed.countByNode(others.stream());
        var byZone = new TopologyCounts(NodeInfo.ZONE);
        others.forEach(other -> byZone.add(other.node()));
        int replicas = others.size() + 1;
        int nodeShare = nodeShare(replicas);
        int zoneShare = zoneShare(replicas);
        // Mostly no node or zone has its share yet, and then no node need be asked.
        if (byNode.values().stream().anyMatch(pods -> pods >= nodeShare)) {
            keepUnder(
                    list,
                    "has its share of the replicas",
                    nodeShare,
                    node -> byNode.getOrDefault(node.name(), 0),
                    hasRoom);
        }
        if (byZone.mostInOneDomain() >= zoneShare) {
            keepUnder(list, "in a zone that has its share of the replicas", zoneShare, byZone::podsBeside, hasRoom);
        }
    }

    /**
     * Those of the pod's controller, if the scheduler knows its kind, or else those behind the same Services. The pods
     * that a rollout is replacing have another controller, and are about to go, like one that a move has detached.
     */
    static List<Placed> otherReplicas(PodView pod, List<Placed> related, Listers listers) {
        boolean replicated = pod.origin().replicated();
        Selector selector =
                replicated ? Selector.ALL : listers.serviceSelectorOf(pod).orElse(Selector.NONE);
        return related.stream()
                .filter(other -> other.isSelected(pod.namespace(), selector)
                        && !other.pod().detached())
                .filter(other -> !replicated || ControllerId.of(pod).owns(other.pod()))
                .toList();
    }

    private static void keepUnder(
            FeasibleNodes list,
            String cause,
            int share,
            ToIntFunction<NodeInfo> replicas,
            Predicate<NodeInfo> hasRoom) {
        Predicate<NodeInfo> apart = underShare(list, share, replicas);
        if (!list.anyMatch(apart.and(hasRoom))) {
            list.prefer("overloaded once this pod is there", hasRoom);
            apart = underShare(list, share, replicas);
        }
        list.filter(cause, apart);
    }

    /** Where every node is at its share, those with the fewest. */
    private static Predicate<NodeInfo> underShare(FeasibleNodes list, int share, ToIntFunction<NodeInfo> replicas) {
        Predicate<NodeInfo> under = node -> replicas.applyAsInt(node) < share;
        if (list.anyMatch(under)) {
            return under;
        }
        double fewest = -FeasibleNodes.highest(list.scores(node -> -replicas.applyAsInt(node)));
        return node -> replicas.applyAsInt(node) <= fewest;
    }

    private static int nodeShare(int replicas) {
        return Math.max(1, replicas / 3);
    }

    private static int zoneShare(int replicas) {
        return Math.max(1, replicas / 2);
    }
}
