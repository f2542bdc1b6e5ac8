package dev.loadline.core.history;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Durations;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a history that someone asked for, as the plugin and the dashboard show it.
 *
 * @param totals of the whole cluster, oldest first
 * @param overloads newest first
 * @param overloadsFrom present if older ones within the time asked for are no longer kept
 */
public record HistoryView(
        Instant updatedAt,
        Period period,
        List<Totals> totals,
        List<Overload> overloads,
        @Nullable Instant overloadsFrom) {
    public static final Duration DEFAULT_SINCE = Duration.ofDays(7);
    public static final Duration ALL = Period.DAY.kept();
    public static final String SINCE_FORMS = "a time such as 90m, 12h or 7d";

    private static final Pattern DAYS = Pattern.compile("(?i) *([0-9]{1,4}(?:[.][0-9]{1,6})?) *d(?:ays?)?(.*)");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** One figure in words: for the first and the last period, and if it is a sum for all of them. */
    public record Change(String figure, String then, String now, String inAll) {}

    /** {@code node} is empty for every node's overloads. */
    public static HistoryView of(ClusterHistory history, Duration since, String node, Instant now) {
        Instant from = now.minus(since);
        // A young history has too few days to draw, and all its hours.
        boolean hoursSuffice = since.compareTo(Period.HOUR.kept()) <= 0
                || history.days().stream().allMatch(day -> day.start().isAfter(now.minus(Period.HOUR.kept())));
        Period period = hoursSuffice ? Period.HOUR : Period.DAY;
        List<Overload> all = history.overloads();
        return new HistoryView(
                history.updatedAt(),
                period,
                (hoursSuffice ? history.hours() : history.days())
                        .stream()
                                .filter(row -> row.start().plus(period.length()).isAfter(from))
                                .toList(),
                all.stream()
                        .filter(overload -> node.isEmpty() || node.equals(overload.node()))
                        .filter(overload ->
                                overload.end() == null || overload.end().at().isAfter(from))
                        .sorted(Overload.OLDEST_FIRST.reversed())
                        .toList(),
                all.size() == ClusterHistory.MAX_OVERLOADS && all.get(0).start().isAfter(from)
                        ? all.get(0).start()
                        : null);
    }

    /** As {@link Durations} reads it, and with days too. */
    public static Optional<Duration> parseSince(String text) {
        Matcher days = DAYS.matcher(text);
        return !days.matches()
                ? Durations.parse(text)
                : Durations.parse(days.group(2).isBlank() ? "0" : days.group(2))
                        .map(rest -> rest.plusMinutes(Math.round(Double.parseDouble(days.group(1)) * 24 * 60)));
    }

    /** In UTC, to the minute. */
    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** Empty if nothing was measured. */
    public List<Change> changes() {
        return totals.stream().reduce(Totals::plus).stream()
                .flatMap(all -> Stream.of(Figure.values())
                        .map(figure -> new Change(
                                figure.title(),
                                figure.words(totals.get(0).get(figure)),
                                figure.words(totals.get(totals.size() - 1).get(figure)),
                                figure.over == Figure.Over.SUM ? figure.words(all.get(figure)) : "")))
                .toList();
    }

    /** What the figures rest on. */
    public String basis() {
        if (totals.isEmpty()) {
            return "Nothing was measured in that time.";
        }
        String unit = EnumSpelling.of(period);
        return "Measured for %s, up to %s UTC. Then is the %s from %s, and now the %3$s from %s. Amounts are means, and use is that of the nodes with fresh stats."
                .formatted(
                        Words.age(Duration.ofSeconds(Math.round(
                                totals.stream().mapToDouble(Totals::seconds).sum()))),
                        time(updatedAt),
                        unit,
                        time(totals.get(0).start()),
                        time(totals.get(totals.size() - 1).start()));
    }

    /** How many overloads there were. */
    public String overloadsInWords() {
        return (overloads.isEmpty() ? "No overload" : Words.count(overloads.size(), "overload"))
                + (overloadsFrom == null
                        ? " in that time."
                        : " since %s UTC. Only the cluster's last %d are kept."
                                .formatted(time(overloadsFrom), ClusterHistory.MAX_OVERLOADS));
    }

    public List<HistoryChart> charts() {
        return totals.isEmpty() ? List.of() : HistoryChart.all(this);
    }

    /** Figures are in base units, and one that was not measured is left out. */
    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        if (!totals.isEmpty()) {
            json.put("updatedAt", updatedAt.toString());
        }
        ArrayNode rows = json.put("period", EnumSpelling.of(period)).putArray("totals");
        for (Totals row : totals) {
            ObjectNode item =
                    rows.addObject().put("start", row.start().toString()).put("seconds", Math.round(row.seconds()));
            row.figures()
                    .forEach((figure, value) -> item.put(
                            figure.key(),
                            BigDecimal.valueOf(value).setScale(figure.inBytes() ? 0 : 3, RoundingMode.HALF_UP)));
        }
        ArrayNode items = json.putArray("overloads");
        for (Overload overload : overloads) {
            ObjectNode item = items.addObject()
                    .put("node", overload.node())
                    .put("start", overload.start().toString());
            if (overload.end() != null) {
                item.put("end", overload.end().at().toString());
            }
            item.put("seconds", overload.lasted(updatedAt).toSeconds())
                    .put("ending", overload.endingInWords())
                    .put("cause", overload.cause())
                    .put("peak", overload.peak())
                    .put("behind", overload.behind())
                    .put("done", overload.done());
        }
        return json;
    }
}
