package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.testbed.bench.replay.load.Trace;
import java.time.Instant;
import java.time.InstantSource;

/** Simulated time. It stands still while the control plane works. */
public final class SteppedClock implements InstantSource {
    public static final int TICK_SECONDS = 15;

    static final Instant START = Instant.parse("2026-01-05T00:00:00Z");

    private final int steps;
    private volatile int seconds;
    private volatile int secondsIntoTick;

    public SteppedClock(int steps) {
        this.steps = steps;
    }

    /** Of the trace. */
    int steps() {
        return steps;
    }

    /** The share of the time that has passed. */
    public double progress() {
        return (double) seconds / (steps * Trace.STEP_SECONDS);
    }

    /** False once the last day is over. */
    public boolean tick() {
        secondsIntoTick = 0;
        int next = seconds + TICK_SECONDS;
        int end = steps * Trace.STEP_SECONDS;
        seconds = Math.min(next, end);
        return next <= end;
    }

    /** Lets a few seconds of the next tick pass for the operator alone. False if that would reach its end. */
    boolean nudge(int by) {
        int next = secondsIntoTick + by;
        if (next >= TICK_SECONDS) {
            return false;
        }
        secondsIntoTick = next;
        return true;
    }

    /** As {@link #seconds}, but rounded up if the clock has been nudged. */
    int nextWholeTickSeconds() {
        return seconds + (secondsIntoTick == 0 ? 0 : TICK_SECONDS);
    }

    public int seconds() {
        return seconds;
    }

    /** The trace's step during the tick that has just passed. */
    public int step() {
        return (seconds - 1) / Trace.STEP_SECONDS;
    }

    public boolean firstTickOfStep() {
        return seconds % Trace.STEP_SECONDS == TICK_SECONDS;
    }

    public boolean lastTickOfStep() {
        return seconds % Trace.STEP_SECONDS == 0;
    }

    /** The second half of the time is. */
    public boolean scored() {
        return step() >= steps / 2;
    }

    @Override
    public Instant instant() {
        return START.plusSeconds((long) seconds + secondsIntoTick);
    }
}
