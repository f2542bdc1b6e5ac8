package dev.loadline.operator.allocate;

import dev.loadline.operator.assess.Explanation;
import dev.loadline.operator.assess.Moment;
import dev.loadline.operator.assess.Track;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.Policy;
import dev.loadline.operator.model.PublishedLabel;
import dev.loadline.operator.model.Sample;
import dev.loadline.operator.model.StatsView;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.model.Verdict;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts on all nodes at one moment. Each sweep is a function of the last one, the cluster and the time, so no
 * timer or event can be missed. It takes a few microseconds a node.
 */
public final class Sweep {
    /** Before a leader's first sweep: it carries on from the stored verdicts. */
    public static final Sweep NONE = new Sweep(Map.of());

    private final Map<String, Judged> nodes;

    private record Judged(
            String statsUid, Track track, Verdict verdict, BestQuarter.Seat seat, boolean occupiesTaint) {}

    private Sweep(Map<String, Judged> nodes) {
        this.nodes = nodes;
    }

    /** The verdict that should be stored for a node. Absent if it has never reported. */
    public Optional<Verdict> verdict(NodeState state) {
        return Optional.ofNullable(judged(state)).map(Judged::verdict);
    }

    /** {@code beingWritten} tells the nodes for which a write was under way when {@code states} were read. */
    public Sweep next(Collection<NodeState> states, Predicate<String> beingWritten, Moment moment) {
        List<Standing> standings = states.stream()
                .map(state -> advance(state, beingWritten.test(state.name()), moment))
                .toList();
        Map<String, BestQuarter.Seat> seats = bestQuarters(standings, moment);
        Map<String, Judged> next = new HashMap<>(2 * standings.size());
        for (List<Standing> members : standings.stream()
                .collect(Collectors.groupingBy(node -> TaintGroup.Key.of(node.state())))
                .values()) {
            var group = new TaintGroup(members, moment);
            for (Standing node : members) {
                StatsView stats = node.state().stats();
                if (stats != null && node.track() != null) {
                    BestQuarter.Seat seat = seats.getOrDefault(stats.name(), BestQuarter.Seat.OUT);
                    Findings findings = node.track().findings(node.state(), group.stateOf(node), seat.member());
                    next.put(
                            stats.name(),
                            new Judged(
                                    stats.uid(),
                                    node.track(),
                                    verdict(node, findings, group, moment),
                                    seat,
                                    node.occupiesTaint()));
                }
            }
        }
        return new Sweep(next);
    }

    private Standing advance(NodeState state, boolean beingWritten, Moment moment) {
        StatsView stats = state.stats();
        Verdict stored = state.verdict();
        if (stats == null || (stats.sample() == null && stats.problem() == null && stored == null)) {
            return new Standing(
                    state, null, null, BestQuarter.Seat.OUT, state.node().hasOurTaint());
        }
        Judged last = judged(state);
        Verdict before = last == null ? stored : last.verdict();
        Track track;
        BestQuarter.Seat seat;
        if (last != null) {
            track = last.track();
            seat = last.seat();
        } else {
            track = stored == null ? Track.BLANK : Track.restored(stored);
            seat = new BestQuarter.Seat(stored != null && stored.findings().leastLoaded(), null);
        }
        boolean occupies = state.node().hasOurTaint()
                || granted(before)
                || granted(stored)
                || (beingWritten && last != null && last.occupiesTaint());
        return new Standing(state, track.next(stats, state.assignment(), moment), before, seat, occupies);
    }

    private @Nullable Judged judged(NodeState state) {
        Judged judged = nodes.get(state.name());
        return judged != null
                        && state.stats() != null
                        && judged.statsUid().equals(state.stats().uid())
                ? judged
                : null;
    }

    private static Verdict verdict(Standing node, Findings findings, TaintGroup group, Moment moment) {
        Verdict stored = node.state().verdict();
        if (stored != null && stored.findings().equals(findings)) {
            return stored;
        }
        if (node.before() != null && node.before().findings().equals(findings)) {
            return node.before();
        }
        String message = Explanation.of(
                stored == null ? null : stored.findings(), findings, node.state(), group.whyWithheld(node));
        return new Verdict(findings, moment.now().truncatedTo(ChronoUnit.SECONDS), message);
    }

    private static Map<String, BestQuarter.Seat> bestQuarters(List<Standing> standings, Moment moment) {
        Map<String, List<BestQuarter.Candidate>> candidates = new HashMap<>();
        Map<String, Integer> hysteresis = new HashMap<>();
        for (Standing node : standings) {
            Policy policy = node.state().policy();
            Sample sample = node.state().sample();
            boolean known = node.track() != null && node.track().known();
            if (sample != null
                    && known
                    && node.eligible()
                    && policy.publishLabels().contains(PublishedLabel.LEAST_LOADED)) {
                candidates
                        .computeIfAbsent(policy.name(), name -> new ArrayList<>())
                        .add(new BestQuarter.Candidate(node.state().name(), sample.loadPercent(), node.seat()));
                hysteresis.put(policy.name(), policy.hysteresis());
            }
        }
        Map<String, BestQuarter.Seat> seats = new HashMap<>();
        candidates.forEach((policy, members) ->
                seats.putAll(BestQuarter.choose(members, hysteresis.getOrDefault(policy, 0), moment)));
        return seats;
    }

    private static boolean granted(@Nullable Verdict verdict) {
        return verdict != null && verdict.findings().taint() == TaintState.GRANTED;
    }
}
