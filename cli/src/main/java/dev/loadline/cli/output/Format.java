package dev.loadline.cli.output;

import org.jspecify.annotations.Nullable;

/** What {@code -o} chooses. */
public enum Format {
    TABLE(null),
    JSON(null),
    CSV(null),
    HTML("report"),
    PATCH("recommend");

    private final @Nullable String onlyFor;

    Format(@Nullable String onlyFor) {
        this.onlyFor = onlyFor;
    }

    /** The one command that has it, if not all do. */
    public @Nullable String onlyFor() {
        return onlyFor;
    }

    public boolean isFor(String command) {
        return onlyFor == null || onlyFor.equals(command);
    }
}
