package dev.loadline.core.disruption.move;

import dev.loadline.core.common.Texts;
import dev.loadline.core.model.stats.RebalancingCondition;
import dev.loadline.core.model.stats.StatsView;
import org.jspecify.annotations.Nullable;

/** What a node's {@code Rebalancing} condition says. */
public record MoveStatus(String reason, String message) {
    public static final String MOVING = "Moving";
    public static final String WOULD_MOVE = "WouldMove";
    public static final String WITHHELD = "Withheld";

    /** A status has 8 KiB, and the agent may take most of that. */
    private static final int MAX_LENGTH = 300;

    public MoveStatus {
        message = Texts.cut(message, MAX_LENGTH);
    }

    public static @Nullable MoveStatus storedIn(StatsView stats) {
        RebalancingCondition stored = stats.rebalancing();
        return stored == null ? null : new MoveStatus(stored.reason(), stored.message());
    }
}
