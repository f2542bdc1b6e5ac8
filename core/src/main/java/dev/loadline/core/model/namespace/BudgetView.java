package dev.loadline.core.model.namespace;

import dev.loadline.core.common.Selector;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.Objects;

/**
 * What Loadline keeps of a PodDisruptionBudget.
 *
 * @param allowed how many of its pods may go now
 */
public record BudgetView(String namespace, String name, Selector pods, int allowed) {

    public static BudgetView of(PodDisruptionBudget budget) {
        ObjectMeta meta = budget.getMetadata();
        LabelSelector selector =
                budget.getSpec() == null ? null : budget.getSpec().getSelector();
        var status = budget.getStatus();
        // As in the Eviction API, a status that is behind its spec allows nothing.
        boolean current = status != null
                && Objects.requireNonNullElse(status.getObservedGeneration(), 0L)
                        >= Objects.requireNonNullElse(meta.getGeneration(), 0L);
        return new BudgetView(
                meta.getNamespace().intern(),
                meta.getName(),
                selector == null ? Selector.NONE : Selector.of(selector),
                current ? Objects.requireNonNullElse(status.getDisruptionsAllowed(), 0) : 0);
    }
}
