package dev.loadline.core.placement;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Selector;
import dev.loadline.core.common.Texts;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.ExpectedUsage;
import dev.loadline.core.placement.cache.KubeletRejections;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.score.CandidateNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the figures behind a ranking into words that can be checked against {@code kubectl get noderesourcestats}. */
final class RankingExplanation {
    static final String REJECTING = "whose kubelet rejected %d or more pods in the last %d minutes"
            .formatted(KubeletRejections.LIMIT, KubeletRejections.WINDOW.toMinutes());

    private static final int MAX_CAUSES = 4;
    private static final int MAX_LABELS_TRIED = 20;
    private static final int MAX_LABEL_LENGTH = 130;

    private RankingExplanation() {}

    static String of(CandidateNode best, String figure, ExpectedUsage expected, int candidates) {
        NodeForecast forecast = best.forecast();
        int newPods = forecast.newPods();
        return "best of %s: %s; %s CPU and %s memory%s with %sthis pod, expected to use %s"
                .formatted(
                        Words.count(candidates, "node"),
                        now(best),
                        Words.percent(100 * best.cpu()),
                        Words.percent(100 * best.memory()),
                        figure.isEmpty() ? "" : " (" + figure + ")",
                        newPods == 0 ? "" : Words.count(newPods, "new pod") + " and ",
                        expected(expected, forecast.size()));
    }

    static String noNode(int nodes, Map<String, Integer> causes) {
        return causes.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MAX_CAUSES)
                .map(cause -> cause.getValue() + " " + cause.getKey())
                .collect(Collectors.joining(", ", "of " + Words.count(nodes, "node") + " none suits it (", ")"));
    }

    /** To follow {@link #noNode}; empty unless the pod asks for a label that no node has. */
    static String unmetLabels(PodConstraints constraints, List<NodeInfo> nodes) {
        if (nodes.stream().anyMatch(node -> node.selectedBy(constraints))) {
            return "";
        }
        List<String> unmet = Stream.concat(
                        Stream.of(Selector.ofLabels(constraints.nodeSelector())),
                        constraints.requiredNodes().stream().map(NodeTerm::labels))
                .flatMap(selector -> selector.requirements().stream())
                .limit(MAX_LABELS_TRIED)
                .filter(wanted -> !wanted.key().isEmpty()
                        && nodes.stream()
                                .noneMatch(node -> wanted.matches(node.node().labels())))
                .map(wanted -> Texts.cut(wanted.words(), MAX_LABEL_LENGTH))
                .distinct()
                .sorted()
                .toList();
        return unmet.isEmpty() ? "" : "; no node has the label " + Words.some(unmet);
    }

    /** To follow {@link #of}; empty if no node was left out for rejecting pods. */
    static String leftOut(List<String> rejecting) {
        if (rejecting.isEmpty()) {
            return "";
        }
        String more = rejecting.size() == 1 ? "" : " and " + Words.count(rejecting.size() - 1L, "more node");
        return "; left out " + rejecting.get(0) + more + ", " + REJECTING;
    }

    private static String now(CandidateNode node) {
        Sample sample = node.snapshot().sample();
        CpuAndMemory used = node.forecast().measured();
        CpuAndMemory size = node.forecast().size();
        if (sample == null) {
            return "no fresh stats, %s CPU and %s memory taken to be in use"
                    .formatted(Quantities.cores(used.cores()), Quantities.bytes(used.bytes()));
        }
        boolean allocatableIsTighter = used.bytes() - (double) sample.memoryUsedBytes() > size.bytes() / 100;
        return "%s of %s and %s of memory in use%s"
                .formatted(
                        Words.percent(sample.cpuPercent()),
                        Words.count(Math.round(size.cores()), "core"),
                        Words.percent(sample.memoryPercent()),
                        allocatableIsTighter
                                ? " (" + Words.percent(100 * used.bytes() / size.bytes()) + " with what is reserved)"
                                : "");
    }

    private static String expected(ExpectedUsage expected, CpuAndMemory nodeSize) {
        CpuAndMemory use = expected.use().atMost(nodeSize);
        String cpuSource = expected.cpuSource() == expected.memorySource()
                ? ""
                : " (" + expected.cpuSource().words() + ")";
        return "%s%s and %s (%s)"
                .formatted(
                        Quantities.cores(use.cores()),
                        cpuSource,
                        Quantities.bytes(use.bytes()),
                        expected.memorySource().words());
    }
}
