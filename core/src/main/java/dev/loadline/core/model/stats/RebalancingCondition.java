package dev.loadline.core.model.stats;

import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The condition of a stats object that says what is being done about its node's overload.
 *
 * @param index its place among the conditions
 */
public record RebalancingCondition(int index, String reason, String message) {
    public static final String TYPE = "Rebalancing";

    static @Nullable RebalancingCondition in(@Nullable List<Condition> conditions) {
        for (int i = 0; conditions != null && i < conditions.size(); i++) {
            Condition condition = conditions.get(i);
            if (TYPE.equals(condition.getType())) {
                return new RebalancingCondition(
                        i, String.valueOf(condition.getReason()), String.valueOf(condition.getMessage()));
            }
        }
        return null;
    }
}
