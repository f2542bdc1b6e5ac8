package dev.loadline.operator.kube;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A token bucket that makes its caller wait. */
public final class RateLimiter {
    private final Duration spacing;
    private final Duration burst;
    private final Clock clock;
    private Instant next = Instant.EPOCH;

    public RateLimiter(int perSecond, Duration burst, Clock clock) {
        this.spacing = Duration.ofSeconds(1).dividedBy(perSecond);
        this.burst = burst;
        this.clock = clock;
    }

    public void acquire() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(reserve().toNanos());
    }

    /** Waits until the bucket is full, so that the callers of {@link #acquire} keep their burst and go first. */
    public void acquireSpare() throws InterruptedException {
        for (Duration wait = takeIfFull(); !wait.isZero(); wait = takeIfFull()) {
            TimeUnit.NANOSECONDS.sleep(wait.toNanos());
        }
    }

    /** Makes every caller wait, and then go on with no burst: the server has asked us to slow down. */
    public synchronized void pause(Duration duration) {
        next = Collections.max(List.of(next, clock.instant().plus(duration)));
    }

    /** Takes a token, and says how long it is until that token is due. */
    public synchronized Duration reserve() {
        Instant now = clock.instant();
        next = Collections.max(List.of(next, now.minus(burst))).plus(spacing);
        return next.isAfter(now) ? Duration.between(now, next) : Duration.ZERO;
    }

    /** Zero if it took a token, or else how long the bucket needs to fill. */
    synchronized Duration takeIfFull() {
        Duration untilFull = Duration.between(clock.instant(), next.plus(burst));
        return untilFull.compareTo(Duration.ZERO) > 0 ? untilFull : reserve();
    }
}
