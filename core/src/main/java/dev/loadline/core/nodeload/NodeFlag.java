package dev.loadline.core.nodeload;

import dev.loadline.api.AgentlessNodes;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.TaintState;
import java.util.Arrays;
import java.util.List;

/** What makes a node stand out, the most telling first. */
public enum NodeFlag {
    IGNORED,
    TAINTED,
    WOULD_TAINT,
    TAINT_WITHHELD,
    OVERLOADED,
    STALE,
    NO_STATS,
    /** It has no stats by design. */
    AGENTLESS,
    NOT_READY,
    CORDONED,
    DRY_RUN;

    static List<NodeFlag> of(NodeState state) {
        return Arrays.stream(values()).filter(flag -> flag.holds(state)).toList();
    }

    private boolean holds(NodeState state) {
        var verdict = state.verdict();
        TaintState taint =
                verdict == null ? TaintState.NONE : verdict.loadState().taint();
        // The plugin does not know the operator's mode, except from the verdict.
        boolean dryRun =
                state.dryRun() || (verdict != null && verdict.loadState().mode() == NodeMode.DRY_RUN);
        return switch (this) {
            case IGNORED -> state.node().ignored();
            case TAINTED -> state.node().hasOurTaint();
            case WOULD_TAINT -> taint == TaintState.GRANTED && dryRun;
            case TAINT_WITHHELD -> taint == TaintState.WITHHELD;
            case OVERLOADED -> state.fresh() && state.overloaded();
            case STALE -> state.sample() != null && !state.fresh();
            case NO_STATS ->
                state.sample() == null && !AgentlessNodes.matches(state.node().labels());
            case AGENTLESS ->
                state.sample() == null && AgentlessNodes.matches(state.node().labels());
            case NOT_READY -> !state.node().ready();
            case CORDONED -> state.node().cordoned();
            case DRY_RUN -> dryRun;
        };
    }
}
