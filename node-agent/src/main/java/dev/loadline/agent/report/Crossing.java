package dev.loadline.agent.report;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a figure's passing of one threshold is news to the operator. A level that has risen stays until the
 * figure has been under a lower mark for a while, so a figure that hovers round the threshold is news only once.
 */
final class Crossing {
    /** The operator's default wait before a level falls, and a little more. */
    private static final Duration FALL_AFTER = Duration.ofSeconds(35);

    private final double threshold;
    private final double fallMark;
    private boolean risen;
    private @Nullable Duration underSince;

    Crossing(double threshold, double fallMark) {
        this.threshold = threshold;
        this.fallMark = fallMark;
    }

    boolean isNews(double value, Duration now) {
        if (underSince != null && now.minus(underSince).compareTo(FALL_AFTER) >= 0) {
            risen = false;
            underSince = null;
        }
        if (!risen) {
            return value >= threshold;
        }
        // Coming back over the mark is news too: it stops the fall.
        return (value < fallMark) != (underSince != null);
    }

    void written(double value, Duration now) {
        risen |= value >= threshold;
        if (!risen || value >= fallMark) {
            underSince = null;
        } else if (underSince == null) {
            underSince = now;
        }
    }
}
