package dev.loadline.operator.dashboard.api;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.nodeload.ResourceUsage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts and sums over nodes. Only those with fresh stats count toward CPU and memory. */
public record ClusterSummary(
        int nodeCount,
        Map<String, Long> levels,
        Map<String, Long> flags,
        @Nullable Total cpu,
        @Nullable Total memory) {

    static final List<Level> LEVELS = List.of(Level.LOW, Level.MEDIUM, Level.HIGH, Level.UNKNOWN);

    /** In cores or bytes. Requests are absent unless every node that counts has reported them. */
    public record Total(
            double total,
            double used,
            int usedPercent,
            @Nullable Double requested,
            @Nullable Integer requestedPercent) {}

    static ClusterSummary of(List<NodeRow> rows) {
        var levels = count(LEVELS, rows.stream().map(NodeRow::load));
        var flags = count(List.of(NodeFlag.values()), rows.stream().flatMap(row -> row.flags().stream()));
        return new ClusterSummary(
                rows.size(), levels, flags, total(rows, row -> row.cpu()), total(rows, row -> row.memory()));
    }

    private static <E extends Enum<E>> Map<String, Long> count(List<E> keys, Stream<E> found) {
        Map<String, Long> counts = new LinkedHashMap<>();
        keys.forEach(key -> counts.put(EnumSpelling.of(key), 0L));
        found.forEach(key -> counts.merge(EnumSpelling.of(key), 1L, Long::sum));
        return counts;
    }

    private static @Nullable Total total(List<NodeRow> rows, Function<NodeRow, @Nullable ResourceUsage> resource) {
        double total = 0;
        double allocatable = 0;
        double used = 0;
        double requested = 0;
        for (NodeRow row : rows) {
            ResourceUsage usage = resource.apply(row);
            if (usage != null && row.fresh()) {
                total += usage.total().doubleValue();
                allocatable += usage.allocatable().doubleValue();
                used += usage.used().doubleValue();
                requested += Objects.<Number>requireNonNullElse(usage.requested(), Double.NaN)
                        .doubleValue();
            }
        }
        if (total == 0) {
            return null;
        }
        boolean known = !Double.isNaN(requested);
        return new Total(
                total,
                ResourceUsage.millicores(used),
                (int) Math.round(100 * used / total),
                known ? ResourceUsage.millicores(requested) : null,
                known ? ResourceUsage.percent(requested, allocatable) : null);
    }
}
