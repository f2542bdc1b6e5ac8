package dev.loadline.cli.report;

import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.NodeReadings;
import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.history.HistoryView;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * What is out of balance in a cluster, and what Loadline would gain.
 *
 * @param sampledFor zero for one reading
 * @param nodes those with figures, the fullest first; never empty
 * @param hot those that were overloaded in any reading
 * @param optedIn whether a pod is, today
 * @param unjudged how many pods cannot be judged, by the reason
 */
public record Findings(
        String context,
        Instant takenAt,
        Loads.Source source,
        int readings,
        Duration sampledFor,
        List<NodeFigures> nodes,
        int unmeasuredNodes,
        int pods,
        Map<String, Long> unjudged,
        List<WorkloadGap> over,
        List<WorkloadGap> under,
        List<Waste> waste,
        List<HotNode> hot,
        Packing.Outlook packing,
        List<PoolNeed> pools,
        Predicate<PodView> optedIn,
        Optional<HistoryView> history) {

    /** An overloaded node, the moves that would cool it, and what keeps those from being made now. */
    record HotNode(NodeFigures node, NodeReadings readings, List<Step> steps, String whyNone, Optional<String> hold) {}

    /** A move, with both nodes as they are just before it. */
    record Step(Move move, NodeFigures from, NodeFigures to) {}

    /** In the last reading, as {@code top nodes} counts them. */
    long overloadedNow() {
        return hot.stream().filter(node -> node.readings().overloadedNow()).count();
    }

    List<NodeFigures> freed() {
        return packing.freed();
    }

    /** Those in which one of the pods has not opted in. */
    List<String> namespacesToOptIn(Stream<PodView> moving) {
        return moving.filter(optedIn.negate())
                .map(PodView::namespace)
                .distinct()
                .sorted()
                .toList();
    }

    /** The time that a workload's use is the mean of. */
    Duration observed(WorkloadUse workload) {
        return Objects.requireNonNullElse(workload.observed(), sampledFor);
    }

    List<Step> steps() {
        return hot.stream().flatMap(node -> node.steps().stream()).toList();
    }

    List<String> holds() {
        return hot.stream()
                .filter(node -> !node.steps().isEmpty())
                .flatMap(node -> node.hold().stream())
                .distinct()
                .toList();
    }

    List<HotNode> uncooled() {
        return hot.stream().filter(node -> node.steps().isEmpty()).toList();
    }

    double busiestPercent() {
        return NodeFigures.fullness(nodes.get(0).now());
    }

    double busiestAfterMovesPercent() {
        return nodes.stream()
                .mapToDouble(node -> NodeFigures.fullness(node.afterMoves()))
                .max()
                .orElseThrow();
    }

    List<Spread> spreads() {
        return List.of(
                spread("CPU used", node -> node.now().cpuPercent()),
                spread("CPU requested", node -> node.request().cpuPercent()),
                spread("Memory used", node -> node.now().memoryPercent()),
                spread("Memory requested", node -> node.request().memoryPercent()));
    }

    static CpuAndMemory sizeOf(List<NodeFigures> nodes) {
        return nodes.stream().map(NodeFigures::size).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }

    private Spread spread(String what, ToDoubleFunction<NodeFigures> percent) {
        return Spread.of(what, nodes.stream().mapToDouble(percent));
    }
}
