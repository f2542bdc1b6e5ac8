package dev.loadline.operator.guard;

import java.time.Duration;

/** A wait that doubles each time, up to a limit. */
final class Doubling {
    private static final int MAX_DOUBLINGS = 20;

    private Doubling() {}

    /** @param times counts from 1 */
    static Duration of(Duration first, int times, Duration longest) {
        Duration wait = first.multipliedBy(1L << Math.min(Math.max(times, 1) - 1, MAX_DOUBLINGS));
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
