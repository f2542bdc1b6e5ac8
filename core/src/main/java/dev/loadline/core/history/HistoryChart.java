package dev.loadline.core.history;

import dev.loadline.core.common.EnumSpelling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Some totals over time, laid out for the dashboard and the report to draw in SVG. A line has a step for each period, and
 * a gap where nothing was measured.
 */
public record HistoryChart(String title, List<Line> lines, List<Label> labels, String grid) {
    public static final String VIEW_BOX = "0 0 440 176";

    private static final double LEFT = 72;
    private static final double RIGHT = 436;
    private static final double TOP = 8;
    private static final double BOTTOM = 156;
    private static final int GRID_LINES = 4;
    /** A change of leader leaves no gap. */
    private static final double WHOLE_FROM_SHARE = 0.9;

    private record Span(Instant from, Instant to) {}

    /** {@code tone} is its class in the style sheets. */
    public record Line(String name, String tone, String path) {}

    public record Label(long x, long y, String anchor, String text) {}

    static List<HistoryChart> all(HistoryView view) {
        return List.of(
                of(
                        "CPU",
                        view,
                        List.of(Figure.CPU_ALLOCATABLE, Figure.CPU_WRITTEN, Figure.CPU_REQUESTED, Figure.CPU_USED)),
                of(
                        "Memory",
                        view,
                        List.of(
                                Figure.MEMORY_ALLOCATABLE,
                                Figure.MEMORY_WRITTEN,
                                Figure.MEMORY_REQUESTED,
                                Figure.MEMORY_USED)),
                of("Nodes", view, List.of(Figure.NODES)),
                of("Overload", view, List.of(Figure.OVERLOADED_MINUTES)));
    }

    private static HistoryChart of(String title, HistoryView view, List<Figure> figures) {
        List<Totals> rows = view.totals();
        Figure first = figures.get(0);
        double step = step(
                first,
                rows.stream()
                        .flatMap(row -> figures.stream().map(row::get))
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue)
                        .max()
                        .orElse(0));
        var labels = new ArrayList<Label>();
        var grid = new StringBuilder();
        for (int i = 0; i <= GRID_LINES; i++) {
            long y = Math.round(y((double) i / GRID_LINES));
            grid.append("M%d %dH%d".formatted((long) LEFT, y, (long) RIGHT));
            labels.add(new Label((long) LEFT - 6, y + 4, "end", first.words(i * step)));
        }
        labels.add(new Label(
                (long) LEFT,
                (long) BOTTOM + 17,
                "start",
                HistoryView.time(whole(view).from())));
        labels.add(new Label(
                (long) RIGHT,
                (long) BOTTOM + 17,
                "end",
                HistoryView.time(whole(view).to()) + " UTC"));
        return new HistoryChart(
                title,
                figures.stream()
                        .map(figure -> new Line(
                                figure.title(),
                                EnumSpelling.of(figure).replaceFirst("^(cpu|memory)-", ""),
                                path(figure, view, GRID_LINES * step)))
                        .toList(),
                labels,
                grid.toString());
    }

    /** A round distance between grid lines, such that they reach the highest figure. */
    private static double step(Figure figure, double highest) {
        double least = Math.max(1, highest / GRID_LINES);
        double unit = figure.inBytes() ? Math.pow(1024, Math.floor(Math.log(least) / Math.log(1024))) : 1;
        double power = unit * Math.pow(10, Math.floor(Math.log10(least / unit)));
        return power * Math.ceil(least / power);
    }

    private static String path(Figure figure, HistoryView view, double top) {
        var path = new StringBuilder();
        Instant drawnTo = Instant.MIN;
        for (int i = 0; i < view.totals().size(); i++) {
            Double value = view.totals().get(i).get(figure);
            if (value != null) {
                Span span = span(view, i);
                path.append(
                        span.from().equals(drawnTo) ? "V" : String.format(Locale.ROOT, "M%.1f ", x(span.from(), view)));
                path.append(String.format(Locale.ROOT, "%.1fH%.1f", y(value / top), x(span.to(), view)));
                drawnTo = span.to();
            }
        }
        return path.toString();
    }

    /** A period is drawn as long as it was measured: at its start if the one before it was measured too, and else at its end. */
    private static Span span(HistoryView view, int index) {
        Totals row = view.totals().get(index);
        Instant end = row.start().plus(view.period().length());
        if (view.updatedAt().isAfter(row.start()) && view.updatedAt().isBefore(end)) {
            end = view.updatedAt();
        }
        Duration measured = Duration.ofSeconds(Math.round(row.seconds()));
        if (row.seconds()
                >= WHOLE_FROM_SHARE
                        * (double) Duration.between(row.start(), end).toSeconds()) {
            return new Span(row.start(), end);
        }
        boolean follows = index > 0
                && view.totals()
                        .get(index - 1)
                        .start()
                        .plus(view.period().length())
                        .equals(row.start());
        return follows ? new Span(row.start(), row.start().plus(measured)) : new Span(end.minus(measured), end);
    }

    private static Span whole(HistoryView view) {
        return new Span(
                span(view, 0).from(), span(view, view.totals().size() - 1).to());
    }

    private static double x(Instant time, HistoryView view) {
        Span whole = whole(view);
        long millis = Math.max(1, Duration.between(whole.from(), whole.to()).toMillis());
        return LEFT
                + (RIGHT - LEFT) * (double) Duration.between(whole.from(), time).toMillis() / (double) millis;
    }

    private static double y(double share) {
        return BOTTOM - (BOTTOM - TOP) * share;
    }
}
