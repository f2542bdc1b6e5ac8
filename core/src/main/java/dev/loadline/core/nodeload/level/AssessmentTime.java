package dev.loadline.core.nodeload.level;

import java.time.Duration;
import java.time.Instant;

/**
 * The time at which a node is assessed.
 *
 * @param inContactSince since when this leader has been able to hear from agents; silence before that does not count
 * @param fallAfter how long a load must stay low before a level follows it down
 */
public record AssessmentTime(Instant now, Instant inContactSince, Duration fallAfter) {

    public boolean hasLasted(Instant since, Duration duration) {
        return !now.isBefore(since.plus(duration));
    }
}
