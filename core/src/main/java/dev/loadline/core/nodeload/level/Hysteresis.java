package dev.loadline.core.nodeload.level;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns on at once, and off only when it has been clear for a while. */
record Hysteresis(boolean on, @Nullable Instant clearSince) {
    static final Hysteresis OFF = new Hysteresis(false, null);
    static final Hysteresis ON = new Hysteresis(true, null);

    static Hysteresis of(boolean on) {
        return on ? ON : OFF;
    }

    Hysteresis next(boolean reached, boolean clear, AssessmentTime time) {
        if (reached || !on || !clear) {
            return of(reached || on);
        }
        Instant since = Objects.requireNonNullElse(clearSince, time.now());
        return time.hasLasted(since, time.fallAfter()) ? OFF : new Hysteresis(true, since);
    }
}
