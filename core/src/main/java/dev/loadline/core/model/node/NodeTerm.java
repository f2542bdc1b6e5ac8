package dev.loadline.core.model.node;

import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Selector;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node selector term. One with no requirement at all matches no node. */
public record NodeTerm(Selector labels, Selector fields) {

    /** Terms are alternatives, and with none every node is allowed. */
    public static boolean allow(List<NodeTerm> terms, NodeView node) {
        for (NodeTerm term : terms) {
            if (term.matches(node)) {
                return true;
            }
        }
        return terms.isEmpty();
    }

    public boolean isEmpty() {
        return labels.requirements().isEmpty() && fields.requirements().isEmpty();
    }

    public boolean matches(NodeView node) {
        if (fields.requirements().isEmpty()) {
            return !labels.requirements().isEmpty() && labels.matches(node.labels());
        }
        return labels.matches(node.labels()) && fields.matches(Map.of("metadata.name", node.name()));
    }

    public static List<NodeTerm> of(@Nullable NodeSelector selector) {
        return selector == null
                ? List.of()
                : selector.getNodeSelectorTerms().stream().map(NodeTerm::of).toList();
    }

    public static NodeTerm of(@Nullable NodeSelectorTerm term) {
        return term == null
                ? new NodeTerm(Selector.ALL, Selector.ALL)
                : new NodeTerm(selector(term.getMatchExpressions()), selector(term.getMatchFields()));
    }

    /** As in the scheduler, what cannot be understood matches no node. */
    private static Selector selector(List<NodeSelectorRequirement> expressions) {
        var requirements = new ArrayList<Requirement>();
        for (NodeSelectorRequirement expression : expressions) {
            var operator = Requirement.Operator.parse(expression.getOperator());
            if (operator.isEmpty() || expression.getKey() == null) {
                return Selector.NONE;
            }
            requirements.add(new Requirement(expression.getKey(), operator.get(), Set.copyOf(expression.getValues())));
        }
        return new Selector(List.copyOf(requirements));
    }
}
