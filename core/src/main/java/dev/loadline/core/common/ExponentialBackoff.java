package dev.loadline.core.common;

import java.time.Duration;

/** A wait that doubles each time, up to a limit. */
public final class ExponentialBackoff {
    private static final int MAX_DOUBLINGS = 20;

    private ExponentialBackoff() {}

    /** The wait after that many failures, counted from 1. */
    public static Duration of(Duration first, int times, Duration longest) {
        Duration wait = first.multipliedBy(1L << Math.min(Math.max(times, 1) - 1, MAX_DOUBLINGS));
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
