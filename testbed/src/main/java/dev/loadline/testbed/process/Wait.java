package dev.loadline.testbed.process;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;

/** Awaitility, set up for a cluster on a busy machine: generous limits and unhurried polling. */
public final class Wait {
    /** {@code LOADLINE_PATIENCE=30} makes it 30 seconds, to see a failure sooner. */
    public static final Duration PATIENCE =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("LOADLINE_PATIENCE", "240")));

    private Wait() {}

    public static ConditionFactory patiently(String what) {
        return upTo(PATIENCE, what);
    }

    public static ConditionFactory upTo(Duration limit, String what) {
        return Awaitility.await(what)
                .atMost(limit)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    /** The seconds until a condition held, or NaN if it never did within the limit. */
    public static double secondsUntil(Duration limit, Callable<Boolean> condition) {
        long start = System.nanoTime();
        try {
            upTo(limit, "a measurement").pollInterval(Duration.ofMillis(100)).until(condition);
            return (System.nanoTime() - start) / 1e9;
        } catch (ConditionTimeoutException e) {
            return Double.NaN;
        }
    }

    /** Lets time pass. Only for showing that something does not happen, or for pacing. */
    public static void pause(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }
}
