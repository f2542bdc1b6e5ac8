package dev.loadline.core.placement.score;

import dev.loadline.core.common.Words;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * A strategy's ordering of the candidates, best first.
 *
 * @param figure words for what a candidate was ordered by, if that is more than its CPU and memory; or empty
 * @param filling whether a candidate is one that the strategy is filling up. Those come first
 */
public record ScoreOrder(
        Comparator<CandidateNode> comparator,
        Function<CandidateNode, String> figure,
        Predicate<CandidateNode> filling) {

    static ScoreOrder by(Comparator<CandidateNode> comparator) {
        return new ScoreOrder(comparator, candidate -> "", candidate -> false);
    }

    /** Ties go to the least loaded. */
    static ScoreOrder lowest(ToDoubleFunction<CandidateNode> score) {
        return by((first, second) -> {
            int order = Double.compare(score.applyAsDouble(first), score.applyAsDouble(second));
            order = order == 0 ? Double.compare(first.load(), second.load()) : order;
            return order == 0 ? first.name().compareTo(second.name()) : order;
        });
    }

    static ScoreOrder lowestPercent(String what, ToDoubleFunction<CandidateNode> share) {
        return lowest(share)
                .describedBy(candidate -> what + " at " + Words.percent(100 * share.applyAsDouble(candidate)));
    }

    ScoreOrder describedBy(Function<CandidateNode, String> words) {
        return new ScoreOrder(comparator, words, filling);
    }

    ScoreOrder fillingUp(Predicate<CandidateNode> nodes) {
        return new ScoreOrder(comparator, figure, nodes);
    }

    /** The best few, without sorting the rest. */
    public List<CandidateNode> best(List<CandidateNode> candidates, int count) {
        var kept = new PriorityQueue<>(comparator.reversed());
        for (CandidateNode candidate : candidates) {
            if (kept.size() < count) {
                kept.add(candidate);
            } else if (comparator.compare(candidate, kept.element()) < 0) {
                kept.remove();
                kept.add(candidate);
            }
        }
        return kept.stream().sorted(comparator).toList();
    }
}
