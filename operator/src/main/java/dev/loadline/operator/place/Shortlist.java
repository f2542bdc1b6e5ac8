package dev.loadline.operator.place;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The nodes still in the running for one pod, and why each of the others is out. */
final class Shortlist {
    private static final double SCORE_TOLERANCE = 1e-9;

    private final Map<String, Integer> causes = new LinkedHashMap<>();
    private final List<Ranking.RuledOut> ruledOut = new ArrayList<>();
    private final boolean explaining;
    private List<NodeAccount> nodes;

    /** @param explaining whether to word a reason for every node, which is too slow for admission */
    Shortlist(List<NodeAccount> nodes, boolean explaining) {
        this.nodes = nodes;
        this.explaining = explaining;
    }

    List<NodeAccount> nodes() {
        return nodes;
    }

    /** How many nodes each cause ruled out. */
    Map<String, Integer> causes() {
        return causes;
    }

    List<Ranking.RuledOut> ruledOut() {
        return ruledOut;
    }

    void require(String cause, Predicate<NodeAccount> rule) {
        require(cause, rule, node -> cause);
    }

    void require(String cause, Predicate<NodeAccount> rule, Function<NodeAccount, String> detail) {
        var kept = new ArrayList<NodeAccount>(nodes.size());
        for (NodeAccount node : nodes) {
            if (rule.test(node)) {
                kept.add(node);
            } else if (explaining) {
                ruledOut.add(new Ranking.RuledOut(node.name(), detail.apply(node)));
            }
        }
        if (kept.size() < nodes.size()) {
            causes.merge(cause, nodes.size() - kept.size(), Integer::sum);
            nodes = kept;
        }
    }

    /** Applies the rule unless no node meets it. */
    void prefer(String cause, Predicate<NodeAccount> rule) {
        if (nodes.stream().anyMatch(rule)) {
            require(cause, rule);
        }
    }

    void keepHighest(String cause, ToDoubleFunction<NodeAccount> score) {
        double highest = nodes.stream().mapToDouble(score).max().orElse(0);
        require(cause, node -> score.applyAsDouble(node) >= highest - SCORE_TOLERANCE);
    }
}
