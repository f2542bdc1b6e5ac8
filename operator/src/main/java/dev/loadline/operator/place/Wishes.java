package dev.loadline.operator.place;

import dev.loadline.operator.model.NodePreference;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PodConstraints;
import dev.loadline.operator.model.PodView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Keeps the nodes that best serve what the pod itself prefers. A hint outweighs those wishes in the scheduler, so they
 * are settled here first, with the scheduler's own weights.
 */
final class Wishes {
    private static final double TAINT_WEIGHT = 3;
    private static final double AFFINITY_WEIGHT = 2;
    private static final double SPREAD_WEIGHT = 2;

    private final List<NodeAccount> nodes;
    private final Map<NodeAccount, Double> totals = new HashMap<>();

    private Wishes(List<NodeAccount> nodes) {
        this.nodes = nodes;
    }

    static void apply(Shortlist list, PodView pod, Neighbours neighbours, Spread spread) {
        PodConstraints constraints = pod.constraints();
        var wishes = new Wishes(list.nodes());
        wishes.addShareOfHighest(-TAINT_WEIGHT, node -> constraints.untolerated(node.node(), "PreferNoSchedule"));
        wishes.addShareOfHighest(AFFINITY_WEIGHT, node -> preferredWeight(constraints, node.node()));
        neighbours.preference().ifPresent(score -> {
            double lowest = list.nodes().stream().mapToDouble(score).min().orElse(0);
            wishes.addShareOfHighest(AFFINITY_WEIGHT, node -> score.applyAsDouble(node) - lowest);
        });
        spread.preference(list.nodes()).ifPresent(score -> wishes.addShareOfHighest(SPREAD_WEIGHT, score));
        if (!wishes.totals.isEmpty()) {
            list.keepHighest(
                    "worse than others by the pod's own preferences, spread or tolerations",
                    node -> wishes.totals.getOrDefault(node, 0.0));
        }
    }

    private void addShareOfHighest(double weight, ToDoubleFunction<NodeAccount> score) {
        double[] scores = nodes.stream().mapToDouble(score).toArray();
        double highest = Arrays.stream(scores).max().orElse(0);
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > 0) {
                totals.merge(nodes.get(i), weight * scores[i] / highest, Double::sum);
            }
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
