package dev.loadline.operator.assess;

import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.Thresholds;

/** Which of its thresholds one signal counts as being over. */
record Signal(Latch medium, Latch high, Latch overloaded) {
    static final Signal QUIET = new Signal(Latch.OFF, Latch.OFF, Latch.OFF);

    static Signal restored(Level level, boolean overloaded) {
        return new Signal(
                Latch.of(level == Level.MEDIUM || level == Level.HIGH),
                Latch.of(level == Level.HIGH),
                Latch.of(overloaded));
    }

    Signal next(Reading reading, Moment moment) {
        Thresholds at = reading.thresholds();
        double value = reading.value();
        var next = new Signal(
                medium.next(value >= at.medium(), value < reading.fallLine(at.medium()), moment),
                high.next(value >= at.high(), value < reading.fallLine(at.high()), moment),
                overloaded.next(
                        value >= at.overloaded() || reading.underPressure(),
                        value < reading.fallLine(at.overloaded()) && reading.clearOfPressure(),
                        moment));
        return next.equals(this) ? this : next;
    }

    Level level() {
        if (high.on()) {
            return Level.HIGH;
        }
        return medium.on() ? Level.MEDIUM : Level.LOW;
    }
}
