package dev.loadline.core.placement.filter;

import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.cache.NodeInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The nodes still in the running for one pod, and why each of the others is out. */
public final class FeasibleNodes {
    private static final double SCORE_TOLERANCE = 1e-9;

    private final Map<String, Integer> causes = new LinkedHashMap<>();
    private final List<Ranking.RuledOut> ruledOut = new ArrayList<>();
    private final List<Rule> waiting = new ArrayList<>();
    private final boolean explaining;
    private List<NodeInfo> nodes;
    private Predicate<NodeInfo> shortcut = node -> false;
    private int rulesInShortcut;

    /** Only when {@code explaining} does it keep a reason for every node, which admission has no use for. */
    public FeasibleNodes(List<NodeInfo> nodes, boolean explaining) {
        this.nodes = nodes;
        this.explaining = explaining;
    }

    /** Applies the waiting rules node by node: with thousands, a pass costs mostly the fetching of each from memory. */
    public List<NodeInfo> nodes() {
        if (!waiting.isEmpty()) {
            int[] failures = new int[waiting.size()];
            var kept = new ArrayList<NodeInfo>(nodes.size());
            boolean[] takesShortcut = takingShortcut();
            for (int i = 0; i < takesShortcut.length; i++) {
                NodeInfo node = nodes.get(i);
                int failed = firstFailed(node, takesShortcut[i]);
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
            narrowTo(kept);
        }
        return nodes;
    }

    /** How many nodes each cause has ruled out of {@link #nodes}. */
    public Map<String, Integer> causes() {
        return causes;
    }

    public List<Ranking.RuledOut> ruledOut() {
        nodes();
        return ruledOut;
    }

    public void filter(String cause, Predicate<NodeInfo> rule) {
        filter(cause, rule, node -> cause);
    }

    public void filter(String cause, Predicate<NodeInfo> rule, Function<NodeInfo, String> detail) {
        waiting.add(new Rule(cause, rule, detail));
    }

    /** Says that a node which meets the condition passes every rule so far, so those need not be asked one by one. */
    void shortcut(Predicate<NodeInfo> condition) {
        shortcut = condition;
        rulesInShortcut = waiting.size();
    }

    /** As the scheduler does in a large cluster: keeps the first so many that pass, from a node that the seed picks. */
    public void keepSample(int size, int seed) {
        if (nodes.size() > size) {
            var sample = new ArrayList<NodeInfo>(size);
            int first = Math.floorMod(seed, nodes.size());
            for (int i = 0; i < nodes.size() && sample.size() < size; i++) {
                NodeInfo node = nodes.get((first + i) % nodes.size());
                if (firstFailed(node) < 0) {
                    sample.add(node);
                }
            }
            if (!sample.isEmpty()) {
                narrowTo(sample);
            }
        }
    }

    /** Applies the rule unless no node meets it. */
    public void prefer(String cause, Predicate<NodeInfo> rule) {
        if (anyMatch(rule)) {
            filter(cause, rule);
        }
    }

    /** Whether one of {@link #nodes} meets the condition. It stops at the first, and leaves the waiting rules waiting. */
    public boolean anyMatch(Predicate<NodeInfo> condition) {
        for (NodeInfo node : nodes) {
            if (firstFailed(node) < 0 && condition.test(node)) {
                return true;
            }
        }
        return false;
    }

    /** The first of {@link #nodes}, for which the others need not be asked. */
    public Optional<NodeInfo> first() {
        return nodes.stream().filter(node -> firstFailed(node) < 0).findFirst();
    }

    /** The scores are those of {@link #nodes}, in order. */
    public void keepHighest(String cause, double[] scores, Function<NodeInfo, String> detail) {
        double least = highest(scores) - SCORE_TOLERANCE;
        // No other rule is waiting, and this one is applied at once, so it is asked about every node in order.
        int[] next = {0};
        filter(cause, node -> scores[next[0]++] >= least, detail);
        nodes();
    }

    /** Negative infinity if there are none. */
    public static double highest(double[] scores) {
        double highest = Double.NEGATIVE_INFINITY;
        for (double score : scores) {
            highest = score > highest ? score : highest;
        }
        return highest;
    }

    /** One for each of {@link #nodes}, in order. */
    public double[] scores(ToDoubleFunction<NodeInfo> score) {
        List<NodeInfo> left = nodes();
        double[] scores = new double[left.size()];
        for (int i = 0; i < scores.length; i++) {
            scores[i] = score.applyAsDouble(left.get(i));
        }
        return scores;
    }

    private void narrowTo(List<NodeInfo> kept) {
        nodes = kept;
        waiting.clear();
        rulesInShortcut = 0;
    }

    /** A loop of its own, since in one so short the processor fetches many nodes from memory at once. */
    private boolean[] takingShortcut() {
        boolean[] takes = new boolean[nodes.size()];
        for (int i = 0; rulesInShortcut > 0 && i < takes.length; i++) {
            takes[i] = shortcut.test(nodes.get(i));
        }
        return takes;
    }

    private int firstFailed(NodeInfo node) {
        return firstFailed(node, rulesInShortcut > 0 && shortcut.test(node));
    }

    private int firstFailed(NodeInfo node, boolean takesShortcut) {
        for (int i = takesShortcut ? rulesInShortcut : 0; i < waiting.size(); i++) {
            if (!waiting.get(i).allows().test(node)) {
                return i;
            }
        }
        return -1;
    }

    private record Rule(String cause, Predicate<NodeInfo> allows, Function<NodeInfo, String> detail) {}
}
