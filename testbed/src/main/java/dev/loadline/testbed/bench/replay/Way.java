package dev.loadline.testbed.bench.replay;

import dev.loadline.core.placement.cache.PlacementSettings;
import java.util.Locale;
import java.util.Map;

/** A way of running the cluster. */
enum Way {
    STOCK("No Loadline"),
    PRESENT("Hints by present load"),
    HINTS("Hints"),
    MOVES("Hints and moves"),
    /** As the descheduler does. It evicts thousands of pods, so it is played on the first seed alone. */
    BLIND("Eviction without steering"),
    PACK("Hints by pack");

    private final String title;

    Way(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    boolean usesLoadline() {
        return this != STOCK && this != BLIND;
    }

    /** The part of the LoadPolicy's spec that differs from the defaults. */
    Map<String, ?> policy() {
        return switch (this) {
            case MOVES -> Map.of("rebalance", Map.of("action", "Evict"));
            case PACK -> Map.of("hints", Map.of("strategy", "pack"));
            default -> Map.of();
        };
    }

    PlacementSettings settings() {
        return PlacementSettings.DEFAULTS.withRoomForSwings(this != PRESENT);
    }

    /** As {@code --ways} takes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
