package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.Report;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Puts the results of the cases beside the targets. */
record Summary(List<Played> played) {
    private List<CaseResult> results() {
        return played.stream().map(Played::hints).toList();
    }

    /** The targets that hold for any choice of cases. */
    void reportEachCase(Report report, int cases) {
        report.exactly("Cases that ran to their end", results().size(), cases);
        for (Comparison.Target target : Comparison.Target.values()) {
            List<Integer> failed = failing(Played::hints, target);
            List<Integer> byChance = failing(Played::control, target);
            int most = target.missedByChance() ? byChance.size() + 1 : 0;
            report.check(
                    "Cases where " + target.harm(),
                    failed.size() + " " + failed,
                    "at most " + most,
                    failed.size() <= most);
            report.note("The same in the control", byChance.size() + " " + byChance);
        }
        report.note(
                "Cases where replicas are closer for want of room, or by pods' preferences",
                (double) results().stream()
                        .filter(result -> result.first().crowdings().stream().anyMatch(crowding -> !crowding.hadRoom()))
                        .count(),
                "");
        report.note(
                "Cases that failed one run of three",
                (double) results().stream()
                        .filter(result -> result.first().failed() && !result.failed())
                        .count(),
                "");
    }

    /** The targets that hold only for a seed's cases taken together. */
    void reportAllCases(Report report) {
        double pods = sum(run -> run.hinted().drawn().pods());
        report.atLeast(
                "Pods that get terms", 100 * sum(run -> (double) run.hinted().podsWithTerms()) / pods, 70, "%");
        report.atLeast(
                "The busiest node is cooler by, median",
                Median.of(results(), result -> result.first().gainPoints()),
                10,
                "points");
        report.note(
                "The busiest node without hints, median",
                Median.of(results(), result -> result.first().stock().busiestPercent()),
                "%");
        report.note(
                "The busiest node with hints, median",
                Median.of(results(), result -> result.first().hinted().busiestPercent()),
                "%");
        report.note("Pods, each way", pods, "");
        report.note(
                "Pods left Pending: without hints, with",
                "%.0f, %.0f".formatted(sum(run -> (double) run.stock().pending()), sum(run ->
                        (double) run.hinted().pending())));
    }

    private double sum(ToDoubleFunction<Comparison> figure) {
        return results().stream().map(CaseResult::first).mapToDouble(figure).sum();
    }

    private List<Integer> failing(Function<Played, CaseResult> side, Comparison.Target target) {
        return played.stream()
                .map(side)
                .filter(result -> result.failed(target))
                .map(result -> result.first().stock().drawn().number())
                .sorted()
                .toList();
    }
}
