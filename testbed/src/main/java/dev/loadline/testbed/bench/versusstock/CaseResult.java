package dev.loadline.testbed.bench.versusstock;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The runs of one case. The scheduler breaks ties at random, so a case misses a target if two runs of three do. */
record CaseResult(List<Comparison> runs) {
    /** Runs the case again only if its first run fails, and a third time only if the two disagree. */
    static CaseResult of(Comparison first, Supplier<Comparison> again) {
        var runs = new ArrayList<>(List.of(first));
        while (runs.size() < 3
                && Stream.of(Comparison.Target.values()).anyMatch(target -> missesOf(target, runs) == 1)) {
            runs.add(again.get());
        }
        return new CaseResult(List.copyOf(runs));
    }

    /** Figures over all cases come from this run, since taking a rerun would pick the luckier one. */
    Comparison first() {
        return runs.get(0);
    }

    boolean failed() {
        return Stream.of(Comparison.Target.values()).anyMatch(this::failed);
    }

    boolean failed(Comparison.Target target) {
        return missesOf(target, runs) >= 2;
    }

    private static long missesOf(Comparison.Target target, List<Comparison> runs) {
        return runs.stream()
                .filter(run -> run.misses().stream().anyMatch(miss -> miss.target() == target))
                .count();
    }
}
