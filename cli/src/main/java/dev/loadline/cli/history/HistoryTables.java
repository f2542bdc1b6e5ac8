package dev.loadline.cli.history;

import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.common.Words;
import dev.loadline.core.history.HistoryView;
import dev.loadline.core.history.Overload;
import java.util.List;

/** A history in each format. CSV holds the overloads. */
public final class HistoryTables {
    private static final String INDENT = "  ";

    private HistoryTables() {}

    public static void print(HistoryView view, Format format, Terminal terminal, List<String> notes) {
        switch (format) {
            case JSON -> Table.printJson(terminal, view.json(), notes);
            case CSV -> forPrograms(view).printCsv(terminal);
            default -> printText(view, view.overloads().size(), terminal);
        }
        terminal.notes(notes);
    }

    /** An overload takes several lines, since its texts would make a table too wide to read. */
    public static void printText(HistoryView view, int maxOverloads, Terminal terminal) {
        terminal.heading(view.overloadsInWords());
        for (Overload overload : view.overloads().stream().limit(maxOverloads).toList()) {
            terminal.line("");
            terminal.line(INDENT
                    + "%s UTC  %s: %s, peak %s, for %s (%s)"
                            .formatted(
                                    HistoryView.time(overload.start()),
                                    overload.node(),
                                    overload.cause(),
                                    overload.peakInWords(),
                                    Words.age(overload.lasted(view.updatedAt())),
                                    overload.endingInWords()));
            if (!overload.behind().isEmpty()) {
                terminal.line(INDENT + INDENT + "Behind it: " + overload.behind());
            }
            terminal.line(INDENT + INDENT + overload.done());
        }
        if (view.overloads().size() > maxOverloads) {
            terminal.line(INDENT
                    + "... and %d more, which kubectl loadline history lists"
                            .formatted(view.overloads().size() - maxOverloads));
        }
        terminal.line("");
        terminal.heading(view.basis());
        if (!view.totals().isEmpty()) {
            changes(view).printAligned(terminal, INDENT);
        }
    }

    public static Table<HistoryView.Change> changes(HistoryView view) {
        return new Table<>(
                List.of(
                        Column.text("CLUSTER", "figure", HistoryView.Change::figure),
                        Column.text("THEN", "then", HistoryView.Change::then),
                        Column.text("NOW", "now", HistoryView.Change::now),
                        Column.text("IN-ALL", "inAll", HistoryView.Change::inAll)),
                view.changes());
    }

    /** For a page, where cells wrap. */
    public static Table<Overload> overloads(HistoryView view) {
        return new Table<>(
                List.of(
                        Column.text("START-(UTC)", "start", overload -> HistoryView.time(overload.start())),
                        Column.text("NODE", "node", Overload::node),
                        Column.duration("LASTED", "seconds", overload -> overload.lasted(view.updatedAt())),
                        Column.text("CAUSE", "cause", overload -> overload.cause() + ", " + overload.peakInWords()),
                        Column.text("BEHIND-IT", "behind", Overload::behind),
                        Column.text("DONE", "done", Overload::done)),
                view.overloads());
    }

    private static Table<Overload> forPrograms(HistoryView view) {
        return new Table<>(
                List.of(
                        Column.text("NODE", "node", Overload::node),
                        Column.text("START", "start", Overload::start),
                        Column.text(
                                "END",
                                "end",
                                overload -> overload.end() == null
                                        ? null
                                        : overload.end().at()),
                        Column.duration("LASTED", "seconds", overload -> overload.lasted(view.updatedAt())),
                        Column.text("ENDING", "ending", Overload::endingInWords),
                        Column.text("CAUSE", "cause", Overload::cause),
                        Column.count("PEAK", "peak", Overload::peak),
                        Column.text("BEHIND", "behind", Overload::behind),
                        Column.text("DONE", "done", Overload::done)),
                view.overloads());
    }
}
