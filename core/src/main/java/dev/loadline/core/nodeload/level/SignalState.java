package dev.loadline.core.nodeload.level;

import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Level;
import org.jspecify.annotations.Nullable;

/**
 * Which of its thresholds one signal counts as being over.
 *
 * @param limits those that it was judged by; absent if it was restored from a stored verdict
 */
record SignalState(
        Hysteresis medium,
        Hysteresis high,
        Hysteresis overloaded,
        @Nullable Limits limits) {
    record Limits(Thresholds thresholds, int pressurePercent) {}

    static final SignalState QUIET = new SignalState(Hysteresis.OFF, Hysteresis.OFF, Hysteresis.OFF, null);

    static SignalState restored(Level level, boolean overloaded) {
        return new SignalState(
                Hysteresis.of(level == Level.MEDIUM || level == Level.HIGH),
                Hysteresis.of(level == Level.HIGH),
                Hysteresis.of(overloaded),
                null);
    }

    SignalState next(SignalReading reading, AssessmentTime time) {
        Thresholds at = reading.thresholds();
        double value = reading.value();
        var next = new SignalState(
                medium.next(value >= at.medium(), value < reading.fallLine(at.medium()), time),
                high.next(value >= at.high(), value < reading.fallLine(at.high()), time),
                overloaded.next(
                        value >= at.overloaded() || reading.underPressure() || reading.fillsAllocatable(),
                        value < reading.fallLine(at.overloaded())
                                && reading.clearOfPressure()
                                && reading.clearOfAllocatable(),
                        time),
                reading.limits());
        return next.equals(this) ? this : next;
    }

    Level level() {
        if (high.on()) {
            return Level.HIGH;
        }
        return medium.on() ? Level.MEDIUM : Level.LOW;
    }

    boolean wasJudgedByOtherLimits(SignalReading reading) {
        return limits != null && !limits.equals(reading.limits());
    }

    /** False while overload only waits out its delay to fall. */
    boolean stillOverloaded() {
        return overloaded.on() && overloaded.clearSince() == null;
    }
}
