package dev.loadline.operator.dashboard.api;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.rebalance.MoveOutlook;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.Ranking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod is, the hint that it was given, and how the nodes rank for it now.
 *
 * @param pod {@code namespace/name}
 * @param nodeLoad in words; absent unless its node has fresh stats
 * @param movedFrom the node that it was kept off, if it was created during a move
 * @param notMovableBecause absent if it could be moved, were its node overloaded
 * @param moves why it is or is not moved, as {@code kubectl loadline why} says it
 * @param sizing why it requests what it does; empty if resizing has nothing to do with it
 * @param breaches of a guard, as its node reports them now
 * @param grounds the figures behind the first node, or why there is none
 */
public record PodPlacement(
        String pod,
        String uid,
        @Nullable String node,
        @Nullable String nodeLoad,
        @Nullable String workload,
        PodPhase phase,
        boolean optedIn,
        boolean tiedToNode,
        @Nullable PodHint hint,
        @Nullable String movedFrom,
        @Nullable String notMovableBecause,
        String moves,
        List<String> sizing,
        List<Sample.ContainerBreach> breaches,
        String strategy,
        String grounds,
        List<String> warnings,
        List<Place> ranking,
        List<Ranking.RuledOut> ruledOut) {

    /**
     * A node in the ranking.
     *
     * @param cpuPercent with this pod and the others that are expected there, as is {@code memoryPercent}
     * @param measured false if the node has no fresh stats
     */
    public record Place(
            int rank,
            String name,
            int cpuPercent,
            int memoryPercent,
            boolean measured,
            boolean dryRun,
            String figure) {}

    static PodPlacement of(PodView pod, ClusterState state, MoveOutlook moves, List<Sample.ContainerBreach> breaches) {

        Ranking ranking = state.explain(pod).ranking();
        List<Place> places = new ArrayList<>();
        for (Ranking.Ranked node : ranking.nodes()) {
            int cpu = (int) Math.round(node.cpuPercent());
            int memory = (int) Math.round(node.memoryPercent());
            places.add(new Place(
                    places.size() + 1, node.name(), cpu, memory, node.measured(), node.dryRun(), node.figure()));
        }
        return new PodPlacement(
                pod.namespace() + "/" + pod.name(),
                pod.uid(),
                pod.nodeName(),
                state.nodeOf(pod).map(PodPlacement::load).orElse(null),
                pod.workload(),
                pod.phase(),
                state.optedIn(pod),
                pod.tiedToNode(),
                pod.hint(),
                pod.disruption().movedFrom(),
                moves.obstacle() == null ? null : moves.obstacle().why(),
                String.join(" ", moves.sentences()),
                state.explainSize(pod),
                breaches,
                ranking.strategy(),
                ranking.explanation(),
                ranking.warnings(),
                places,
                ranking.ruledOut().stream()
                        .sorted(Comparator.comparing(Ranking.RuledOut::name))
                        .toList());
    }

    private static @Nullable String load(NodeState node) {
        Sample sample = node.sample();
        return sample == null || !node.fresh()
                ? null
                : "%s is %sat %d%% CPU and %d%% memory."
                        .formatted(
                                node.name(),
                                node.overloaded() ? "overloaded, " : "",
                                sample.cpuPercent(),
                                sample.memoryPercent());
    }

    /** How the node that the pod is on ranks now. */
    public @Nullable Place ownPlace() {
        return ranking.stream()
                .filter(place -> place.name().equals(node))
                .findFirst()
                .orElse(null);
    }

    /** Why the node that the pod is on would be ruled out now. */
    public @Nullable String ownObstacle() {
        return ruledOut.stream()
                .filter(out -> out.name().equals(node))
                .map(Ranking.RuledOut::why)
                .findFirst()
                .orElse(null);
    }
}
