package dev.loadline.cli.report;

import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Table;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Move;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The report's tables. */
final class Tables {
    private Tables() {}

    static Table<Spread> spreads(Findings findings) {
        return new Table<>(
                List.of(
                        Column.text("PER-NODE", "what", Spread::what),
                        Column.percent("LOWEST", "lowestPercent", Spread::lowest),
                        Column.percent("MEDIAN", "medianPercent", Spread::median),
                        Column.percent("HIGHEST", "highestPercent", Spread::highest),
                        Column.count("STD-DEV", "standardDeviationPoints", Spread::standardDeviation)),
                findings.spreads());
    }

    static Table<NodeFigures> nodes(Findings findings) {
        Set<String> freed = findings.freed().stream().map(NodeFigures::name).collect(Collectors.toSet());
        return new Table<>(
                List.of(
                        Column.text("NODE", "name", NodeFigures::name),
                        Column.percent("CPU", "cpuPercent", node -> node.now().cpuPercent()),
                        Column.percent(
                                "CPU-REQUESTED",
                                "cpuRequestPercent",
                                node -> node.request().cpuPercent()),
                        Column.percent(
                                "CPU-AFTER",
                                "cpuAfterMovesPercent",
                                node -> node.afterMoves().cpuPercent()),
                        Column.percent(
                                "MEMORY", "memoryPercent", node -> node.now().memoryPercent()),
                        Column.percent(
                                "MEMORY-REQUESTED",
                                "memoryRequestPercent",
                                node -> node.request().memoryPercent()),
                        Column.percent(
                                "MEMORY-AFTER",
                                "memoryAfterMovesPercent",
                                node -> node.afterMoves().memoryPercent()),
                        Column.text("PACK", "pack", node -> freed.contains(node.name()) ? "freed" : "kept")),
                findings.nodes());
    }

    static Table<WorkloadGap> workloads(List<WorkloadGap> gaps) {
        return new Table<>(
                List.of(
                        Column.text(
                                "NAMESPACE", "namespace", gap -> gap.workload().namespace()),
                        Column.text("WORKLOAD", "name", gap -> gap.workload().name()),
                        Column.count("PODS", "pods", gap -> gap.workload().pods()),
                        Column.text(
                                "RESOURCE", "resource", gap -> gap.resource().word()),
                        Column.text("REQUEST", "request", gap -> gap.words(gap.request())),
                        Column.text("USE", "use", gap -> gap.words(gap.use())),
                        Column.text("IN-ALL", "inAll", WorkloadGap::totalInWords)),
                gaps);
    }

    static Table<Findings.Step> moves(Findings findings) {
        return new Table<>(
                List.of(
                        Column.text("POD", "pod", step -> step.move().pod().fullName()),
                        Column.text("FROM", "from", step -> step.move().from()),
                        Column.text("ITS-LOAD", "fromLoad", step -> change(step.from(), step.move())),
                        Column.text("TO", "to", step -> step.move().to()),
                        Column.text("ITS-LOAD", "toLoad", step -> change(step.to(), step.move()))),
                findings.steps());
    }

    private static String change(NodeFigures node, Move move) {
        return move.by().stream()
                .map(resource -> "%s %s -> %s"
                        .formatted(
                                resource.word(),
                                Words.percent(resource.percentIn(node.afterMoves())),
                                Words.percent(
                                        resource.percentIn(node.after(move).afterMoves()))))
                .collect(Collectors.joining(", "));
    }
}
