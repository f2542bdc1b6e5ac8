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

    static final String BY_ITSELF = "What Loadline can do by itself";
    static final String HISTORY = "What was measured over time";
    static final String WITH_OTHERS = "What needs an autoscaler, or changed manifests";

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

    String waste() {
        return findings.waste().stream()
                .findFirst()
                .map(all -> "Pods leave %s of %s and %s of %s that they request unused."
                        .formatted(
                                Words.number(all.unused().cores()),
                                Words.longCores(all.requested().cores()),
                                Words.longBytes(all.unused().bytes()),
                                Words.longBytes(all.requested().bytes())))
                .orElse("No pod has figures, so what is left unused is not known.");
    }

    String pools() {
        List<PoolNeed> pools = findings.pools();
        String packed = "Of %s, today's requests need %d if an autoscaler packs them."
                .formatted(
                        Words.count(
                                pools.stream()
                                        .mapToInt(need -> need.pool().nodes().size())
                                        .sum(),
                                "node"),
                        pools.stream().mapToInt(need -> need.packed().nodes()).sum());
        return pools.stream().allMatch(need -> need.advised() == null)
                ? packed + " There is no advice on requests yet: that takes Loadline a day."
                : packed
                        + " With the patches of kubectl loadline recommend too, they need %d."
                                .formatted(pools.stream()
                                        .mapToInt(PoolNeed::advisedOrPacked)
                                        .sum());
    }

    String moves() {
        int hot = findings.hot().size();
        if (hot == 0) {
            return "No node is overloaded, so no pod would be moved.";
        }
        String opening = Words.count(hot, "node") + (hot == 1 ? " is" : " are") + " overloaded";
        if (findings.overloadedNow() < hot) {
            opening = "%s overloaded in some readings (%d in the last)"
                    .formatted(Words.count(hot, "node") + (hot == 1 ? " was" : " were"), findings.overloadedNow());
        }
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

    List<String> packingDetails() {
        var lines = new ArrayList<String>();
        if (!findings.freed().isEmpty()) {
            lines.add("Freed first: %s. Only an autoscaler, or you, would then remove them."
                    .formatted(names(findings.freed())));
        }
        List<String> toOptIn = findings.namespacesToOptIn(findings.packing().replaced().stream());
        if (!toOptIn.isEmpty()) {
            lines.add("That counts on namespaces that have not opted in: %s.".formatted(Words.some(toOptIn)));
        }
        if (!findings.packing().alreadyEmpty().isEmpty()) {
            lines.add("Empty already, and not counted: %s."
                    .formatted(names(findings.packing().alreadyEmpty())));
        }
        return lines;
    }

    private static String names(List<NodeFigures> nodes) {
        return Words.some(nodes.stream().map(NodeFigures::name).toList());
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
        List<String> toOptIn = findings.namespacesToOptIn(
                findings.steps().stream().map(step -> step.move().pod()));
        if (!toOptIn.isEmpty()) {
            lines.add("Some moves need namespaces that have not opted in to hints: %s.".formatted(Words.some(toOptIn)));
        }
        lines.add(
                "A workload's use is its mean over the time observed. Node counts go by requests alone, and keep no room for rollouts.");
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
