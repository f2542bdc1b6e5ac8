package dev.loadline.core.disruption.rebalance;

import dev.loadline.api.Durations;
import dev.loadline.core.ClusterState;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod is or is not moved, by the planner that acts. The plugin and the dashboard both show this.
 *
 * @param obstacle absent if it could be moved, were its node overloaded
 */
public record MoveOutlook(@Nullable Obstacle obstacle, List<String> sentences) {

    public static MoveOutlook of(PodView pod, MoveFacts facts) {
        PastMoves past = PastMoves.of(facts.cluster().evictions().get());
        var planner = new MovePlanner(facts, past);
        Obstacle obstacle = planner.obstacleTo(pod).orElse(null);
        NodeState node = facts.cluster().nodeOf(pod).orElse(null);
        Optional<Eviction> open = past.ofWorkload(pod)
                .filter(move -> move.isOpenMove() && move.pod().equals(pod.name()))
                .findFirst();
        var sentences = new ArrayList<String>();
        if (open.isPresent()) {
            sentences.add(
                    Objects.requireNonNull(open.get().move()).replacedAfter() == null
                            ? "It is being moved."
                            : "It is being moved, and serves on until its replacement works.");
            return new MoveOutlook(obstacle, sentences);
        }
        if (obstacle != null) {
            sentences.add(against(obstacle));
        }
        if (node == null) {
            return new MoveOutlook(obstacle, sentences);
        }
        boolean hot = node.fresh() && !Resource.overloading(node).isEmpty();
        if (obstacle == null) {
            sentences.add(
                    hot
                            ? outcome(pod, planInTurn(node, facts, planner))
                            : "It could be moved, were its node overloaded.");
        }
        if (!hot) {
            sentences.add(node.name() + (node.fresh() ? " is not overloaded by CPU or memory" : " has no fresh stats")
                    + ", so nothing is moved off it.");
        }
        if (obstacle == null) {
            sentences.add(when(node, facts));
        }
        return new MoveOutlook(obstacle, sentences);
    }

    /** For one who may not see the load of nodes: the rule that keeps the pod in place, wherever it would go. */
    public static Optional<String> byRulesAlone(PodView pod, MoveFacts facts) {
        return new MovePlanner(facts).ruleAgainst(pod).map(MoveOutlook::against);
    }

    private static String against(Obstacle obstacle) {
        return (obstacle.cause() == Obstacle.Cause.UNREAD
                        ? "Whether it can be moved is not known: "
                        : "It cannot be moved: ")
                + obstacle.why() + ".";
    }

    /** What keeps the moves off a node from being made now: a switch, or the pace. Empty if nothing does. */
    public static Optional<String> hold(NodeState node, ClusterState cluster) {
        EvictionRecord record = cluster.evictions().get();
        List<EvictionRecord.Entry> open = PastMoves.of(record).open();
        if (node.dryRun()) {
            return Optional.of(
                    "Moves are only reported, since its node is under a dry run, or the install is read-only or only observes.");
        }
        if (!node.makesMoves()) {
            return Optional.of(
                    "Moves are only reported. To make them, set rebalance.action: Evict in a LoadPolicy, and the Helm value rebalance.allowEviction=true.");
        }
        if (open.stream().anyMatch(move -> move.node().equals(node.name()))) {
            return Optional.of(
                    "Another pod is being moved off its node, and the next move is planned once that shows.");
        }
        boolean hasTurn = open.size() < Rebalancer.MAX_OPEN_MOVES
                && new PastEvictions(record).paceAllowsAnother(cluster.clock().instant());
        return hasTurn
                ? Optional.empty()
                : Optional.of(
                        "Moves wait their turn, since the cluster has as many open, or has made as many this minute, as it may.");
    }

    /** Where moves are only reported, the plans of hotter nodes take their room first. */
    private static NodePlan planInTurn(NodeState node, MoveFacts facts, MovePlanner planner) {
        facts.cluster().nodes().nodes().stream()
                .filter(other -> !node.makesMoves()
                        && !other.makesMoves()
                        && other.fresh()
                        && !Resource.overloading(other).isEmpty())
                .filter(other -> MovePlanner.HOTTEST_FIRST.compare(other, node) < 0)
                .sorted(MovePlanner.HOTTEST_FIRST)
                .forEach(planner::plan);
        return planner.plan(node);
    }

    private static String outcome(PodView pod, NodePlan plan) {
        if (plan.moves().isEmpty()) {
            return plan.withheld() == null
                    ? "It may be moved, but need not be: the load that is leaving cools its node."
                    : "It may be moved, but no moves would cool its node. " + plan.whyWithheld() + ".";
        }
        return plan.moves().stream()
                .filter(move -> move.pod().uid().equals(pod.uid()))
                .findFirst()
                .map(move -> "It is to move: " + plan.describe(move) + ".")
                .orElseGet(() -> "It may be moved, but need not be: moving %s cools its node."
                        .formatted(Words.some(plan.moves().stream()
                                .map(move -> move.pod().fullName())
                                .toList())));
    }

    private static String when(NodeState node, MoveFacts facts) {
        return hold(node, facts.cluster())
                .orElseGet(() -> "Pods are moved once a node has been overloaded for "
                        + Durations.format(node.policy().rebalance().after()) + ".");
    }
}
