package dev.loadline.testbed.bench.cost;

import dev.loadline.api.Keys;
import java.util.Locale;
import java.util.Map;

/** A way of setting requests. */
enum CostWay {
    WRITTEN("Requests as written"),
    VPA("The VPA's rule"),
    ADVICE("Our advice alone"),
    EVERYTHING("Everything");

    private final String title;

    CostWay(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    boolean usesLoadline() {
        return this == ADVICE || this == EVERYTHING;
    }

    Map<String, String> namespaceLabels() {
        return switch (this) {
            case ADVICE -> Map.of(Keys.SIZING, "enabled");
            case EVERYTHING -> Map.of(Keys.SIZING, "enabled", Keys.HINTS, "enabled");
            default -> Map.of();
        };
    }

    /** The part of the LoadPolicy's spec that differs from the defaults. */
    Map<String, ?> policy() {
        return this == EVERYTHING ? Map.of("rebalance", Map.of("action", "Evict", "scaleUp", true)) : Map.of();
    }

    /** As {@code --ways} takes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
