package dev.loadline.core.nodeload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.allocation.Allocation;
import dev.loadline.core.nodeload.allocation.TaintGroups;
import dev.loadline.core.nodeload.level.AssessmentTime;
import dev.loadline.core.nodeload.level.NodeLevels;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out each node's verdict from its stats, its levels so far and its share of the last allocation. With nothing
 * remembered, as in a new leader, it carries on from the stored verdicts.
 */
public final class NodeAssessor {
    private final Map<String, Assessed> nodes = new HashMap<>();
    private final Map<String, NodeState> states = new HashMap<>();
    private final TaintGroups groups = new TaintGroups();
    private final Set<String> changedSinceAllocation = new LinkedHashSet<>();
    private Allocation allocation = Allocation.NONE;

    private record Assessed(
            String statsUid,
            NodeLevels levels,
            @Nullable Verdict verdict,
            @Nullable Instant nextTimer) {}

    /** Takes the changes of {@code NodeCache}, on every replica. */
    public synchronized void nodeChanged(@Nullable NodeState before, @Nullable NodeState after) {
        String name = Objects.requireNonNull(after == null ? before : after).name();
        states.compute(name, (key, last) -> after);
        groups.nodeChanged(before, after);
        changedSinceAllocation.add(name);
    }

    /** The verdict that should be stored. Absent if the node has never reported, or waits for the next allocation. */
    public synchronized Optional<Verdict> assess(NodeState state, AssessmentTime time) {
        changedSinceAllocation.add(state.name());
        Assessed last = remembered(state, time);
        StatsView stats = state.stats();
        if (last == null || stats == null) {
            return Optional.empty();
        }
        NodeLevels levels = last.levels().next(stats, state, time);
        Optional<Verdict> verdict =
                allocation.shareOf(state, levels).map(share -> verdict(state, levels, share, last.verdict(), time));
        nodes.put(
                state.name(),
                new Assessed(
                        stats.uid(),
                        levels,
                        verdict.orElse(last.verdict()),
                        levels.nextTimer(stats, state.policy(), time)));
        return verdict;
    }

    /** When the node's verdict may next change with no new event. */
    public synchronized Optional<Instant> nextTimer(String name) {
        return Optional.ofNullable(nodes.get(name)).map(Assessed::nextTimer);
    }

    /** Returns the nodes to assess again. After the first time it visits only those that changed or have a part in it. */
    public synchronized List<String> allocate(Set<String> beingWritten, AssessmentTime time) {
        Allocation before = allocation;
        changedSinceAllocation.addAll(before == Allocation.NONE ? states.keySet() : before.nodes());
        var visited = new ArrayList<NodeState>();
        for (String name : changedSinceAllocation) {
            Optional.ofNullable(states.get(name)).ifPresentOrElse(visited::add, () -> nodes.remove(name));
        }
        allocation = before.next(
                visited,
                groups,
                state -> Optional.ofNullable(remembered(state, time)).map(Assessed::levels),
                beingWritten,
                time);
        changedSinceAllocation.clear();
        return allocation.changedSince(before);
    }

    /** For a replica that no longer leads: another may change the stored verdicts. */
    public synchronized void reset() {
        nodes.clear();
        changedSinceAllocation.clear();
        allocation = Allocation.NONE;
    }

    private @Nullable Assessed remembered(NodeState state, AssessmentTime time) {
        StatsView stats = state.stats();
        Verdict stored = state.verdict();
        if (stats == null || (stats.sample() == null && stats.problem() == null && stored == null)) {
            nodes.remove(state.name());
            return null;
        }
        return nodes.compute(state.name(), (name, last) -> {
            if (last != null && last.statsUid().equals(stats.uid())) {
                return last;
            }
            NodeLevels levels = stored == null || fromOtherThresholds(stored, stats, state)
                    ? NodeLevels.BLANK
                    : NodeLevels.restored(stored);
            return new Assessed(stats.uid(), levels.next(stats, state, time), stored, null);
        });
    }

    /** The policy may have changed while there was no leader. The stats' {@code spec} then still holds the old one. */
    private static boolean fromOtherThresholds(Verdict stored, StatsView stats, NodeState state) {
        JsonNode wanted = state.assignment().agentSpec();
        return stored.loadState().staleSample() == null
                && (!stored.loadState().policy().equals(state.policy().name())
                        || Stream.of("cpu", "memory", "pressure")
                                .anyMatch(field -> stats.spec().has(field)
                                        && !stats.spec().get(field).equals(wanted.get(field))));
    }

    private static Verdict verdict(
            NodeState state, NodeLevels levels, Allocation.Share share, @Nullable Verdict last, AssessmentTime time) {
        LoadState loadState = levels.loadState(state, share.taint(), share.leastLoaded());
        Verdict stored = state.verdict();
        Verdict verdict = Stream.of(stored, last)
                .filter(known -> known != null && known.loadState().equals(loadState))
                .findFirst()
                .orElseGet(() -> new Verdict(
                        loadState,
                        time.now().truncatedTo(ChronoUnit.SECONDS),
                        VerdictMessage.of(
                                stored == null ? null : stored.loadState(), loadState, state, share.whyWithheld()),
                        false));
        // Only the first dip is stored, so a node that hovers at the mark costs one write.
        boolean dipped = loadState.taint() == TaintState.WAITING && !levels.unbrokenSince(verdict.since());
        return dipped ? new Verdict(loadState, verdict.since(), verdict.message(), true) : verdict;
    }
}
