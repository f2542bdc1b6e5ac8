package dev.loadline.core.usage;

import dev.loadline.core.usage.sketch.FadingSketch;

/**
 * The highest of some values. It stands for a day, and then sinks toward their mean until a new one passes it.
 *
 * @param ageHours how long before the last reading it was, up to a day
 */
public record Peak(double value, int ageHours) {
    public static final Peak NONE = new Peak(0, 0);

    public static final int HOLDS_HOURS = 24;

    Peak with(double seen) {
        return seen >= value ? new Peak(seen, 0) : this;
    }

    Peak after(long hours, double mean) {
        return new Peak(mean + (value - mean) * FadingSketch.fading(Math.max(0, ageHours + hours - HOLDS_HOURS)), (int)
                Math.min(HOLDS_HOURS, ageHours + hours));
    }
}
