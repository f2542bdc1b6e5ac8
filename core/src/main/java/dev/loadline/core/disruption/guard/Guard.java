package dev.loadline.core.disruption.guard;

import dev.loadline.core.model.policy.GuardRules;
import java.util.Arrays;
import java.util.Optional;

/** The kinds of breach. */
public enum Guard {
    SWAP("ExceededSwapThreshold"),
    MEMORY("ExceededShareSize");

    private final String reason;

    Guard(String reason) {
        this.reason = reason;
    }

    /** As it stands in a breach, an event and a metric. */
    public String reason() {
        return reason;
    }

    static Optional<Guard> of(String reason) {
        return Arrays.stream(values())
                .filter(guard -> guard.reason.equals(reason))
                .findFirst();
    }

    GuardRules.Action actionUnder(GuardRules rules) {
        return this == SWAP ? rules.swap() : rules.memory();
    }
}
