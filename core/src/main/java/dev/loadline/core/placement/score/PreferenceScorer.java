package dev.loadline.core.placement.score;

import dev.loadline.core.model.constraint.NodePreference;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.InterPodAffinity;
import dev.loadline.core.placement.filter.PodTopologySpread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Keeps the nodes that best serve what the pod itself prefers. A hint outweighs those wishes in the scheduler, so they
 * are settled here first, with the scheduler's own weights.
 */
public final class PreferenceScorer {
    private static final String CAUSE = "worse than others by the pod's own preferences or spread";
    private static final double TAINT_WEIGHT = 3;
    private static final double AFFINITY_WEIGHT = 2;
    private static final double SPREAD_WEIGHT = 2;

    private PreferenceScorer() {}

    @SuppressWarnings("ArrayRecordComponent") // There are thousands of scores, and it is never compared.
    private record Weighted(double weight, double[] scores) {}

    public static void keepBest(
            FeasibleNodes list, PodView pod, InterPodAffinity podAffinity, PodTopologySpread spread) {
        PodConstraints constraints = pod.constraints();
        var parts = new ArrayList<Weighted>();
        if (!constraints.preferredNodes().isEmpty()) {
            parts.add(new Weighted(AFFINITY_WEIGHT, list.scores(node -> preferredWeight(constraints, node.node()))));
        }
        podAffinity.score().map(list::scores).ifPresent(scores -> {
            double lowest = Arrays.stream(scores).min().orElse(0);
            Arrays.setAll(scores, i -> scores[i] - lowest);
            parts.add(new Weighted(AFFINITY_WEIGHT, scores));
        });
        spread.score(list).ifPresent(scores -> parts.add(new Weighted(SPREAD_WEIGHT, scores)));

        ToDoubleFunction<NodeInfo> taints = node ->
                node.tainted() ? constraints.untoleratedSoftTaints(node.node()).size() : 0;
        Predicate<NodeInfo> untainted = node -> taints.applyAsDouble(node) == 0;
        Function<NodeInfo, String> detail = node -> whyWorse(constraints, node.node());
        // Most pods prefer only to avoid taints, and that needs no score for each of thousands of nodes.
        if (parts.isEmpty() && list.anyMatch(untainted)) {
            list.filter(CAUSE, untainted, detail);
            return;
        }
        if (list.anyMatch(untainted.negate())) {
            parts.add(new Weighted(-TAINT_WEIGHT, list.scores(taints)));
        }
        double[] totals = new double[list.nodes().size()];
        parts.forEach(part -> addShareOfHighest(totals, part.weight(), part.scores()));
        list.keepHighest(CAUSE, totals, detail);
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

    private static int preferredWeight(PodConstraints constraints, NodeView node) {
        int total = 0;
        for (NodePreference preference : constraints.preferredNodes()) {
            total += preference.term().matches(node) ? preference.weight() : 0;
        }
        return total;
    }
}
