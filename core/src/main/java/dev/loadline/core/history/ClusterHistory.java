package dev.loadline.core.history;

import java.time.Instant;
import java.util.List;

/**
 * What a ClusterResourceStats holds. Each list has its oldest first.
 *
 * @param updatedAt the time up to which it was measured
 */
public record ClusterHistory(Instant updatedAt, List<Totals> hours, List<Totals> days, List<Overload> overloads) {
    public static final ClusterHistory EMPTY = new ClusterHistory(Instant.EPOCH, List.of(), List.of(), List.of());

    static final int MAX_OVERLOADS = 200;
}
