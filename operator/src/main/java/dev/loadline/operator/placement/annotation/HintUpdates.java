package dev.loadline.operator.placement.annotation;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodHint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes to the annotations of a pod that exists. As in a merge patch, a null value removes its key. */
final class HintUpdates {
    private HintUpdates() {}

    static Map<String, @Nullable String> hint(List<String> nodes, String reason) {
        Map<String, @Nullable String> changes = new HashMap<>();
        changes.put(Keys.PREFERRED_NODES, nodes.isEmpty() ? null : String.join(",", nodes));
        changes.put(Keys.REASON, reason);
        return changes;
    }

    /** Puts the first hint aside on the pod, so that any leader can restore it. */
    static Map<String, @Nullable String> advice(PodHint first, List<String> nodes, String reason) {
        Map<String, @Nullable String> changes = hint(nodes, reason);
        changes.put(Keys.FIRST_PREFERRED_NODES, String.join(",", first.nodes()));
        if (first.placedBecause() == null) {
            changes.put(Keys.PLACED_BECAUSE, first.reason());
        }
        return changes;
    }

    static Map<String, @Nullable String> restoring(PodHint advice) {
        Map<String, @Nullable String> changes = hint(
                Objects.requireNonNullElse(advice.firstNodes(), List.of()),
                Objects.requireNonNullElse(advice.placedBecause(), advice.reason()));
        changes.put(Keys.FIRST_PREFERRED_NODES, null);
        return changes;
    }
}
