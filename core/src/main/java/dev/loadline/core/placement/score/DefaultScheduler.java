package dev.loadline.core.placement.score;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.InterPodAffinity;
import dev.loadline.core.placement.filter.PodTopologySpread;
import dev.loadline.core.placement.filter.TopologyCounts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Foresees where the stock scheduler, with its default weights, would bind a pod that has a hint's terms. */
public final class DefaultScheduler {
    /** The skews of the spread that it gives replicas which bring none of their own. */
    private static final int NODE_SKEW = 3;

    private static final int ZONE_SKEW = 5;

    private DefaultScheduler() {}

    /** {@code feasible} holds the nodes that the pod can run on, and is not empty. {@code hintWeight} sums the terms that name a node, and a tie goes to {@code hinted}. */
    public static NodeInfo choose(
            FeasibleNodes feasible,
            PodView pod,
            ToDoubleFunction<NodeInfo> hintWeight,
            String hinted,
            List<NodeInfo> all,
            List<Placed> related,
            Listers listers) {
        List<NodeInfo> nodes = feasible.nodes();
        double[] scores = scores(feasible, pod, hintWeight, all, related, listers);
        int best = 0;
        for (int i = 0; i < scores.length; i++) {
            best = scores[i] > scores[best]
                            || (scores[i] == scores[best] && nodes.get(i).name().equals(hinted))
                    ? i
                    : best;
        }
        return nodes.get(best);
    }

    /** One for each of the feasible nodes, in order. */
    public static double[] scores(
            FeasibleNodes feasible,
            PodView pod,
            ToDoubleFunction<NodeInfo> hintWeight,
            List<NodeInfo> all,
            List<Placed> related,
            Listers listers) {
        List<NodeInfo> nodes = feasible.nodes();
        double[] scores = PreferenceScorer.scores(
                feasible,
                pod,
                hintWeight,
                new InterPodAffinity(pod, related, listers),
                new PodTopologySpread(pod, all, related));
        double[] spread = defaultSpread(nodes, pod, ReplicaSpread.otherReplicas(pod, related, listers));
        ToDoubleFunction<NodeInfo> byImages = ImageLocality.schedulerScore(pod, all);
        Arrays.setAll(
                scores,
                i -> scores[i]
                        + PreferenceScorer.SPREAD_WEIGHT * spread[i]
                        + byRequests(nodes.get(i), pod)
                        + byImages.applyAsDouble(nodes.get(i)));
        return scores;
    }

    static double[] defaultSpread(List<NodeInfo> nodes, PodView pod, List<Placed> replicas) {
        double[] crowding = new double[nodes.size()];
        if (!pod.constraints().spread().isEmpty()) {
            return crowding;
        }
        Map<String, Integer> byNode = Placed.countByNode(replicas.stream());
        var byZone = new TopologyCounts(NodeInfo.ZONE);
        replicas.forEach(other -> byZone.add(other.node()));
        double nodeWeight = Math.log(nodes.size() + 2.0);
        double zoneWeight = Math.log(byZone.among(nodes, node -> true).size() + 2.0);
        Arrays.setAll(
                crowding,
                i -> Math.rint(byNode.getOrDefault(nodes.get(i).name(), 0) * nodeWeight
                        + NODE_SKEW
                        - 1
                        + (nodes.get(i).zone() == null
                                ? 0
                                : byZone.podsBeside(nodes.get(i)) * zoneWeight + ZONE_SKEW - 1)));
        return PodTopologySpread.invert(crowding);
    }

    /** The scores for being little requested, and evenly so. Each is from 0 to 1. */
    private static double byRequests(NodeInfo node, PodView pod) {
        CpuAndMemory requested =
                node.forecast().scoredRequests().plus(pod.resources().scoredRequests());
        double cpu = Math.min(
                1,
                NodeForecast.share(requested.cores(), node.node().allocatable().cores()));
        double memory = Math.min(
                1,
                NodeForecast.share(requested.bytes(), node.node().allocatable().bytes()));
        return 1 - (cpu + memory) / 2 + 1 - Math.abs(cpu - memory) / 2;
    }
}
