package dev.loadline.core.model.stats;

import java.util.Locale;

/** How loaded a node is, by one signal or overall. */
public enum Level {
    UNKNOWN,
    LOW,
    MEDIUM,
    HIGH;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    /** An unknown level never hides a known one. */
    public Level worse(Level other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
