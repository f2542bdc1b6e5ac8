package dev.loadline.core.model.constraint;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Requirement;
import dev.loadline.core.model.node.NodeTerm;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells Loadline's preferred node terms from a pod's own. They are known by their key alone, since a copy of a pod may
 * have lost its annotations, or be from a release with other weights.
 */
public final class HintTermFinder {
    private HintTermFinder() {}

    /** In rising order: each term that selects only on {@link Keys#NODE}, and an empty term just before one. */
    public static List<Integer> indexesIn(List<NodePreference> terms) {
        return IntStream.range(0, terms.size())
                .filter(i -> namesNodes(terms.get(i).term())
                        || (terms.get(i).term().isEmpty()
                                && i + 1 < terms.size()
                                && namesNodes(terms.get(i + 1).term())))
                .boxed()
                .toList();
    }

    private static boolean namesNodes(NodeTerm term) {
        List<Requirement> requirements = term.labels().requirements();
        return requirements.size() == 1
                && requirements.get(0).key().equals(Keys.NODE)
                && requirements.get(0).operator() == Requirement.Operator.IN
                && term.fields().requirements().isEmpty();
    }
}
