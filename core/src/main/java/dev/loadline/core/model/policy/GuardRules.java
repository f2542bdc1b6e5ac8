package dev.loadline.core.model.policy;

import dev.loadline.core.common.Selector;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a policy does about containers that take more than their share. */
public record GuardRules(
        Action swap,
        @Nullable Long swapReserveBytes,
        Action memory,
        int memoryTolerancePercent,
        @Nullable Long memoryQuantumBytes,
        @Nullable Integer memoryNodeAbovePercent,
        Set<String> exemptNamespaces,
        Selector exemptPods) {

    public enum Action {
        IGNORE,
        REPORT,
        EVICT
    }

    public boolean evicts() {
        return swap == Action.EVICT || memory == Action.EVICT;
    }
}
