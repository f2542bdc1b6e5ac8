package dev.loadline.core.history;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Words;
import dev.loadline.core.nodeload.NodeFlag;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One time that a node was overloaded.
 *
 * @param end absent while it lasts
 * @param behind the heaviest pods and processes at its peak
 * @param taint the last that became of its taint, if one was due
 * @param action the pods that were moved or evicted, or why none was
 */
public record Overload(
        String node,
        Instant start,
        @Nullable End end,
        String cause,
        double peak,
        String behind,
        @Nullable NodeFlag taint,
        String action) {
    static final String MONITOR = "monitor ";
    static final Comparator<Overload> OLDEST_FIRST =
            Comparator.comparing(Overload::start).thenComparing(Overload::node);

    public enum Ending {
        COOLED,
        NODE_DELETED,
        AGENT_SILENT
    }

    public record End(Instant at, Ending how) {}

    public String peakInWords() {
        return cause.startsWith(MONITOR) ? Words.number(peak) : Words.percent(peak);
    }

    /** One that goes on is counted up to that time. */
    public Duration lasted(Instant measuredUntil) {
        return Duration.between(start, end == null ? measuredUntil : end.at);
    }

    public String endingInWords() {
        return end == null ? "ongoing" : EnumSpelling.of(end.how).replace('-', ' ');
    }

    /** What was done about it, or why nothing was. */
    public String done() {
        if (taint == null) {
            return action;
        }
        return (taint == NodeFlag.TAINTED
                        ? "Tainted. "
                        : taint == NodeFlag.WOULD_TAINT ? "Would have been tainted. " : "Its taint was withheld. ")
                + action;
    }

    Overload ended(Instant at, Ending how) {
        return new Overload(
                node, start, new End(at.isBefore(start) ? start : at, how), cause, peak, behind, taint, action);
    }

    Overload with(@Nullable NodeFlag newTaint, String newAction) {
        return new Overload(node, start, end, cause, peak, behind, newTaint, newAction);
    }
}
