package dev.loadline.core.placement;

import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Runs tasks one at a time, with pauses between them, so that together they take at most a tenth of the time. */
final class TimeShare {
    private static final int PAUSE_PER_RUN_TIME = 9;

    private final LongSupplier nanoTime;
    private final LongConsumer sleepNanos;
    private long nextStartNanos;

    TimeShare(LongSupplier nanoTime, LongConsumer sleepNanos) {
        this.nanoTime = nanoTime;
        this.sleepNanos = sleepNanos;
        this.nextStartNanos = nanoTime.getAsLong();
    }

    synchronized <T> T run(Supplier<T> task) {
        long start = nanoTime.getAsLong();
        while (nextStartNanos - start > 0) {
            sleepNanos.accept(nextStartNanos - start);
            start = nanoTime.getAsLong();
        }
        try {
            return task.get();
        } finally {
            long end = nanoTime.getAsLong();
            nextStartNanos = end + PAUSE_PER_RUN_TIME * (end - start);
        }
    }
}
