package dev.loadline.core.model.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When overloaded nodes are tainted. {@code maxNodes} is a percentage if {@code maxIsPercent}. */
public record TaintRule(
        boolean enabled,
        String effect,
        Duration after,
        int maxNodes,
        boolean maxIsPercent,
        @Nullable String groupBy) {

    /** How many of a group's schedulable nodes may be tainted. Never all of them. */
    public int cap(int nodes) {
        int allowed = maxIsPercent ? (nodes * maxNodes + 99) / 100 : maxNodes;
        return Math.max(0, Math.min(allowed, nodes - 1));
    }
}
