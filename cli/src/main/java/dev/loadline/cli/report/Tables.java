package dev.loadline.cli.report;

import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Table;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Move;
import java.util.HashMap;
import java.util.List;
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
        var fates = new HashMap<String, String>();
        findings.freed().forEach(node -> fates.put(node.name(), "freed"));
        findings.packing().alreadyEmpty().forEach(node -> fates.put(node.name(), "empty"));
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
                        Column.text("PACK", "pack", node -> fates.getOrDefault(node.name(), "kept"))),
                findings.nodes());
    }

    static Table<Waste> waste(Findings findings) {
        return new Table<>(
                Column.withWritten(
                        List.of(
                                Column.text("SCOPE", "scope", Waste::scope),
                                Column.text("NAME", "name", Waste::name),
                                Column.count("PODS", "pods", Waste::pods),
                                Column.cores(
                                        "CPU-REQUEST",
                                        "cpuRequestCores",
                                        waste -> waste.requested().cores()),
                                Column.cores(
                                        "CPU-UNUSED",
                                        "cpuUnusedCores",
                                        waste -> waste.unused().cores()),
                                Column.cores(
                                        "CPU-OVER",
                                        "cpuOverCores",
                                        waste -> waste.over().cores()),
                                Column.bytes(
                                        "MEM-REQUEST",
                                        "memoryRequestBytes",
                                        waste -> waste.requested().bytes()),
                                Column.bytes(
                                        "MEM-UNUSED",
                                        "memoryUnusedBytes",
                                        waste -> waste.unused().bytes()),
                                Column.bytes(
                                        "MEM-OVER",
                                        "memoryOverBytes",
                                        waste -> waste.over().bytes()),
                                Column.duration("OBSERVED", "observedSeconds", Waste::observed)),
                        Waste::written),
                findings.waste());
    }

    static Table<PoolNeed> pools(Findings findings) {
        return new Table<>(
                List.of(
                        Column.text("POOL", "name", need -> need.pool().name()),
                        Column.text("NODE", "nodeSize", need -> need.pool().size()),
                        Column.count("NOW", "nodes", need -> need.pool().nodes().size()),
                        Column.count(
                                "PACKED", "packedNodes", need -> need.packed().nodes()),
                        Column.text(
                                "BOUND-BY",
                                "packedBoundBy",
                                need -> need.packed().boundBy()),
                        Column.count(
                                "ADVISED",
                                "advisedNodes",
                                need -> need.advised() == null
                                        ? null
                                        : need.advised().nodes()),
                        Column.text(
                                "BOUND-BY",
                                "advisedBoundBy",
                                need -> need.advised() == null
                                        ? null
                                        : need.advised().boundBy()),
                        Column.count("PODS", "pods", PoolNeed::pods),
                        Column.count("WITH-ADVICE", "advisedPods", PoolNeed::advisedPods),
                        Column.duration("OBSERVED", "observedSeconds", PoolNeed::observed)),
                findings.pools());
    }

    static Table<WorkloadGap> workloads(List<WorkloadGap> gaps, Findings findings) {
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
                        Column.text("IN-ALL", "inAll", WorkloadGap::totalInWords),
                        Column.duration("OBSERVED", "observedSeconds", gap -> findings.observed(gap.workload()))),
                gaps);
    }

    static Table<Findings.Step> moves(Findings findings) {
        return new Table<>(
                List.of(
                        Column.text("POD", "pod", step -> step.move().pod().fullName()),
                        Column.text("FROM", "from", step -> step.move().from()),
                        Column.text("ITS-LOAD", "fromLoad", step -> change(step.from(), step.move())),
                        Column.text("TO", "to", step -> step.move().to()),
                        Column.text("ITS-LOAD", "toLoad", step -> change(step.to(), step.move())),
                        Column.text(
                                "OPTED-IN",
                                "optedIn",
                                step -> findings.optedIn().test(step.move().pod()) ? "yes" : "no")),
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
