package dev.loadline.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.cli.history.HistoryTables;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Table;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.history.HistoryView;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The report as one page, with no script and nothing to fetch. */
final class HtmlReport {
    private static final int MAX_ROWS = 25;
    private static final int MAX_BARS = 8;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "d MMMM uuuu, HH:mm 'UTC'", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final Html LEGEND = new Html("""
            <p class="legend"><span><i class="normal"></i>in use</span><span><i class="high"></i>high</span>\
            <span><i class="overloaded"></i>overloaded</span><span><i class="mark"></i>requested</span></p>""");
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Load report for %s</title>
            <style>%s</style>
            </head>
            <body>
            <header><p class="brand">Loadline</p><h1>Load report for %s</h1><p class="quiet">%s. %s</p></header>
            <div class="cards">%s</div>
            %s
            </body>
            </html>
            """;

    private final Findings findings;
    private final Sentences sentences;
    private final List<String> notes;

    HtmlReport(Findings findings, List<String> notes) {
        this.findings = findings;
        this.notes = notes;
        sentences = new Sentences(findings);
    }

    String page() {
        return Html.of(
                        PAGE,
                        findings.context(),
                        styles(),
                        findings.context(),
                        TIME.format(findings.takenAt()),
                        sentences.basis(),
                        cards(),
                        Html.join(Stream.of(
                                balance(),
                                workloads(),
                                waste(),
                                moves(),
                                packing(),
                                pools(),
                                findings.history().map(HtmlReport::history).orElse(Html.EMPTY),
                                caveats())))
                .markup();
    }

    private Html cards() {
        String busiest = Words.percent(findings.busiestPercent());
        String after = Words.percent(findings.busiestAfterMovesPercent());
        int moves = findings.steps().size();
        String ofAll = " of " + findings.nodes().size();
        return Html.join(Stream.of(
                card(findings.overloadedNow() + ofAll, "nodes overloaded", findings.overloadedNow() == 0 ? "" : "bad"),
                card(
                        moves == 0 ? busiest : busiest + " → " + after,
                        moves == 0 ? "load of the busiest node" : "busiest node, now and after the moves",
                        ""),
                card(Integer.toString(moves), moves == 1 ? "pod to move" : "pods to move", ""),
                card(
                        findings.freed().size() + ofAll,
                        "nodes that packing could free",
                        findings.freed().isEmpty() ? "" : "good")));
    }

    private static Html card(String figure, String label, String tone) {
        return Html.of("<div class=\"card %s\"><b>%s</b>%s</div>", tone, figure, label);
    }

    private Html balance() {
        return section(
                "How uneven the nodes are",
                sentences.balance() + " Kubernetes places pods by what they request, and does not see what they use.",
                pair(
                        NodeChart.of(
                                "CPU of each node",
                                findings.nodes(),
                                Resource.CPU,
                                NodeFigures::now,
                                NodeFigures::request),
                        NodeChart.of(
                                "Memory of each node",
                                findings.nodes(),
                                Resource.MEMORY,
                                NodeFigures::now,
                                NodeFigures::request)),
                LEGEND,
                table(Tables.spreads(findings)));
    }

    private Html workloads() {
        return section(
                "Where requests are wrong",
                "A workload over its requests crowds its neighbours. One under its requests holds capacity that stays idle.",
                pair(gaps(Sentences.OVER, findings.over(), "high"), gaps(Sentences.UNDER, findings.under(), "normal")));
    }

    private Html gaps(String title, List<WorkloadGap> gaps, String tone) {
        Stream<Html> rows = gaps.stream().limit(MAX_BARS).map(gap -> {
            double most = Math.max(gap.use(), gap.request());
            return Html.of(
                    """
                    <div class="gap"><p><span>%s <small>%s</small></span><b>%s</b></p>\
                    <div class="track"><i class="%s" style="width:%s%%"></i><i class="mark" style="left:%s%%"></i></div>\
                    <small>%s, using %s of %s each and requesting %s; observed %s</small></div>""",
                    gap.workload().name(),
                    gap.workload().namespace(),
                    gap.totalInWords(),
                    tone,
                    100 * gap.use() / most,
                    100 * gap.request() / most,
                    Words.count(gap.workload().pods(), "pod"),
                    gap.words(gap.use()),
                    gap.resource().word(),
                    gap.words(gap.request()),
                    Column.observed(findings.observed(gap.workload())));
        });
        return Html.of(
                "<figure><figcaption>%s</figcaption>%s%s</figure>",
                title,
                gaps.isEmpty() ? new Html("<p class=\"quiet\">None.</p>") : Html.join(rows),
                rest(gaps.size() - MAX_BARS));
    }

    private Html waste() {
        return section("What is requested and not used", sentences.waste(), table(Tables.waste(findings)));
    }

    private Html pools() {
        return section(Sentences.WITH_OTHERS, sentences.pools(), table(Tables.pools(findings)));
    }

    private Html moves() {
        Stream<Html> charts = Arrays.stream(Resource.values())
                .filter(resource -> findings.steps().stream()
                        .anyMatch(step -> step.move().by().contains(resource)))
                .map(resource -> pair(
                        NodeChart.of("Now: " + resource.word(), findings.nodes(), resource, NodeFigures::now, null),
                        NodeChart.of(
                                "After the moves: " + resource.word(),
                                findings.nodes(),
                                resource,
                                NodeFigures::afterMoves,
                                null)));
        List<String> uncooled =
                findings.uncooled().stream().map(Sentences::uncooled).toList();
        return section(
                "What Loadline would gain by moving pods",
                sentences.moves(),
                Html.join(charts),
                table(Tables.moves(findings)),
                list(uncooled));
    }

    private Html packing() {
        int freed = findings.freed().size();
        Html bar = Html.of(
                "<div class=\"share\"><span class=\"normal\" style=\"flex:%s\">%s in use</span><span class=\"freed\" style=\"flex:%s\">%s freed</span></div>",
                findings.nodes().size() - freed, findings.nodes().size() - freed, freed, freed);
        return section(
                "What Loadline would gain by packing",
                sentences.packing(),
                freed == 0 ? Html.EMPTY : bar,
                list(sentences.packingDetails()));
    }

    private static Html history(HistoryView view) {
        return section(
                Sentences.HISTORY,
                view.basis(),
                Html.of(
                        "<div class=\"pair\">%s</div>",
                        Html.join(view.charts().stream().map(TotalsChart::of))),
                table(HistoryTables.changes(view)),
                Html.of("<h3>%s</h3>", view.overloadsInWords()),
                table(HistoryTables.overloads(view)));
    }

    private Html caveats() {
        Stream<String> missing = notes.stream().map(note -> "Note: " + note + ".");
        return Html.of(
                "<footer><h2>What these figures rest on</h2>%s</footer>",
                list(Stream.concat(sentences.caveats().stream(), missing).toList()));
    }

    private static Html section(String heading, String lead, Html... parts) {
        return Html.of(
                "<section><h2>%s</h2><p class=\"lead\">%s</p>%s</section>",
                heading, lead, Html.join(Arrays.stream(parts)));
    }

    private static Html pair(Html left, Html right) {
        return Html.of("<div class=\"pair\">%s%s</div>", left, right);
    }

    private static Html list(List<String> lines) {
        return lines.isEmpty()
                ? Html.EMPTY
                : Html.of(
                        "<ul>%s</ul>%s",
                        Html.join(lines.stream().limit(MAX_ROWS).map(line -> Html.of("<li>%s</li>", line))),
                        rest(lines.size() - MAX_ROWS));
    }

    private static <T> Html table(Table<T> table) {
        if (table.rows().isEmpty()) {
            return Html.EMPTY;
        }
        Stream<Html> headings = table.columns().stream()
                .map(column -> Html.of("<th>%s</th>", column.heading().replace('-', ' ')));
        Stream<Html> rows = table.rows().stream()
                .limit(MAX_ROWS)
                .map(row -> Html.of(
                        "<tr>%s</tr>",
                        Html.join(table.columns().stream()
                                .map(column -> Html.of(
                                        "<td>%s</td>", column.inWords(row).replace("->", "→"))))));
        return Html.of(
                "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>%s</tr></thead><tbody>%s</tbody></table></div>%s",
                Html.join(headings), Html.join(rows), rest(table.rows().size() - MAX_ROWS));
    }

    private static Html rest(int rows) {
        return rows <= 0 ? Html.EMPTY : Html.of("<p class=\"quiet\">And %s more.</p>", rows);
    }

    private static Html styles() {
        try (InputStream css = Objects.requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            return new Html(new String(css.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
