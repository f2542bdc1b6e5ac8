package dev.loadline.core.history;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;

/** What totals are added up by, and for how long they are kept. */
public enum Period {
    HOUR(ChronoUnit.HOURS, 8),
    DAY(ChronoUnit.DAYS, 90);

    private final ChronoUnit unit;
    private final int keptDays;

    Period(ChronoUnit unit, int keptDays) {
        this.unit = unit;
        this.keptDays = keptDays;
    }

    public Duration length() {
        return unit.getDuration();
    }

    Duration kept() {
        return Duration.ofDays(keptDays);
    }

    /** The rows that are still kept at the time of these totals, with them added to their own. Oldest first. */
    List<Totals> add(List<Totals> rows, Totals more) {
        var byStart = new TreeMap<Instant, Totals>();
        rows.forEach(row -> byStart.put(row.start(), row));
        Instant start = more.start().truncatedTo(unit);
        byStart.merge(start, more.from(start), Totals::plus);
        return List.copyOf(byStart.tailMap(start.minus(kept()), false).values());
    }

    /** Whether a row could start then. */
    boolean holds(Instant start, Instant now) {
        return start.equals(start.truncatedTo(unit))
                && !start.isAfter(now)
                && start.isAfter(now.minus(kept()).minus(length()));
    }
}
