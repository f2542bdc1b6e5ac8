package dev.loadline.core.nodeload;

import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.Verdict;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A write that would bring one node closer to its verdict. They are taken in this order. */
public enum WriteStep {
    /** First, so that an off switch waits for nothing else. */
    CLEAR_NODE,
    /** The stats object's owner and {@code spec}. */
    ADOPT_STATS,
    STORE_VERDICT,
    MARK_NODE;

    public static boolean anyDue(NodeState state, @Nullable Verdict verdict, LabelsAndTaints.Options options) {
        return Arrays.stream(values()).anyMatch(step -> step.due(state, verdict, options));
    }

    /** {@code verdict} is the one that should be stored, if that is known. */
    public boolean due(NodeState state, @Nullable Verdict verdict, LabelsAndTaints.Options options) {
        StatsView stats = state.stats();
        return switch (this) {
            case CLEAR_NODE ->
                state.mode() != NodeMode.ACTIVE
                        && !LabelsAndTaints.on(state.node()).equals(LabelsAndTaints.wanted(state, options));
            case ADOPT_STATS ->
                stats != null && (stats.ownerUid() == null || !stats.spec().equals(state.agentSpec()));
            case STORE_VERDICT ->
                stats != null
                        && verdict != null
                        && !overtaken(verdict, stats)
                        && (!verdict.equals(stats.verdict())
                                || !Objects.equals(stats.problem(), stats.reportedProblem()));
            case MARK_NODE ->
                state.mode() == NodeMode.ACTIVE
                        && settled(state, verdict)
                        && !LabelsAndTaints.on(state.node()).equals(LabelsAndTaints.wanted(state, options));
        };
    }

    /** A sample has arrived since the last one was found stale. */
    private static boolean overtaken(Verdict verdict, StatsView stats) {
        String stale = verdict.loadState().staleSample();
        return stale != null
                && (stats.sample() == null || !stats.sample().sampledAt().equals(stale));
    }

    /** Marking by a verdict that is about to be replaced would write the node twice. */
    private static boolean settled(NodeState state, @Nullable Verdict verdict) {
        Verdict stored = state.verdict();
        if (verdict == null || stored == null) {
            return verdict == null && state.sample() == null;
        }
        return stored.loadState().equals(verdict.loadState())
                && verdict.loadState().mode() == state.mode();
    }
}
