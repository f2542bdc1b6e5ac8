package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.model.constraint.NodePreference;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.PlacementSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The preferred node affinity that carries a ranking to the scheduler: nested sets of the best nodes, each a third as
 * heavy as the one inside it. The wide sets matter past 100 nodes, where the scheduler scores only a sample.
 */
public final class HintTerms {
    /** How long a ranking must be for the widest set to be its better half. */
    static final int MAX_NODES = 64;

    private static final List<Integer> SIZES = List.of(1, 2, 3, 8, 32);
    private static final List<Integer> WEIGHTS = List.of(81, 27, 9, 3, 1);

    /** Up to this many nodes are all worth a term. */
    private static final int FEW = 5;

    /**
     * Karpenter takes a pod's heaviest preference as a requirement for a new node. This one asks for nothing, and the
     * scheduler skips it.
     */
    private static final Term OPEN = new Term(100, List.of());

    private HintTerms() {}

    /** Prefers the nodes with one of these values of {@link Keys#NODE}; with none, it is an empty term. */
    public record Term(int weight, List<String> labelValues) {}

    /** Why the pod must get no terms, whatever the ranking; absent if it may have them. */
    public static Optional<String> obstacle(PodView pod, PlacementSettings settings) {
        PodConstraints constraints = pod.constraints();
        if (pod.nodeName() != null) {
            return Optional.of("the pod names its node");
        }
        if (!settings.placedNow(pod)) {
            return Optional.of(
                    constraints.gated()
                            ? "the pod has a scheduling gate and may be placed much later"
                            : "the pod's scheduler %s is not in the Helm value hints.schedulers"
                                    .formatted(HintOptions.quoted(constraints.schedulerName())));
        }
        if (pod.controllerKind() == null && !constraints.preferredNodes().isEmpty()) {
            return Optional.of(
                    "the pod has no controller, and could not be applied again if its preferred node terms were added to");
        }
        return heaviestAllowed(constraints) < 1
                ? Optional.of(
                        "no term can be lighter than the pod's own, and under Karpenter it would lose its alternative required terms")
                : Optional.empty();
    }

    /**
     * For a pod with no {@link #obstacle}. Empty if the ranking must not steer it. The open term would hide a pod's own
     * preferences from Karpenter.
     */
    public static List<Term> of(Ranking ranking, PodConstraints constraints) {
        return ranking.nodes().isEmpty() || ranking.dryRun() ? List.of() : asIfApplied(ranking, constraints);
    }

    /** The same, as if the best node's dry run were over. */
    static List<Term> asIfApplied(Ranking ranking, PodConstraints constraints) {
        long filling = ranking.nodes().stream().filter(Ranking.Ranked::filling).count();
        // The scheduler's default spreading pulls replicas to the emptiest nodes, so the worse half gets no help.
        List<String> values = ranking.nodes().stream()
                .limit(filling > 0 ? filling : Math.max(FEW, ranking.nodes().size() / 2))
                .filter(node -> !node.dryRun() || ranking.dryRun())
                .map(node -> Keys.nodeLabelValue(node.name()))
                .toList();
        var terms = new ArrayList<Term>(constraints.preferredNodes().isEmpty() ? List.of(OPEN) : List.of());
        int heaviest = heaviestAllowed(constraints);
        for (int i = 0; i < SIZES.size() && (i == 0 || values.size() > SIZES.get(i - 1)); i++) {
            boolean widest = i == SIZES.size() - 1 || values.size() <= SIZES.get(i);
            // The scheduler favours empty nodes, and one stray pod keeps a node. So all that are being filled must beat
            // them.
            int weight = filling > 0 && widest ? heaviest : Math.max(1, WEIGHTS.get(i) * heaviest / WEIGHTS.get(0));
            terms.add(new Term(weight, values.subList(0, Math.min(values.size(), SIZES.get(i)))));
        }
        return terms;
    }

    /** When a new node cannot meet the heaviest preference, Karpenter first drops the pod's required alternatives. */
    private static int heaviestAllowed(PodConstraints constraints) {
        int own = constraints.preferredNodes().stream()
                .mapToInt(NodePreference::weight)
                .max()
                .orElse(OPEN.weight());
        return constraints.requiredNodes().size() > 1 ? Math.min(WEIGHTS.get(0), own - 1) : WEIGHTS.get(0);
    }
}
