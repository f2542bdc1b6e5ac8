package dev.loadline.cli.report;

import dev.loadline.core.history.HistoryChart;

/** A chart of the history, with its legend. */
final class TotalsChart {
    private TotalsChart() {}

    static Html of(HistoryChart chart) {
        return Html.of(
                """
                <figure class="totals"><figcaption>%s</figcaption><svg role="img" aria-label="%s over time" viewBox="%s">\
                <path class="grid" d="%s"/>%s%s</svg><p class="legend">%s</p></figure>""",
                chart.title(),
                chart.title(),
                HistoryChart.VIEW_BOX,
                chart.grid(),
                Html.join(chart.labels().stream()
                        .map(label -> Html.of(
                                "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>",
                                label.x(), label.y(), label.anchor(), label.text()))),
                Html.join(chart.lines().stream()
                        .map(line -> Html.of("<path class=\"line %s\" d=\"%s\"/>", line.tone(), line.path()))),
                Html.join(chart.lines().stream()
                        .map(line -> Html.of("<span><i class=\"line %s\"></i>%s</span>", line.tone(), line.name()))));
    }
}
