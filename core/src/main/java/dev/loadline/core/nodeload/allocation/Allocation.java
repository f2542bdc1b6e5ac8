package dev.loadline.core.nodeload.allocation;

import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.PublishedLabel;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.allocation.LeastLoadedQuarter.Membership;
import dev.loadline.core.nodeload.level.AssessmentTime;
import dev.loadline.core.nodeload.level.NodeLevels;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What only the whole cluster can decide: who gets a taint under the cap, and who is in the least loaded quarter. */
public final class Allocation {
    public static final Allocation NONE = new Allocation(Map.of());

    private final Map<String, Entry> entries;

    /** One node's part. {@code whyWithheld} is empty unless the taint is withheld. */
    public record Share(TaintState taint, String whyWithheld, boolean leastLoaded) {}

    /** {@code holdsTaint}: it was granted the taint last time. {@code occupiesTaint}: it has the taint, or may have. */
    record Candidate(
            NodeState state, NodeLevels levels, boolean holdsTaint, boolean occupiesTaint, Membership membership) {
        String name() {
            return state.name();
        }

        int loadPercent() {
            return Objects.requireNonNull(state.sample()).loadPercent();
        }
    }

    /** What a node competes with. A share holds only for the claim that it was worked out from. */
    private record Claim(
            Policy policy,
            boolean wasEligible,
            boolean overloaded,
            @Nullable Instant overloadedSince,
            boolean forQuarter) {
        /** Null if the node competes for nothing, as most do. */
        static @Nullable Claim of(NodeState state, NodeLevels levels) {
            boolean forQuarter = competesForQuarter(state, levels);
            return forQuarter || levels.overloaded()
                    ? new Claim(
                            state.policy(), eligible(state), levels.overloaded(), levels.overloadedSince(), forQuarter)
                    : null;
        }
    }

    private record Entry(@Nullable Claim claim, Share share, Membership membership, boolean occupiesTaint) {}

    private Allocation(Map<String, Entry> entries) {
        this.entries = entries;
    }

    /** Absent if the node has to wait for the next allocation. */
    public Optional<Share> shareOf(NodeState state, NodeLevels levels) {
        Claim claim = Claim.of(state, levels);
        return claim == null
                ? Optional.of(new Share(TaintState.NONE, "", false))
                : Optional.ofNullable(entries.get(state.name()))
                        .filter(entry -> claim.equals(entry.claim()))
                        .map(Entry::share);
    }

    /** Those that compete for something or still occupy a taint. Any other has no share. */
    public Set<String> nodes() {
        return entries.keySet();
    }

    public List<String> changedSince(Allocation before) {
        List<String> changed = new ArrayList<>();
        entries.forEach((name, entry) -> {
            Entry last = before.entries.get(name);
            if (entry.claim() != null
                    && (last == null
                            || !entry.claim().equals(last.claim())
                            || !entry.share().equals(last.share()))) {
                changed.add(name);
            }
        });
        return changed;
    }

    /** {@code states} holds at least this allocation's nodes, and those whose state or levels have changed since. */
    public Allocation next(
            Collection<NodeState> states,
            TaintGroups groups,
            Function<NodeState, Optional<NodeLevels>> levels,
            Set<String> beingWritten,
            AssessmentTime time) {
        List<Candidate> candidates = states.stream()
                .map(state -> candidate(
                        state, levels.apply(state).orElse(NodeLevels.BLANK), beingWritten.contains(state.name())))
                .filter(Allocation::takesPart)
                .toList();
        Map<String, Membership> quarters = quarters(candidates, time);
        Map<String, Entry> next = new HashMap<>(2 * candidates.size());
        for (List<Candidate> members : candidates.stream()
                .collect(Collectors.groupingBy(node -> TaintGroups.Group.of(node.state())))
                .values()) {
            var cap = new TaintCap(
                    members, groups.sizeOf(TaintGroups.Group.of(members.get(0).state())), time);
            for (Candidate node : members) {
                Membership membership = quarters.getOrDefault(node.name(), Membership.OUT);
                TaintState taint = cap.stateOf(node);
                var share = new Share(
                        taint, taint == TaintState.WITHHELD ? cap.whyWithheld(node) : "", membership.member());
                next.put(
                        node.name(),
                        new Entry(Claim.of(node.state(), node.levels()), share, membership, node.occupiesTaint()));
            }
        }
        return new Allocation(next);
    }

    private Candidate candidate(NodeState state, NodeLevels levels, boolean beingWritten) {
        Entry last = entries.get(state.name());
        Verdict stored = state.verdict();
        boolean storedAsGranted = stored != null && stored.loadState().taint() == TaintState.GRANTED;
        boolean granted = last == null ? storedAsGranted : last.share().taint() == TaintState.GRANTED;
        // A taint that one policy only promised, as in a dry run, is not owed by the next.
        boolean samePolicy = last == null
                ? stored != null
                        && stored.loadState().policy().equals(state.policy().name())
                : last.claim() != null && last.claim().policy().equals(state.policy());
        boolean holds = granted && (samePolicy || state.node().hasOurTaint());
        boolean occupies = granted
                || storedAsGranted
                || state.node().hasOurTaint()
                || (beingWritten && last != null && last.occupiesTaint());
        return new Candidate(
                state,
                levels,
                holds,
                occupies,
                last == null
                        ? new Membership(stored != null && stored.loadState().leastLoaded(), null)
                        : last.membership());
    }

    /** One that is left out is later taken from its stored verdict, so it stays until that claims nothing. */
    private static boolean takesPart(Candidate node) {
        Verdict stored = node.state().verdict();
        return node.occupiesTaint()
                || Claim.of(node.state(), node.levels()) != null
                || (stored != null && stored.loadState().leastLoaded());
    }

    private static Map<String, Membership> quarters(List<Candidate> nodes, AssessmentTime time) {
        Map<String, Membership> memberships = new HashMap<>();
        nodes.stream()
                .filter(node -> competesForQuarter(node.state(), node.levels()))
                .collect(Collectors.groupingBy(node -> node.state().policy()))
                .forEach((policy, members) ->
                        memberships.putAll(LeastLoadedQuarter.choose(members, policy.hysteresis(), time)));
        return memberships;
    }

    private static boolean competesForQuarter(NodeState state, NodeLevels levels) {
        return state.policy().publishLabels().contains(PublishedLabel.LEAST_LOADED)
                && eligible(state)
                && levels.known()
                && state.sample() != null;
    }

    /** Whether a taint or the least loaded quarter could be of use here. */
    static boolean eligible(NodeState state) {
        return state.node().schedulable() && state.mode() != NodeMode.IGNORED;
    }
}
