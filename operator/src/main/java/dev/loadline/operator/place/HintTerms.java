package dev.loadline.operator.place;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.NodePreference;
import dev.loadline.operator.model.Requirement;
import java.util.ArrayList;
import java.util.List;

/**
 * The preferred node affinity that carries a ranking to the scheduler: nested sets of the best nodes, each a third as
 * heavy as the one inside it. The wide sets matter past 100 nodes, where the scheduler scores only a sample.
 */
public final class HintTerms {
    /** How long a ranking must be for the widest set to be its better half. */
    static final int MAX_NODES = 64;

    /** Up to this many nodes are all worth a term. */
    private static final int FEW = 5;

    private static final List<Integer> SIZES = List.of(1, 3, 8, MAX_NODES / 2);
    private static final List<Integer> WEIGHTS = List.of(27, 9, 3, 1);

    /**
     * Karpenter takes a pod's heaviest preference as a requirement for a new node. This one asks for nothing, and the
     * scheduler skips it.
     */
    private static final Term OPEN = new Term(100, List.of());

    private HintTerms() {}

    /** Prefers the nodes with one of these values of {@link Keys#NODE}; with none, it is an empty term. */
    public record Term(int weight, List<String> labelValues) {}

    /** Where in a list of terms Loadline's are: from {@code start} up to but not including {@code end}. */
    public record Span(int start, int end) {
        public static final Span NONE = new Span(0, 0);

        public boolean isEmpty() {
            return start == end;
        }
    }

    /** Empty if the pod must not be steered. The open term would hide a pod's own preferences from Karpenter. */
    public static List<Term> of(Ranking ranking, boolean podHasPreferences) {
        if (ranking.nodes().isEmpty() || ranking.dryRun()) {
            return List.of();
        }
        // The scheduler's default spreading pulls replicas to the emptiest nodes, so the worse half gets no help.
        List<String> values = ranking.nodes().stream()
                .limit(Math.max(FEW, ranking.nodes().size() / 2))
                .filter(node -> !node.dryRun())
                .map(node -> Keys.nodeLabelValue(node.name()))
                .toList();
        var terms = new ArrayList<Term>(podHasPreferences ? List.of() : List.of(OPEN));
        for (int i = 0; i < SIZES.size() && (i == 0 || values.size() > SIZES.get(i - 1)); i++) {
            terms.add(new Term(WEIGHTS.get(i), values.subList(0, Math.min(values.size(), SIZES.get(i)))));
        }
        return terms;
    }

    /** Finds the terms that {@link #of} gave among a pod's. Others may have added theirs before and after. */
    public static Span find(List<NodePreference> terms) {
        for (int first = terms.size() - 1; first >= 0; first--) {
            if (isRung(terms.get(first), 0)) {
                int end = first + 1;
                while (end < terms.size() && end - first < SIZES.size() && isRung(terms.get(end), end - first)) {
                    end++;
                }
                return new Span(first > 0 && isOpen(terms.get(first - 1)) ? first - 1 : first, end);
            }
        }
        return Span.NONE;
    }

    private static boolean isRung(NodePreference preference, int rung) {
        List<Requirement> requirements = preference.term().labels().requirements();
        return preference.weight() == WEIGHTS.get(rung)
                && requirements.size() == 1
                && requirements.get(0).key().equals(Keys.NODE)
                && requirements.get(0).operator() == Requirement.Operator.IN
                && requirements.get(0).values().size() <= SIZES.get(rung);
    }

    private static boolean isOpen(NodePreference preference) {
        return preference.weight() == OPEN.weight()
                && preference.term().labels().requirements().isEmpty()
                && preference.term().fields().requirements().isEmpty();
    }
}
