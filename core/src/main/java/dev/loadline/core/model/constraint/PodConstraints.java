package dev.loadline.core.model.constraint;

import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.node.NodeView;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod must and would like to run, without the terms that Loadline added.
 *
 * @param requiredNodes a node must match one of these, if there are any
 * @param images those that its node must have or pull, by their normalized names
 * @param gated whether a scheduling gate holds the pod back
 * @param unjudgeable names a constraint that Loadline cannot evaluate, if the pod has one
 */
public record PodConstraints(
        Map<String, String> nodeSelector,
        List<NodeTerm> requiredNodes,
        List<NodePreference> preferredNodes,
        List<PodToleration> tolerations,
        List<PodTerm> podTerms,
        List<SpreadRule> spread,
        List<String> images,
        String schedulerName,
        boolean gated,
        @Nullable String unjudgeable) {
    public static final String DEFAULT_SCHEDULER = "default-scheduler";

    public static PodConstraints unjudgeable(String what) {
        return new PodConstraints(
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                DEFAULT_SCHEDULER,
                false,
                what);
    }

    /** By its selector and its required node terms. */
    public boolean selects(NodeView node) {
        return (nodeSelector.isEmpty() || selectorMatches(node))
                && (requiredNodes.isEmpty() || NodeTerm.allow(requiredNodes, node));
    }

    public boolean selectorMatches(NodeView node) {
        for (var label : nodeSelector.entrySet()) {
            if (!label.getValue().equals(node.labels().get(label.getKey()))) {
                return false;
            }
        }
        return true;
    }

    /** The node's {@code PreferNoSchedule} taints that the pod does not tolerate. */
    public List<NodeTaint> untoleratedSoftTaints(NodeView node) {
        return node.taints().stream()
                .filter(taint -> taint.effect().equals("PreferNoSchedule") && !tolerates(taint))
                .toList();
    }

    /** The first taint that keeps the pod off the node. */
    public @Nullable NodeTaint untoleratedTaint(NodeView node) {
        for (NodeTaint taint : node.taints()) {
            if (!taint.effect().equals("PreferNoSchedule") && !tolerates(taint)) {
                return taint;
            }
        }
        return null;
    }

    private boolean tolerates(NodeTaint taint) {
        for (PodToleration toleration : tolerations) {
            if (toleration.tolerates(taint)) {
                return true;
            }
        }
        return false;
    }
}
