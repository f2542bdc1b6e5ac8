package dev.loadline.operator.allocate;

import dev.loadline.operator.assess.Track;
import dev.loadline.operator.model.NodeMode;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.model.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * One node during a sweep.
 *
 * @param before its verdict at the last sweep, or the stored one
 * @param occupiesTaint it has the taint, or may have
 */
record Standing(
        NodeState state,
        @Nullable Track track,
        @Nullable Verdict before,
        BestQuarter.Seat seat,
        boolean occupiesTaint) {

    boolean holdsTaint() {
        return before != null && before.findings().taint() == TaintState.GRANTED;
    }

    /** Whether a taint or the best quarter could be of use here. */
    boolean eligible() {
        return state.node().schedulable() && state.mode() != NodeMode.IGNORED;
    }
}
