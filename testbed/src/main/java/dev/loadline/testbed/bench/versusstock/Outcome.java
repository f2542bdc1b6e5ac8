package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the pods of a case ended up in one run, with hints or without.
 *
 * @param pods in the order of their creation
 * @param failedCalls the API server's answer, by what was asked of it
 */
record Outcome(Case drawn, List<BoundPod> pods, Map<String, String> failedCalls, Map<Workload, Moment> placed) {
    /** The pods just after a workload's last came, each with the requests and use that it had then. {@code version} is that workload's, and {@code rolled} are its pods that a rollout has just replaced. */
    record Moment(Workload version, List<BoundPod> pods, List<BoundPod> rolled) {}

    Outcome(Case drawn, List<BoundPod> pods, Map<String, String> failedCalls) {
        this(drawn, pods, failedCalls, Map.of());
    }

    /** {@code hint} is what Loadline wrote on the pod, or empty. */
    record BoundPod(Workload workload, CaseNode node, boolean hasTerms, String hint) {}

    /** The load by the fuller resource, from what the pods truly use. */
    double loadPercent(CaseNode node) {
        return node.percent(load(node));
    }

    ResourceUsage load(CaseNode node) {
        return on(node).map(Workload::use).reduce(node.load(), ResourceUsage::plus);
    }

    ResourceUsage requested(CaseNode node) {
        return on(node).map(Workload::requests).reduce(node.requested(), ResourceUsage::plus);
    }

    double requestedPercent(CaseNode node) {
        return node.percent(requested(node));
    }

    /** As it was when the workload's last pod had come. */
    SpreadRoom roomFor(Workload workload) {
        Moment then = placed.getOrDefault(workload, new Moment(workload, pods, List.of()));
        return new SpreadRoom(new Outcome(drawn, then.pods(), failedCalls), then.version(), then.rolled());
    }

    double busiestPercent() {
        return drawn.nodes().stream().mapToDouble(this::loadPercent).max().orElseThrow();
    }

    long podsWithTerms() {
        return pods.stream().filter(BoundPod::hasTerms).count();
    }

    long bound(Workload workload) {
        return of(workload).count();
    }

    /** A pod that was preempted and never replaced counts too. */
    long pending(Workload workload) {
        return Math.max(0, workload.replicas() - bound(workload));
    }

    long pending() {
        return drawn.workloads().stream().mapToLong(this::pending).sum();
    }

    /** The most pods of the workload that share a node or a zone. */
    long mostTogether(Workload workload, Function<CaseNode, Integer> place) {
        return of(workload)
                .collect(Collectors.groupingBy(pod -> place.apply(pod.node()), Collectors.counting()))
                .values()
                .stream()
                .reduce(0L, Math::max);
    }

    Stream<Workload> on(CaseNode node) {
        return pods.stream().filter(pod -> pod.node().equals(node)).map(BoundPod::workload);
    }

    private Stream<BoundPod> of(Workload workload) {
        return pods.stream().filter(pod -> pod.workload().equals(workload));
    }
}
