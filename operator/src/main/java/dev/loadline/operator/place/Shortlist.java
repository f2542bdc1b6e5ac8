package dev.loadline.operator.place;

import java.util.ArrayList;
import java.util.Arrays;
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
    private final List<Rule> waiting = new ArrayList<>();
    private final boolean explaining;
    private List<NodeAccount> nodes;

    /** @param explaining whether to word a reason for every node, which is too slow for admission */
    Shortlist(List<NodeAccount> nodes, boolean explaining) {
        this.nodes = nodes;
        this.explaining = explaining;
    }

    /** Applies the waiting rules node by node: with thousands, a pass costs mostly the fetching of each from memory. */
    List<NodeAccount> nodes() {
        if (!waiting.isEmpty()) {
            int[] failures = new int[waiting.size()];
            var kept = new ArrayList<NodeAccount>(nodes.size());
            for (NodeAccount node : nodes) {
                int failed = firstFailed(node);
                if (failed < 0) {
                    kept.add(node);
                    continue;
                }
                failures[failed]++;
                if (explaining) {
                    ruledOut.add(new Ranking.RuledOut(
                            node.name(), waiting.get(failed).detail().apply(node)));
                }
            }
            for (int i = 0; i < failures.length; i++) {
                if (failures[i] > 0) {
                    causes.merge(waiting.get(i).cause(), failures[i], Integer::sum);
                }
            }
            nodes = kept;
            waiting.clear();
        }
        return nodes;
    }

    /** How many nodes each cause has ruled out of {@link #nodes}. */
    Map<String, Integer> causes() {
        return causes;
    }

    List<Ranking.RuledOut> ruledOut() {
        nodes();
        return ruledOut;
    }

    void require(String cause, Predicate<NodeAccount> rule) {
        require(cause, rule, node -> cause);
    }

    void require(String cause, Predicate<NodeAccount> rule, Function<NodeAccount, String> detail) {
        waiting.add(new Rule(cause, rule, detail));
    }

    /** Applies the rule unless no node meets it. */
    void prefer(String cause, Predicate<NodeAccount> rule) {
        if (nodes().stream().anyMatch(rule)) {
            require(cause, rule);
        }
    }

    /** The scores are those of {@link #nodes}, in order. */
    void keepHighest(String cause, double[] scores, Function<NodeAccount, String> detail) {
        double highest = Arrays.stream(scores).max().orElse(0);
        // No other rule is waiting, so this one is asked about every node, in order.
        var inOrder = Arrays.stream(scores).iterator();
        require(cause, node -> inOrder.nextDouble() >= highest - SCORE_TOLERANCE, detail);
    }

    /** One for each of {@link #nodes}, in order. */
    double[] scores(ToDoubleFunction<NodeAccount> score) {
        List<NodeAccount> left = nodes();
        double[] scores = new double[left.size()];
        for (int i = 0; i < scores.length; i++) {
            scores[i] = score.applyAsDouble(left.get(i));
        }
        return scores;
    }

    private int firstFailed(NodeAccount node) {
        for (int i = 0; i < waiting.size(); i++) {
            if (!waiting.get(i).allows().test(node)) {
                return i;
            }
        }
        return -1;
    }

    private record Rule(String cause, Predicate<NodeAccount> allows, Function<NodeAccount, String> detail) {}
}
