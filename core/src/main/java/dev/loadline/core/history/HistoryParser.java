package dev.loadline.core.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Texts;
import dev.loadline.core.nodeload.NodeFlag;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the status of a ClusterResourceStats. A row or an overload that makes no sense is left out, and the rest is kept. */
public final class HistoryParser {
    /** The clocks of two replicas, or of a replica and the plugin, may differ by this much. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(2);

    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,20}(\\.[0-9]{1,20})?(E\\+[01]?[0-9])?");

    private HistoryParser() {}

    public static ClusterHistory parse(JsonNode status, Instant now) {
        Instant latest = now.plus(CLOCK_SKEW);
        List<String> columns = List.of(status.path("columns").asText().split(",", -1));
        List<Totals> hours = rows(status.path("hours"), columns, Period.HOUR, latest);
        List<Overload> overloads = status.path("overloads")
                .valueStream()
                .flatMap(entry -> overload(entry, latest).stream())
                .sorted(Overload.OLDEST_FIRST)
                .toList();
        return new ClusterHistory(
                time(status.path("updatedAt").asText(), latest)
                        .orElse(
                                hours.isEmpty()
                                        ? Instant.EPOCH
                                        : hours.get(hours.size() - 1).start()),
                hours,
                rows(status.path("days"), columns, Period.DAY, latest),
                List.copyOf(overloads.subList(
                        Math.max(0, overloads.size() - ClusterHistory.MAX_OVERLOADS), overloads.size())));
    }

    private static List<Totals> rows(JsonNode rows, List<String> columns, Period period, Instant latest) {
        var byStart = new TreeMap<Instant, Totals>();
        rows.valueStream()
                .flatMap(row -> totals(row.asText().split(",", columns.size() + 1), columns, latest).stream())
                .filter(totals -> period.holds(totals.start(), latest)
                        && totals.seconds() < 2 * period.length().toSeconds())
                .forEach(totals -> byStart.put(totals.start(), totals));
        return List.copyOf(byStart.values());
    }

    private static Optional<Totals> totals(String[] cells, List<String> columns, Instant latest) {
        if (cells.length != columns.size()) {
            return Optional.empty();
        }
        Function<String, String> cell = key -> columns.contains(key) ? cells[columns.indexOf(key)] : "";
        var figures = new EnumMap<Figure, Double>(Figure.class);
        for (Figure figure : Figure.values()) {
            number(cell.apply(figure.key())).ifPresent(value -> figures.put(figure, value));
        }
        return time(cell.apply("start"), latest)
                .flatMap(start -> number(cell.apply("seconds"))
                        .map(seconds -> new Totals(
                                start,
                                seconds,
                                Math.min(
                                        seconds,
                                        number(cell.apply("measuredSeconds")).orElse(0.0)),
                                figures)));
    }

    private static Optional<Overload> overload(JsonNode entry, Instant latest) {
        Instant start = time(entry.path("start").asText(), latest).orElse(null);
        Instant end = time(entry.path("end").asText(), latest).orElse(null);
        boolean whole = !text(entry, "node").isEmpty()
                && !text(entry, "cause").isEmpty()
                && entry.path("peak").isNumber()
                && Double.isFinite(entry.path("peak").asDouble());
        if (start == null || !whole || (end == null ? entry.has("end") : end.isBefore(start))) {
            return Optional.empty();
        }
        return Optional.of(new Overload(
                text(entry, "node"),
                start,
                end == null
                        ? null
                        : new Overload.End(
                                end,
                                EnumSpelling.parse(Overload.Ending.class, text(entry, "ending"))
                                        .orElse(Overload.Ending.COOLED)),
                text(entry, "cause"),
                entry.path("peak").asDouble(),
                text(entry, "behind"),
                EnumSpelling.parse(NodeFlag.class, text(entry, "taint"))
                        .filter(OverloadNotes.TAINTS::contains)
                        .orElse(null),
                text(entry, "action")));
    }

    private static String text(JsonNode entry, String field) {
        return Texts.cut(entry.path(field).textValue(), HistoryFormat.MAX_TEXT);
    }

    private static Optional<Double> number(String text) {
        return NUMBER.matcher(text).matches() ? Optional.of(Double.parseDouble(text)) : Optional.empty();
    }

    private static Optional<Instant> time(String text, Instant latest) {
        try {
            return Optional.of(Instant.parse(text))
                    .filter(time -> time.isAfter(Instant.EPOCH) && !time.isAfter(latest));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
