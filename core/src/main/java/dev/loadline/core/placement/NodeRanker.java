package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.placement.cache.ExpectedUsage;
import dev.loadline.core.placement.cache.Forecaster;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import dev.loadline.core.placement.cache.PodInfo;
import dev.loadline.core.placement.cache.SchedulerCache;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.InterPodAffinity;
import dev.loadline.core.placement.filter.NodeFit;
import dev.loadline.core.placement.filter.PodTopologySpread;
import dev.loadline.core.placement.filter.VolumeBinding;
import dev.loadline.core.placement.score.CandidateNode;
import dev.loadline.core.placement.score.MonitorOrder;
import dev.loadline.core.placement.score.PreferenceScorer;
import dev.loadline.core.placement.score.ReplicaSpread;
import dev.loadline.core.placement.score.ScarceResources;
import dev.loadline.core.placement.score.ScoreOrder;
import dev.loadline.core.placement.score.ScoringContext;
import dev.loadline.core.placement.score.Shortlist;
import dev.loadline.core.placement.score.Strategies;
import dev.loadline.core.placement.score.Strategy;
import dev.loadline.core.placement.score.SwingRoom;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ranks the nodes for one pod: those that it can run on, then those that it prefers, then by its strategy. */
final class NodeRanker {
    private final PodView pod;
    private final @Nullable WorkloadId workload;
    private final SchedulerCache cache;
    private final Listers listers;
    private final Forecaster forecaster;
    private final Instant now;
    private final List<NodeInfo> all;
    private final FeasibleNodes list;
    private final List<String> warnings;
    private Strategy strategy;
    private @Nullable String closedNode;
    private @Nullable String leftNode;
    private int length;
    private int sampleSize = Integer.MAX_VALUE;

    NodeRanker(
            PodView pod,
            SchedulerCache cache,
            Listers listers,
            Forecaster forecaster,
            Instant now,
            boolean explaining) {
        this.pod = pod;
        this.workload = WorkloadId.of(pod);
        this.cache = cache;
        this.listers = listers;
        this.forecaster = forecaster;
        this.now = now;
        this.length = explaining ? Integer.MAX_VALUE : HintTerms.MAX_NODES;
        this.all = cache.nodes();
        this.list = new FeasibleNodes(all, explaining ? this::forecast : null);
        HintOptions options = listers.optionsOf(pod);
        this.warnings = new ArrayList<>(options.problems());
        this.strategy = strategyNamed(options.strategy(), warnings);
    }

    /** Rules out the node from which a pod of the workload is being moved, whatever the pod prefers. */
    NodeRanker keepingOff(@Nullable String node) {
        closedNode = node;
        return this;
    }

    /**
     * Rules out the pod's present node, but only after its own preferences: if it prefers that node to all others, none
     * is left, since the scheduler might well put it back.
     */
    NodeRanker leaving(@Nullable String node) {
        leftNode = node;
        return this;
    }

    /** Ranks only the best of at most so many of the nodes that the pod can run on. */
    NodeRanker bestOf(int nodes) {
        length = 1;
        sampleSize = nodes;
        return this;
    }

    /**
     * {@code measured} is what the stats of the pod's own node, if it has one, already hold of it. The supplier reads
     * nothing that changes, so it needs no lock.
     */
    Supplier<Ranking> rank(String lastRoundRobinNode, long seed, CpuAndMemory measured) {
        cache.refreshForecasts(forecaster, now);
        Optional<String> unjudgeable = keepUsable();
        if (unjudgeable.isPresent()) {
            return none(Ranking.Outcome.CANNOT_JUDGE, "Loadline cannot judge " + unjudgeable.get());
        }
        if (all.stream().allMatch(node -> node.sample() == null || node.node().ignored())) {
            return none(Ranking.Outcome.NO_STATS, "no node has fresh stats");
        }
        list.keepSample(sampleSize, Long.hashCode(seed));
        followPolicyStrategy();
        if (closedNode != null) {
            list.filter(
                    "being relieved of a pod of this workload",
                    node -> !node.name().equals(closedNode));
        }
        List<String> rejecting = leaveOutRejecting();
        ExpectedUsage expected = forecaster.expect(pod, now);
        Set<PodInfo> ofWorkload = cache.ofWorkload(WorkloadId.orNamespace(pod));
        var room = new SwingRoom(strategy, pod, forecaster.swingCores(pod, now), ofWorkload, list.nodes());
        Function<NodeInfo, CandidateNode> withPod = node -> candidate(node, expected, measured, room);
        keepPreferred(withPod, expected.guessedPartOf(expected.use()));
        if (list.nodes().isEmpty()) {
            return none(Ranking.Outcome.NO_NODE, RankingExplanation.noNode(all.size(), list.causes()));
        }

        int suitable = list.nodes().size();
        List<CandidateNode> candidates = Shortlist.of(strategy, list.nodes(), length, withPod);
        ScoreOrder order = strategy.order().apply(new ScoringContext(candidates, ofWorkload, lastRoundRobinNode, seed));
        var ruledOut = list.ruledOut();
        return () -> {
            List<CandidateNode> best = order.best(candidates, length);
            return new Ranking(
                    Ranking.Outcome.RANKED,
                    strategy.name(),
                    best.stream().map(candidate -> ranked(candidate, order)).toList(),
                    RankingExplanation.of(best.get(0), order.figure().apply(best.get(0)), expected, suitable)
                            + RankingExplanation.leftOut(rejecting),
                    ruledOut.get(),
                    warnings);
        };
    }

    /** Leaves the nodes that the pod can run on, or returns the constraint that makes this unknowable. */
    private Optional<String> keepUsable() {
        String unjudgeable = pod.constraints().unjudgeable();
        if (unjudgeable != null) {
            return Optional.of(unjudgeable);
        }
        NodeFit.filter(list, pod, this::forecast);
        new InterPodAffinity(pod, cache, listers).filter(list);
        new PodTopologySpread(pod, cache).filter(list);
        return VolumeBinding.filter(list, pod, listers);
    }

    /** A pod that names no strategy takes that of the policy which governs every node that it can run on. */
    private void followPolicyStrategy() {
        if (list.nodes().isEmpty() || listers.optionsOf(pod).strategy() != null) {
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
        Set<String> closed = cache.rejections().nodesClosedTo(pod.namespace(), now);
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

    private void keepPreferred(Function<NodeInfo, CandidateNode> withPod, CpuAndMemory guess) {
        PreferenceScorer.keepBest(
                list, pod, new InterPodAffinity(pod, cache, listers), new PodTopologySpread(pod, cache));
        if (leftNode != null) {
            list.filter("its present node", node -> !node.name().equals(leftNode));
        }
        var scarce = new ScarceResources(pod, cache, list);
        Predicate<NodeInfo> calm = node -> !node.overloaded();
        if (strategy.ignoresLoad()) {
            list.filter("overloaded", calm);
            list.filter(
                    "overloaded once this pod is there",
                    node -> !withPod.apply(node).wouldBeOverloaded());
        } else {
            list.prefer("overloaded", calm);
        }
        keepMonitored();
        // A new pod has to go somewhere. A move need not happen, so it never gives up the spread to find room.
        ReplicaSpread.keepApart(
                list,
                pod,
                cache,
                listers,
                node -> leftNode != null || !withPod.apply(node).wouldSurelyBeOverloaded(guess));
        scarce.keepFree(list);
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

    /**
     * Wrong guesses about different workloads tend to cancel out, but a guess about one is wrong for all its pods at
     * once. So those count twice against each other, which spreads a burst of which nothing is known more thinly.
     */
    private CandidateNode candidate(NodeInfo node, ExpectedUsage expected, CpuAndMemory measured, SwingRoom room) {
        NodeForecast forecast = forecast(node);
        boolean home = pod.nodeName() != null && node.name().equals(pod.nodeName()) && node.sample() != null;
        CpuAndMemory upcoming = home ? expected.use().minus(measured) : expected.use();

        CpuAndMemory uncertainty = workload == null
                ? CpuAndMemory.NONE
                : expected.uncertainty()
                        .atMost(upcoming)
                        .plus(forecast.uncertaintyByWorkload().getOrDefault(workload, CpuAndMemory.NONE));
        return CandidateNode.of(node, forecast, pod.namespace(), upcoming, uncertainty, room.coresOn(node));
    }

    private NodeForecast forecast(NodeInfo node) {
        return node.forecast(forecaster, now);
    }

    private Supplier<Ranking> none(Ranking.Outcome outcome, String why) {
        var ruledOut = list.ruledOut();
        return () -> new Ranking(outcome, strategy.name(), List.of(), why, ruledOut.get(), warnings);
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
