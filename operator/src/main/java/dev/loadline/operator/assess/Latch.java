package dev.loadline.operator.assess;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns on at once, and off only when it has been clear for a while. */
record Latch(boolean on, @Nullable Instant clearSince) {
    static final Latch OFF = new Latch(false, null);
    static final Latch ON = new Latch(true, null);

    static Latch of(boolean on) {
        return on ? ON : OFF;
    }

    Latch next(boolean reached, boolean clear, Moment moment) {
        if (reached || !on || !clear) {
            return of(reached || on);
        }
        Instant since = Objects.requireNonNullElse(clearSince, moment.now());
        return moment.hasLasted(since, moment.fallAfter()) ? OFF : new Latch(true, since);
    }
}
