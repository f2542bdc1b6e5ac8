package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.SchedulerFilters;
import dev.loadline.core.placement.score.CandidateNode;
import dev.loadline.core.placement.score.DefaultScheduler;
import dev.loadline.core.placement.score.ImageLocality;
import dev.loadline.core.placement.score.MonitorOrder;
import dev.loadline.core.placement.score.PreferenceScorer;
import dev.loadline.core.placement.score.ReplicaSpread;
import dev.loadline.core.placement.score.ScarceResources;
import dev.loadline.core.placement.score.ScoreOrder;
import dev.loadline.core.placement.score.ScoringContext;
import dev.loadline.core.placement.score.Shortlist;
import dev.loadline.core.placement.score.Strategies;
import dev.loadline.core.placement.score.Strategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ranks the nodes for one pod: those that it can run on, then those that it prefers, then by its strategy. */
final class NodeRanker {
    private static final String REPLICA_IN_FLIGHT =
            "another replica is on its way with no hint, and its node is not yet known";

    private final PodView pod;
    private final Snapshot state;
    private final Listers listers;
    private final Query query;
    private final List<NodeInfo> all;
    private final List<Placed> related;
    private final FeasibleNodes list;
    private final List<String> warnings;
    private Strategy strategy;

    /**
     * What a ranking goes by, besides the state and the pod.
     *
     * @param closedNode is ruled out whatever the pod prefers, because a pod of the workload is being moved from it
     * @param rejecting the nodes whose kubelets keep rejecting pods
     * @param measured what the stats of the pod's own node, if it has one, already hold of it
     */
    record Query(
            Purpose purpose,
            @Nullable String closedNode,
            Set<String> rejecting,
            String lastRoundRobinNode,
            int seed,
            CpuAndMemory measured) {}

    /**
     * What a ranking is for.
     *
     * @param length how many nodes are ranked. With all of them, every other node gets its reason too
     * @param sampleSize the ranking is of at most so many of the nodes that the pod can run on
     * @param strategy for a pod that names none, in place of its policy's
     * @param leftNode is ruled out, but only after the pod's own preferences: if it prefers that node to all others,
     *     none is left, since the scheduler might well put it back
     */
    record Purpose(
            int length,
            int sampleSize,
            @Nullable String strategy,
            @Nullable String leftNode) {
        static final int ALL = Integer.MAX_VALUE;
        static final Purpose HINT = new Purpose(HintTerms.MAX_NODES, ALL, null, null);
        static final Purpose EXPLANATION = new Purpose(ALL, ALL, null, null);
    }

    NodeRanker(Snapshot state, PodView pod, Listers listers, Query query) {
        this.pod = pod;
        this.state = state;
        this.listers = listers;
        this.query = query;

        all = state.nodes();
        related = state.relatedTo(pod);
        list = new FeasibleNodes(all, query.purpose().length() == Purpose.ALL);
        warnings = new ArrayList<>(listers.optionsOf(pod).problems());
        strategy = strategyNamed(namedStrategy(), warnings);
    }

    Ranking rank() {
        Optional<String> unjudgeable = keepUsable();
        if (unjudgeable.isPresent()) {
            return none(Ranking.Outcome.CANNOT_JUDGE, "Loadline cannot judge " + unjudgeable.get());
        }
        if (all.stream().allMatch(node -> node.sample() == null || node.node().ignored())) {
            return none(Ranking.Outcome.NO_STATS, "no node has fresh stats");
        }
        list.keepSample(query.purpose().sampleSize(), query.seed());
        followPolicyStrategy();
        if (query.closedNode() != null) {
            list.filter(
                    "being relieved of a pod of this workload",
                    node -> !node.name().equals(query.closedNode()));
        }
        List<String> rejecting = leaveOutRejecting();
        var withPod = new Candidates(state, pod, strategy, related, list.nodes(), query.measured());
        keepPreferred(withPod);
        if (list.nodes().isEmpty()) {
            return none(
                    Ranking.Outcome.NO_NODE,
                    RankingExplanation.noNode(all.size(), list.causes())
                            + RankingExplanation.unmetLabels(pod.constraints(), all));
        }
        List<CandidateNode> candidates =
                Shortlist.of(strategy, list.nodes(), query.purpose().length(), withPod.leaving(), withPod::on);
        ScoreOrder order = strategy.order()
                .apply(new ScoringContext(
                        candidates,
                        withPod.ofWorkload(),
                        query.lastRoundRobinNode(),
                        (long) query.seed() << Integer.SIZE));
        List<CandidateNode> best = order.best(candidates, query.purpose().length());
        return new Ranking(
                Ranking.Outcome.RANKED,
                strategy.name(),
                best.stream().map(candidate -> ranked(candidate, order)).toList(),
                RankingExplanation.of(
                                best.get(0),
                                order.figure().apply(best.get(0)),
                                withPod.expected(),
                                list.nodes().size())
                        + RankingExplanation.leftOut(rejecting),
                list.ruledOut(),
                warnings,
                ReplicaSpread.isUnforeseeable(pod, related, listers) ? REPLICA_IN_FLIGHT : null);
    }
    /** The nodes that the pod can run on, whatever their load. Empty too if that cannot be judged. */
    FeasibleNodes usable() {
        keepUsable().ifPresent(why -> list.filter(why, node -> false));
        return list;
    }

    /** Where the scheduler would bind the pod with these terms. It knows nothing of the nodes that we leave out. */
    NodeInfo foresee(List<HintTerms.Term> terms, String hinted) {
        var weights = new HashMap<String, Integer>();
        terms.forEach(term -> term.labelValues().forEach(value -> weights.merge(value, term.weight(), Integer::sum)));
        return DefaultScheduler.choose(
                usable(),
                pod,
                node -> weights.getOrDefault(Keys.nodeLabelValue(node.name()), 0),
                hinted,
                all,
                related,
                listers);
    }

    private @Nullable String namedStrategy() {
        String own = listers.optionsOf(pod).strategy();
        return own == null ? query.purpose().strategy() : own;
    }

    private Optional<String> keepUsable() {
        return SchedulerFilters.keepUsable(list, pod, all, related, listers);
    }

    /** A pod that names no strategy takes that of the policy which governs every node that it can run on. */
    private void followPolicyStrategy() {
        if (list.nodes().isEmpty() || namedStrategy() != null) {
            return;
        }
        Policy policy = list.nodes().get(0).snapshot().policy();
        if (!policy.hints().strategy().equals(Strategies.DEFAULT.name())
                && list.nodes().stream()
                        .allMatch(node -> node.snapshot().policy().name().equals(policy.name()))) {
            strategy = Strategies.named(policy.hints().strategy()).orElse(strategy);
        }
    }

    /** Returns those of the usable nodes whose kubelets keep rejecting pods. */
    private List<String> leaveOutRejecting() {
        Set<String> closed = query.rejecting();
        if (closed.isEmpty()) {
            return List.of();
        }
        List<String> leftOut = list.nodes().stream()
                .map(NodeInfo::name)
                .filter(closed::contains)
                .toList();
        list.filter(RankingExplanation.REJECTING, node -> !closed.contains(node.name()));
        return leftOut;
    }

    /** Each rule narrows what the last one left. Those after the pod's own wishes never leave nothing, unless its strategy ignores load. */
    private void keepPreferred(Candidates withPod) {
        PreferenceScorer.keepBest(list, pod, all, related, listers);
        String leftNode = query.purpose().leftNode();
        if (leftNode != null) {
            list.filter("its present node", node -> !node.name().equals(leftNode));
        }
        var scarce = new ScarceResources(pod, all, list);
        keepCalm(withPod);
        keepMonitored();
        // A new pod has to go somewhere. A move need not happen, so it never gives up the spread to find room.
        boolean moving = leftNode != null || query.closedNode() != null;
        ReplicaSpread.keepApart(list, pod, related, listers, node -> moving || withPod.hasRoom(node));
        scarce.keepFree(list, withPod.wouldReach(Thresholds::medium).negate());
        if (!strategy.packs()) {
            withPod.requests().keepLastTenth(list, withPod.wouldReach(Thresholds::high));
        }
        if (strategy.equals(Strategies.DEFAULT)) {
            ImageLocality.prefer(list, pod, withPod::on);
        }
    }

    private void keepCalm(Candidates withPod) {
        if (strategy.ignoresLoad()) {
            list.filter("overloaded", withPod::isCalm);
            list.filter(
                    "overloaded once this pod is there",
                    withPod.wouldReach(Thresholds::overloaded).negate());
        } else if (list.anyMatch(withPod::isCalm)) {
            list.filter("overloaded", withPod::isCalm);
        } else {
            // Too little memory kills, and too little CPU only slows.
            list.prefer("short of memory with this pod", withPod::hasMemory);
        }
    }

    private void keepMonitored() {
        String monitor = strategy.monitor();
        if (monitor == null || list.nodes().isEmpty()) {
            return;
        }
        Predicate<NodeInfo> reports = node -> MonitorOrder.valueOn(node, monitor) != null;
        if (list.anyMatch(reports)) {
            list.filter("without a value for the monitor " + monitor, reports);
        } else {
            strategy = Strategies.DEFAULT;
            warnings.add("%s: no node for this pod reports the monitor %s, so using %s; see kubectl get nodemonitors"
                    .formatted(Keys.STRATEGY, monitor, strategy.name()));
        }
    }

    private Ranking none(Ranking.Outcome outcome, String why) {
        return new Ranking(outcome, strategy.name(), List.of(), why, list.ruledOut(), warnings, null);
    }

    private static Ranking.Ranked ranked(CandidateNode candidate, ScoreOrder order) {
        NodeSnapshot snapshot = candidate.snapshot();
        return new Ranking.Ranked(
                candidate.name(),
                100 * candidate.cpu(),
                100 * candidate.memory(),
                snapshot.sample() != null,
                snapshot.dryRun(),
                order.filling().test(candidate),
                order.figure().apply(candidate));
    }

    private static Strategy strategyNamed(@Nullable String name, List<String> warnings) {
        if (name == null) {
            return Strategies.DEFAULT;
        }
        return Strategies.named(name).orElseGet(() -> {
            warnings.add("%s: %s is unknown, so using %s; valid are %s"
                    .formatted(
                            Keys.STRATEGY,
                            HintOptions.quoted(name),
                            Strategies.DEFAULT.name(),
                            Strategies.validNames()));
            return Strategies.DEFAULT;
        });
    }
}
