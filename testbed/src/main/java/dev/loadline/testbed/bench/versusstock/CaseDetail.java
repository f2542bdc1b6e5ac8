package dev.loadline.testbed.bench.versusstock;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import java.util.Locale;
import java.util.TreeMap;

/** A case and its runs as text, with enough to see why it failed. */
final class CaseDetail {
    private CaseDetail() {}

    static String of(CaseResult result) {
        Case drawn = result.first().hinted().drawn();
        var text = new StringBuilder("Case %d: %s%n%n%s".formatted(drawn.number(), drawn.summary(), workloads(drawn)));
        for (Case.Wave wave : drawn.waves()) {
            String arrivals = wave.arrivals().stream()
                    .map(arrival -> "%s %s, %d pods that request %s and use %s"
                            .formatted(
                                    arrival.workload().name(),
                                    words(arrival.event()),
                                    arrival.replicas(),
                                    amount(arrival.version().requests()),
                                    amount(arrival.version().use())))
                    .collect(joining("; "));
            text.append("After %d s: %s%n".formatted(wave.pause().toSeconds(), arrivals));
        }
        for (int i = 0; i < result.runs().size(); i++) {
            Comparison run = result.runs().get(i);
            text.append("%nRun %d %s%n".formatted(i + 1, run.failed() ? "failed" : "passed"));
            run.misses().forEach(miss -> text.append("  %s%n".formatted(miss.detail())));
            text.append(nodes(run));
            text.append(pending("without hints", run.stock())).append(pending("with hints", run.hinted()));
            for (Outcome.BoundPod pod : run.hinted().pods()) {
                text.append("  %s on n%d: %s%n"
                        .formatted(pod.workload().name(), pod.node().index(), pod.hint()));
            }
        }
        return text.toString();
    }

    private static Table workloads(Case drawn) {
        var table = new Table(
                "Workload", "Owner", "Pods", "Constraint", "Weight", "Priority", "Quirk", "Requests", "Uses", "Full");
        for (Workload workload : drawn.workloads()) {
            table.add(
                    workload.name(),
                    words(workload.owner()),
                    workload.replicas(),
                    words(workload.constraint()),
                    workload.weight(),
                    words(workload.priority()),
                    words(workload.quirk()),
                    amount(workload.requests()),
                    amount(workload.use()),
                    percent(drawn.requestedPercent(workload)));
        }
        return table;
    }

    private static Table nodes(Comparison run) {
        var table = new Table(
                "Node", "Size", "Zone", "Role", "Agent", "Before", "Without: load, requests, pods", "With hints");
        for (CaseNode node : run.hinted().drawn().nodes()) {
            table.add(
                    "n" + node.index(),
                    amount(node.size()),
                    node.zone(),
                    words(node.role()),
                    words(node.agent()),
                    percent(node.percent(node.load())),
                    after(run.stock(), node),
                    after(run.hinted(), node));
        }
        return table;
    }

    private static String after(Outcome outcome, CaseNode node) {
        String pods = outcome.on(node).collect(groupingBy(Workload::name, TreeMap::new, counting())).entrySet().stream()
                .map(entry -> entry.getKey() + (entry.getValue() > 1 ? "x" + entry.getValue() : ""))
                .collect(joining(" "));
        return "%4s %4s %s"
                .formatted(percent(outcome.loadPercent(node)), percent(outcome.requestedPercent(node)), pods);
    }

    private static String pending(String way, Outcome outcome) {
        return outcome.drawn().workloads().stream()
                .filter(workload -> outcome.pending(workload) > 0)
                .map(workload -> "Pending %s: %d of %s%n".formatted(way, outcome.pending(workload), workload.name()))
                .collect(joining());
    }

    private static String amount(ResourceUsage amount) {
        return "%.2f, %.1fGi".formatted(amount.cores(), amount.bytes() / (double) (1L << 30));
    }

    private static String percent(double value) {
        return "%.0f%%".formatted(value);
    }

    private static String words(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
