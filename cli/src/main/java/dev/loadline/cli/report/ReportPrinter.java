package dev.loadline.cli.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.history.HistoryTables;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.output.Terminal;
import dev.loadline.cli.top.TopWorkloads;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.disruption.plan.Load;
import dev.loadline.core.disruption.plan.Move;
import java.util.ArrayList;
import java.util.List;

/** Prints the findings in each format. CSV holds the table of nodes. */
public final class ReportPrinter {
    private static final String INDENT = "  ";
    private static final int MAX_ROWS = 20;
    private static final int MAX_OVERLOADS = 3;

    private ReportPrinter() {}

    public static void print(Findings findings, Terminal terminal, Format format, List<String> notes) {
        switch (format) {
            case CSV -> Tables.nodes(findings).printCsv(terminal);
            case JSON -> Table.printJson(terminal, json(findings), notes);
            case HTML -> terminal.out().print(new HtmlReport(findings, notes).page());
            case TABLE, PATCH -> printText(findings, terminal);
        }
        terminal.notes(notes);
    }

    private static void printText(Findings findings, Terminal terminal) {
        var sentences = new Sentences(findings);
        terminal.line(sentences.basis());
        section(terminal, sentences.balance(), Tables.spreads(findings));
        section(
                terminal,
                Sentences.OVER + (findings.over().isEmpty() ? ": none." : ""),
                Tables.workloads(findings.over(), findings));
        section(
                terminal,
                Sentences.UNDER + (findings.under().isEmpty() ? ": none." : ""),
                Tables.workloads(findings.under(), findings));
        section(terminal, sentences.waste(), Tables.waste(findings));

        terminal.line("");
        terminal.heading(Sentences.BY_ITSELF);
        section(terminal, sentences.moves(), Tables.moves(findings));
        List<Findings.HotNode> uncooled = findings.uncooled();
        uncooled.stream().limit(MAX_ROWS).forEach(node -> terminal.line(INDENT + Sentences.uncooled(node)));
        if (uncooled.size() > MAX_ROWS) {
            terminal.line(INDENT + Table.more(uncooled.size() - MAX_ROWS));
        }
        terminal.line("");
        terminal.heading(sentences.packing());
        sentences.packingDetails().forEach(line -> terminal.line(INDENT + line));

        terminal.line("");
        terminal.heading(Sentences.WITH_OTHERS);
        section(terminal, sentences.pools(), Tables.pools(findings));
        findings.history().ifPresent(history -> {
            terminal.line("");
            terminal.heading(Sentences.HISTORY);
            terminal.line("");
            HistoryTables.printText(history, MAX_OVERLOADS, terminal);
        });
        terminal.line("");
        sentences.caveats().forEach(terminal::line);
    }

    private static void section(Terminal terminal, String heading, Table<?> table) {
        terminal.line("");
        terminal.heading(heading);
        if (!table.rows().isEmpty()) {
            table.printFirst(terminal, MAX_ROWS, INDENT);
        }
    }

    private static ObjectNode json(Findings findings) {
        ObjectNode report = JsonNodeFactory.instance
                .objectNode()
                .put("context", findings.context())
                .put("takenAt", findings.takenAt().toString())
                .put("source", EnumSpelling.of(findings.source()))
                .put("readings", findings.readings())
                .put("sampledSeconds", findings.sampledFor().toSeconds())
                .put("pods", findings.pods())
                .put("unmeasuredNodes", findings.unmeasuredNodes())
                .put("busiestPercent", Table.rounded(findings.busiestPercent()))
                .put("busiestAfterMovesPercent", Table.rounded(findings.busiestAfterMovesPercent()))
                .put("overloadedNodes", findings.overloadedNow())
                .put("nodesFreedByPack", findings.freed().size())
                .put("emptyNodes", findings.packing().alreadyEmpty().size());
        findings.namespacesToOptIn(findings.packing().replaced().stream())
                .forEach(report.putArray("packNeedsOptIn")::add);
        report.set("pools", Tables.pools(findings).json());
        report.set("waste", Tables.waste(findings).json());
        findings.unjudged().forEach(report.putObject("unjudgedPods")::put);
        report.set("spread", Tables.spreads(findings).json());
        report.set("overRequests", workloads(findings.over(), findings));

        report.set("underRequests", workloads(findings.under(), findings));

        report.set("moves", moves(findings));
        findings.holds().forEach(report.putArray("movesHeldBy")::add);
        ArrayNode uncooled = report.putArray("uncooledNodes");
        findings.uncooled()
                .forEach(hot -> uncooled.addObject()
                        .put("name", hot.node().name())
                        .put("why", hot.whyNone())
                        .put("overloadedReadings", hot.readings().overloaded())
                        .put("peakPercent", hot.readings().peakPercent()));
        report.set("nodes", Tables.nodes(findings).json());
        findings.history().ifPresent(history -> report.set("history", history.json()));
        return report;
    }

    private static ArrayNode workloads(List<WorkloadGap> gaps, Findings findings) {
        var columns = new ArrayList<>(TopWorkloads.COLUMNS);
        columns.add(Column.duration("OBSERVED", "observedSeconds", findings::observed));
        return new Table<>(
                        columns,
                        gaps.stream().map(WorkloadGap::workload).distinct().toList())
                .json();
    }

    private static ArrayNode moves(Findings findings) {
        ArrayNode moves = JsonNodeFactory.instance.arrayNode();
        for (Findings.Step step : findings.steps()) {
            Move move = step.move();
            ObjectNode item = moves.addObject()
                    .put("namespace", move.pod().namespace())
                    .put("pod", move.pod().name())
                    .put("optedIn", findings.optedIn().test(move.pod()));
            item.set("from", end(step.from(), move));
            item.set("to", end(step.to(), move));
        }
        return moves;
    }

    private static ObjectNode end(NodeFigures node, Move move) {
        Load before = node.afterMoves();
        Load after = node.after(move).afterMoves();
        return JsonNodeFactory.instance
                .objectNode()
                .put("node", node.name())
                .put("cpuBeforePercent", Table.rounded(before.cpuPercent()))
                .put("cpuAfterPercent", Table.rounded(after.cpuPercent()))
                .put("memoryBeforePercent", Table.rounded(before.memoryPercent()))
                .put("memoryAfterPercent", Table.rounded(after.memoryPercent()));
    }
}
