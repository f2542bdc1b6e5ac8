package dev.loadline.cli.report;

import dev.loadline.api.Durations;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The report's findings in words, which are the same in a terminal and on the page. */
record Sentences(Findings findings) {
    static final String OVER = "Workloads furthest over their requests";
    static final String UNDER = "Workloads furthest under their requests";

    String basis() {
        String readings = findings.readings() == 1
                ? "One reading of %s".formatted(findings.source().words())
                : "The mean of %d readings of %s over %s"
                        .formatted(
                                findings.readings(),
                                findings.source().words(),
                                Durations.format(findings.sampledFor()));
        return "%s: %s and %s."
                .formatted(readings, Words.count(findings.nodes().size(), "node"), Words.count(findings.pods(), "pod"));
    }

    String balance() {
        List<Spread> spreads = findings.spreads();
        Spread cpu = spreads.get(0);
        Spread memory = spreads.get(2);
        return "The nodes use %s of their CPU and %s of their memory.".formatted(range(cpu), range(memory));
    }

    String moves() {
        int hot = findings.hot().size();
        if (hot == 0) {
            return "No node is overloaded, so no pod would be moved.";
        }
        String opening = Words.count(hot, "node") + (hot == 1 ? " is" : " are") + " overloaded";
        int cooled = hot - findings.uncooled().size();
        if (cooled == 0) {
            return opening + ", and no move would help.";
        }
        return "%s. Moving %s would cool %s, and the busiest node would go from %s to %s."
                .formatted(
                        opening,
                        Words.count(findings.steps().size(), "pod"),
                        cooled < hot ? cooled + " of them" : hot == 1 ? "it" : "them all",
                        Words.percent(findings.busiestPercent()),
                        Words.percent(findings.busiestAfterMovesPercent()));
    }

    String packing() {
        if (findings.freed().isEmpty()) {
            return "The strategy pack could free no node.";
        }
        CpuAndMemory size = Findings.sizeOf(findings.freed());
        String limits = findings.nodes().stream()
                .map(node -> node.state().policy().hints().packToPercent())
                .distinct()
                .sorted()
                .map(Words::percent)
                .collect(Collectors.joining(" or "));
        return "The strategy pack could free %d of %s (%s, %s) as pods are replaced, filling no other past %s."
                .formatted(
                        findings.freed().size(),
                        Words.count(findings.nodes().size(), "node"),
                        Words.count(Math.round(size.cores()), "core"),
                        Words.bytes(size.bytes()),
                        limits);
    }

    String freedNodes() {
        return "Freed first: "
                + Words.some(findings.freed().stream().map(NodeFigures::name).toList()) + ".";
    }

    static String uncooled(Findings.HotNode hot) {
        Load load = hot.node().now();
        return "%s stays at %s CPU and %s memory. %s."
                .formatted(
                        hot.node().name(),
                        Words.percent(load.cpuPercent()),
                        Words.percent(load.memoryPercent()),
                        hot.whyNone());
    }

    List<String> caveats() {
        var lines = new ArrayList<>(findings.holds());
        if (findings.readings() == 1) {
            lines.add("These figures are from one reading, and load varies. --for 10m samples for longer.");
        }
        if (findings.workloadsLearned()) {
            lines.add("A workload's use is its mean over about the last day, where Loadline has learned that.");
        }
        lines.add("Every namespace but kube-system is taken to opt in to hints, unless it has opted out.");
        long unjudged =
                findings.unjudged().values().stream().mapToLong(Long::longValue).sum();
        lines.add(
                unjudged == 0
                        ? "Every pod could be judged."
                        : "%s could not be judged, and would not be moved: %s."
                                .formatted(
                                        Words.count(unjudged, "pod"),
                                        findings.unjudged().entrySet().stream()
                                                .map(cause -> cause.getValue() + " " + cause.getKey())
                                                .collect(Collectors.joining(", "))));
        if (findings.unmeasuredNodes() > 0) {
            lines.add("Left out for want of figures: " + Words.count(findings.unmeasuredNodes(), "node") + ".");
        }
        return lines;
    }

    private static String range(Spread spread) {
        String lowest = Words.percent(spread.lowest());
        String highest = Words.percent(spread.highest());
        return lowest.equals(highest) ? lowest : "from " + lowest + " to " + highest;
    }
}
