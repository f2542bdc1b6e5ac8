package dev.loadline.core.history;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.api.ClusterResourceStatsStatus;
import dev.loadline.api.PastOverload;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Texts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a history as the status of a ClusterResourceStats. */
public final class HistoryFormat {
    static final List<String> TIME_COLUMNS = List.of("start", "seconds", "measuredSeconds");
    static final int MAX_TEXT = 300;

    /** Of the object's 128 KiB. The rest is for its metadata. */
    private static final int MAX_BYTES = 124 * 1024;
    /** Each text loses this many characters at a time until all fit. */
    private static final int TEXT_STEP = 20;

    private static final MathContext MEAN_DIGITS = new MathContext(6);
    private static final ObjectMapper JSON = new ObjectMapper();

    private HistoryFormat() {}

    /** If it would be too large, the texts are shortened. Only if that is not enough do the oldest overloads go. */
    public static ClusterResourceStatsStatus of(ClusterHistory history) {
        var status = new ClusterResourceStatsStatus();
        status.updatedAt = history.updatedAt().truncatedTo(ChronoUnit.MILLIS).toString();
        status.columns = Stream.concat(
                        TIME_COLUMNS.stream(), Stream.of(Figure.values()).map(Figure::key))
                .collect(Collectors.joining(","));
        status.hours = history.hours().stream().map(HistoryFormat::row).toList();
        status.days = history.days().stream().map(HistoryFormat::row).toList();
        List<Overload> kept = history.overloads();
        int maxText = MAX_TEXT;
        status.overloads = stored(kept, maxText);
        while (bytes(status) > MAX_BYTES && !kept.isEmpty()) {
            if (maxText > 2 * TEXT_STEP) {
                maxText -= TEXT_STEP;
            } else {
                kept = kept.subList(1, kept.size());
            }
            status.overloads = stored(kept, maxText);
        }
        return status;
    }

    /** As the API server counts: it writes each of three characters as a six-byte escape. */
    private static long bytes(ClusterResourceStatsStatus status) {
        String json = JSON.valueToTree(status).toString();
        return json.getBytes(StandardCharsets.UTF_8).length
                + 5 * json.chars().filter(c -> c == '<' || c == '>' || c == '&').count();
    }

    private static String row(Totals totals) {
        return Stream.concat(
                        Stream.of(totals.start().toString(), exact(totals.seconds()), exact(totals.measuredSeconds())),
                        Stream.of(Figure.values()).map(figure -> cell(figure, totals.get(figure))))
                .collect(Collectors.joining(","));
    }

    private static String cell(Figure figure, @Nullable Double value) {
        if (value == null || !Double.isFinite(value)) {
            return "";
        }
        return figure.inBytes() ? BigDecimal.valueOf(value).round(MEAN_DIGITS).toString() : exact(value);
    }

    private static String exact(double value) {
        return BigDecimal.valueOf(value)
                .setScale(3, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static List<PastOverload> stored(List<Overload> overloads, int maxText) {
        return overloads.stream().map(overload -> stored(overload, maxText)).toList();
    }

    private static PastOverload stored(Overload overload, int maxText) {
        var stored = new PastOverload();
        stored.node = overload.node();
        stored.start = overload.start().truncatedTo(ChronoUnit.SECONDS).toString();
        if (overload.end() != null) {
            stored.end = overload.end().at().truncatedTo(ChronoUnit.SECONDS).toString();
            stored.ending = EnumSpelling.of(overload.end().how());
        }
        stored.cause = overload.cause();
        stored.peak = overload.peak();
        stored.behind = shortened(overload.behind(), maxText);
        stored.taint = overload.taint() == null ? null : EnumSpelling.of(overload.taint());
        stored.action = shortened(overload.action(), maxText);
        return stored;
    }

    private static String shortened(String text, int maxLength) {
        return Texts.printable(text.length() <= maxLength ? text : Texts.cut(text, maxLength - 3) + "...");
    }
}
