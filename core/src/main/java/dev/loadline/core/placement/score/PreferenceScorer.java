package dev.loadline.core.placement.score;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.constraint.NodePreference;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.InterPodAffinity;
import dev.loadline.core.placement.filter.PodTopologySpread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the nodes that best serve what the pod prefers, and what other pods prefer of it. A hint outweighs those wishes
 * in the scheduler, so they are settled here first, with the scheduler's own weights.
 */
public final class PreferenceScorer {
    private static final String CAUSE = "worse than others by its own or other pods' preferences";
    private static final double TAINT_WEIGHT = 3;
    private static final double AFFINITY_WEIGHT = 2;
    static final double SPREAD_WEIGHT = 2;

    private PreferenceScorer() {}

    @SuppressWarnings("ArrayRecordComponent") // There are thousands of scores, and it is never compared.
    private record Weighted(double weight, double[] scores) {}

    public static void keepBest(
            FeasibleNodes list, PodView pod, List<NodeInfo> all, List<Placed> related, Listers listers) {
        PodConstraints constraints = pod.constraints();
        var podAffinity = new InterPodAffinity(pod, related, listers);
        var spread = new PodTopologySpread(pod, all, related);
        List<Weighted> parts = parts(
                list,
                constraints.preferredNodes().isEmpty()
                        ? null
                        : node -> preferredWeight(constraints.preferredNodes(), node.node()),
                podAffinity,
                spread);
        // A pod's own wishes come before the spread of its replicas. Those of others are set against it, as the
        // scheduler does.
        if (podAffinity.isWeighedByOthers()) {
            parts.add(new Weighted(
                    SPREAD_WEIGHT,
                    DefaultScheduler.defaultSpread(
                            list.nodes(), pod, ReplicaSpread.otherReplicas(pod, related, listers))));
        }
        Predicate<NodeInfo> untainted = node -> softTaints(constraints, node) == 0;
        Function<NodeInfo, String> detail = node -> whyWorse(constraints, node.node());
        // Most pods prefer only to avoid taints, and that needs no score for each of thousands of nodes.
        if (parts.isEmpty() && list.anyMatch(untainted)) {
            list.filter(CAUSE, untainted, detail);
        } else {
            list.keepHighest(CAUSE, totals(list, constraints, parts), detail);
        }
    }

    /** For each node, the scheduler's score by taints, node terms with a hint's among them, pod affinity and the pod's own spread. */
    static double[] scores(
            FeasibleNodes list,
            PodView pod,
            ToDoubleFunction<NodeInfo> hintWeight,
            InterPodAffinity podAffinity,
            PodTopologySpread spread) {
        return totals(
                list,
                pod.constraints(),
                parts(
                        list,
                        node -> hintWeight.applyAsDouble(node)
                                + preferredWeight(pod.constraints().preferredNodes(), node.node()),
                        podAffinity,
                        spread));
    }

    private static List<Weighted> parts(
            FeasibleNodes list,
            @Nullable ToDoubleFunction<NodeInfo> nodeTerms,
            InterPodAffinity podAffinity,
            PodTopologySpread spread) {
        var parts = new ArrayList<Weighted>();
        if (nodeTerms != null) {
            parts.add(new Weighted(AFFINITY_WEIGHT, list.scores(nodeTerms)));
        }
        podAffinity.score().map(list::scores).ifPresent(scores -> {
            double lowest = Arrays.stream(scores).min().orElse(0);
            Arrays.setAll(scores, i -> scores[i] - lowest);
            parts.add(new Weighted(AFFINITY_WEIGHT, scores));
        });
        spread.score(list).ifPresent(scores -> parts.add(new Weighted(SPREAD_WEIGHT, scores)));
        return parts;
    }

    private static double[] totals(FeasibleNodes list, PodConstraints constraints, List<Weighted> parts) {
        double[] totals = new double[list.nodes().size()];
        parts.forEach(part -> addShareOfHighest(totals, part.weight(), part.scores()));
        addShareOfHighest(totals, -TAINT_WEIGHT, list.scores(node -> softTaints(constraints, node)));
        return totals;
    }

    private static int softTaints(PodConstraints constraints, NodeInfo node) {
        return node.tainted() ? constraints.untoleratedSoftTaints(node.node()).size() : 0;
    }

    private static String whyWorse(PodConstraints constraints, NodeView node) {
        return constraints.untoleratedSoftTaints(node).stream()
                .findFirst()
                .map(taint -> "has the taint %s, so the pod prefers other nodes".formatted(taint.key()))
                .orElse(CAUSE);
    }

    private static void addShareOfHighest(double[] totals, double weight, double[] scores) {
        double highest = FeasibleNodes.highest(scores);
        for (int i = 0; highest > 0 && i < scores.length; i++) {
            totals[i] += weight * scores[i] / highest;
        }
    }

    private static int preferredWeight(List<NodePreference> terms, NodeView node) {
        int total = 0;
        for (NodePreference preference : terms) {
            total += preference.term().matches(node) ? preference.weight() : 0;
        }
        return total;
    }
}
