package dev.loadline.operator.place;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.HintOptions;
import dev.loadline.operator.model.PodView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ranks the nodes for one pod: those that it can run on, then those that it prefers, then by its strategy. */
final class Ranker {
    private final PodView pod;
    private final @Nullable WorkloadId workload;
    private final Fleet fleet;
    private final Catalog catalog;
    private final Forecaster forecaster;
    private final Instant now;
    private final List<NodeAccount> all;
    private final Shortlist list;
    private final boolean explaining;
    private final List<String> warnings;
    private Strategy strategy;

    Ranker(PodView pod, Fleet fleet, Catalog catalog, Forecaster forecaster, Instant now, boolean explaining) {
        this.pod = pod;
        this.workload = WorkloadId.of(pod);
        this.fleet = fleet;
        this.catalog = catalog;
        this.forecaster = forecaster;
        this.now = now;
        this.explaining = explaining;
        this.all = fleet.nodes();
        this.list = new Shortlist(all, explaining);
        HintOptions options = catalog.optionsOf(pod);
        this.warnings = new ArrayList<>(options.problems());
        this.strategy = strategyNamed(options.strategy(), warnings);
    }

    /** {@code measured} is what the stats of the pod's own node, if it has one, already hold of it. */
    Ranking rank(String lastTurn, long seed, Use measured) {
        Optional<String> unjudgeable = keepUsable();
        if (unjudgeable.isPresent()) {
            return none(Ranking.Outcome.CANNOT_JUDGE, "Loadline cannot judge " + unjudgeable.get());
        }
        if (all.stream().allMatch(node -> node.sample() == null || node.node().ignored())) {
            return none(Ranking.Outcome.NO_STATS, "no node has fresh stats");
        }
        keepPreferred();
        if (list.nodes().isEmpty()) {
            return none(Ranking.Outcome.NO_NODE, Grounds.noNode(all.size(), list.causes()));
        }

        Expectation expected = forecaster.expect(pod, now);
        List<Candidate> candidates = list.nodes().stream()
                .map(node -> candidate(node, expected, measured))
                .toList();
        Order order = strategy.order()
                .apply(new Contest(candidates, fleet.ofWorkload(WorkloadId.orNamespace(pod)), lastTurn, seed));
        List<Candidate> best = order.best(candidates, explaining ? candidates.size() : HintTerms.MAX_NODES);
        return new Ranking(
                Ranking.Outcome.RANKED,
                strategy.name(),
                best.stream().map(candidate -> ranked(candidate, order)).toList(),
                Grounds.of(best.get(0), order.figure().apply(best.get(0)), expected, candidates.size()),
                list.ruledOut(),
                warnings);
    }

    boolean canRunOnAll(List<String> nodeNames) {
        return keepUsable().isEmpty()
                && list.nodes().stream().map(NodeAccount::name).toList().containsAll(nodeNames);
    }

    /** Leaves the nodes that the pod can run on, or returns the constraint that makes this unknowable. */
    private Optional<String> keepUsable() {
        String unjudgeable = pod.constraints().unjudgeable();
        if (unjudgeable != null) {
            return Optional.of(unjudgeable);
        }
        Fit.apply(list, pod, this::outlook);
        new Neighbours(pod, fleet, catalog).require(list);
        new Spread(pod, fleet).require(list);
        return VolumeReach.apply(list, pod, catalog);
    }

    private void keepPreferred() {
        Wishes.apply(list, pod, new Neighbours(pod, fleet, catalog), new Spread(pod, fleet));
        Predicate<NodeAccount> calm = node -> !node.overloaded();
        if (strategy.blind()) {
            list.require("overloaded", calm);
        } else {
            list.prefer("overloaded", calm);
        }
        keepMonitored();
        Replicas.keepApart(list, pod, fleet);
    }

    private void keepMonitored() {
        String monitor = strategy.monitor();
        if (monitor == null || list.nodes().isEmpty()) {
            return;
        }
        Predicate<NodeAccount> reports = node -> MonitorOrder.valueOn(node, monitor) != null;
        if (list.nodes().stream().anyMatch(reports)) {
            list.require("without a value for the monitor " + monitor, reports);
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
    private Candidate candidate(NodeAccount node, Expectation expected, Use measured) {
        Outlook outlook = outlook(node);
        boolean home = pod.nodeName() != null && node.name().equals(pod.nodeName()) && node.sample() != null;
        Use toCome = home ? expected.use().beyond(measured) : expected.use();

        Use doubt = workload == null
                ? Use.NONE
                : expected.doubt().atMost(toCome).plus(outlook.doubts().getOrDefault(workload, Use.NONE));
        return Candidate.of(node, outlook, pod.namespace(), toCome, doubt);
    }

    private Outlook outlook(NodeAccount node) {
        return node.outlook(forecaster, now);
    }

    private Ranking none(Ranking.Outcome outcome, String why) {
        return new Ranking(outcome, strategy.name(), List.of(), why, list.ruledOut(), warnings);
    }

    private static Ranking.Ranked ranked(Candidate candidate, Order order) {
        NodeFacts facts = candidate.account().facts();
        return new Ranking.Ranked(
                candidate.name(),
                100 * candidate.cpu(),
                100 * candidate.memory(),
                facts.sample() != null,
                facts.dryRun(),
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
