package dev.loadline.operator.dashboard.history;

import dev.loadline.core.model.stats.Level;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node's history, oldest first. Each list of values is as long as {@code times}, and a value is the highest of its
 * step.
 *
 * @param monitors those that there was room for
 * @param changes the first may be older than the figures
 */
public record HistorySeries(
        List<Instant> times,
        Map<HistoryFigure, List<@Nullable Integer>> percents,
        Map<String, List<@Nullable Float>> monitors,
        List<LevelChange> changes) {

    /** What held of the node from {@code at} on. In a dry run, {@code tainted} says that it would have been. */
    public record LevelChange(Instant at, Level load, boolean overloaded, boolean tainted) {}
}
