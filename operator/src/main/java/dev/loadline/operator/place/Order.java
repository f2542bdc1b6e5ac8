package dev.loadline.operator.place;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A strategy's ordering of the candidates, best first.
 *
 * @param figure words for what a candidate was ordered by, if that is more than its CPU and memory; or empty
 */
record Order(Comparator<Candidate> comparator, Function<Candidate, String> figure) {

    static Order by(Comparator<Candidate> comparator) {
        return new Order(comparator, candidate -> "");
    }

    /** Ties go to the least loaded. */
    static Order lowest(ToDoubleFunction<Candidate> score) {
        return by(Comparator.comparingDouble(score)
                .thenComparingDouble(Candidate::load)
                .thenComparing(Candidate::name));
    }

    static Order lowestPercent(String what, ToDoubleFunction<Candidate> share) {
        return lowest(share)
                .saying(candidate -> what + " at " + Math.round(100 * share.applyAsDouble(candidate)) + "%");
    }

    Order saying(Function<Candidate, String> words) {
        return new Order(comparator, words);
    }

    /** The best few, without sorting the rest. */
    List<Candidate> best(List<Candidate> candidates, int count) {
        var kept = new PriorityQueue<>(comparator.reversed());
        for (Candidate candidate : candidates) {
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
