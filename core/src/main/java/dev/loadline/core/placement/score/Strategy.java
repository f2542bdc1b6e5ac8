package dev.loadline.core.placement.score;

import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way to choose among the nodes that a pod can run on.
 *
 * @param ignoresLoad whether it pays no heed to load, and so must never be offered an overloaded node
 * @param marginForSwings whether it leaves more room than the swings seen so far; one with a limit of its own does not
 * @param monitor the NodeMonitor that it goes by, if any
 */
public record Strategy(
        String name,
        boolean ignoresLoad,
        boolean marginForSwings,
        @Nullable String monitor,
        Function<ScoringContext, ScoreOrder> order) {

    public boolean packs() {
        return name.equals("pack");
    }

    static Strategy byLoad(String name, Function<ScoringContext, ScoreOrder> order) {
        return new Strategy(name, false, true, null, order);
    }

    static Strategy ignoresLoad(String name, Function<ScoringContext, Comparator<CandidateNode>> comparator) {
        return new Strategy(name, true, true, null, comparator.andThen(ScoreOrder::by));
    }
}
