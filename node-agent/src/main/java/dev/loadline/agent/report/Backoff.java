package dev.loadline.agent.report;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Waits that double up to 30 s. Each is drawn at random, so that agents which failed together return apart. */
public final class Backoff {
    private static final long FIRST_MILLIS = 2_000;
    private static final long CAP_MILLIS = 30_000;
    private static final long MAX_RETRY_AFTER_MILLIS = 60_000;

    private final RandomGenerator random;
    private long ceilingMillis = FIRST_MILLIS;

    public Backoff(RandomGenerator random) {
        this.random = random;
    }

    /** The next wait, which is never less than what the server asked for, up to a minute. */
    public Duration next(Duration retryAfter) {
        long least = Math.max(ceilingMillis / 3, Math.min(retryAfter.toMillis(), MAX_RETRY_AFTER_MILLIS));
        long wait = least + random.nextLong(ceilingMillis * 2 / 3);
        ceilingMillis = Math.min(CAP_MILLIS, 2 * ceilingMillis);
        return Duration.ofMillis(wait);
    }

    public void reset() {
        ceilingMillis = FIRST_MILLIS;
    }
}
