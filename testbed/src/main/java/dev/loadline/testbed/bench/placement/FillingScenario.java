package dev.loadline.testbed.bench.placement;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.placement.Filling.Outcome;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Thirty mixed nodes filled to 55%, in every {@link Variant} and {@link Way}, beside the oracle. */
final class FillingScenario {
    private static final int SEEDS = 5;

    private final Testbed bed;
    private final Report report;
    private final List<Filling> fillings;
    private final double speed;
    private final Table table =
            new Table("Scarce resource", "Way", "Busiest node, median", "By seed", "Deviation, median");
    private final List<FillingRun.Result> hintedRuns = new ArrayList<>();

    FillingScenario(Testbed bed, Report report, long seed, double speed) {
        this.bed = bed;
        this.report = report;
        this.speed = speed;
        fillings =
                new SplittableRandom(seed).longs(SEEDS).mapToObj(Filling::draw).toList();
    }

    Table run() {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: compressed-time}
                spec: {taint: {after: %s}}
                """.formatted(compressed(60)));
        Launch launch = bed.release()
                .operator()
                .withEnv("LOADLINE_PLACEMENT_WARM_UP", compressed(120))
                .withEnv("LOADLINE_PLACEMENT_BIND_TIMEOUT", compressed(30))
                .withEnv("LOADLINE_FALL_AFTER", compressed(30))
                .withEnv("LOADLINE_SWEEP_INTERVAL", compressed(1));
        OperatorProcess operator = bed.startOperator(launch);
        try (Simulation simulation = bed.simulate(speed)) {
            simulation.setPodUse(FillingRun::trueUse);
            List<Outcome> byCpuRequests = unaided(simulation, Variant.CPU);
            compare(simulation, Variant.CPU, byCpuRequests);
            // The scheduler alone cannot tell whether pods idle first.
            compare(simulation, Variant.IDLE, byCpuRequests);
            compare(simulation, Variant.MEMORY, unaided(simulation, Variant.MEMORY));
        }
        report.note(
                "Filling: pods that got no hint",
                (double) hintedRuns.stream()
                        .mapToLong(FillingRun.Result::unhinted)
                        .sum(),
                "");
        report.note(
                "Filling: most that a last pod came late, simulated",
                (double) hintedRuns.stream()
                        .mapToLong(FillingRun.Result::lateSeconds)
                        .max()
                        .orElseThrow(),
                "s");
        operator.process().terminate();
        bed.kubectl().run("delete", "loadpolicy", "compressed-time");
        return table;
    }

    private List<Outcome> unaided(Simulation simulation, Variant variant) {
        var outcomes = new ArrayList<Outcome>();
        for (Filling filling : fillings) {
            try (var run = new FillingRun(bed, simulation, filling, variant, Way.NONE)) {
                outcomes.add(run.play().outcome());
            }
        }
        return outcomes;
    }

    private void compare(Simulation simulation, Variant variant, List<Outcome> unaided) {
        var labels = new ArrayList<Outcome>();
        var hints = new ArrayList<Outcome>();
        for (Filling filling : fillings) {
            try (var byLabels = new FillingRun(bed, simulation, filling, variant, Way.LABELS);
                    var byHints = new FillingRun(bed, simulation, filling, variant, Way.HINTS)) {
                var alongside = CompletableFuture.supplyAsync(byLabels::play);
                FillingRun.Result result = byHints.play();
                hintedRuns.add(result);
                hints.add(result.outcome());
                labels.add(alongside.join().outcome());
                System.err.printf("  %s, seed %d of %d: %s%n", variant.title(), hints.size(), SEEDS, result);
            }
        }
        List<Outcome> oracle = fillings.stream()
                .map(filling -> filling.outcome(filling.oracle()))
                .toList();
        row(variant, Way.NONE.title(), unaided);
        row(variant, Way.LABELS.title(), labels);
        row(variant, Way.HINTS.title(), hints);
        row(variant, "Oracle", oracle);

        double gap = median(hints, Outcome::busiest) - median(oracle, Outcome::busiest);
        report.atMost(
                variant.title() + ": busiest node over the oracle's, medians",
                gap,
                variant == Variant.CPU ? 3 : 8,
                "points");
        if (variant == Variant.CPU) {
            long close = IntStream.range(0, SEEDS)
                    .filter(i -> hints.get(i).busiest() - oracle.get(i).busiest() <= 8)
                    .count();
            report.atLeast("CPU: seeds within 8 points of the oracle", (double) close, SEEDS - 1, "");
            report.atMost(
                    "CPU: deviation across nodes",
                    median(hints, Outcome::deviation),
                    median(unaided, Outcome::deviation) / 3,
                    "points");
        }
    }

    private void row(Variant variant, String way, List<Outcome> outcomes) {
        table.add(
                variant.title(),
                way,
                "%.1f%%".formatted(median(outcomes, Outcome::busiest)),
                outcomes.stream()
                        .map(outcome -> "%.0f".formatted(outcome.busiest()))
                        .collect(Collectors.joining(", ")),
                "%.1f".formatted(median(outcomes, Outcome::deviation)));
    }

    private String compressed(int seconds) {
        return Math.round(seconds * 1000 / speed) + "ms";
    }

    private static double median(List<Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
        return outcomes.stream().mapToDouble(figure).sorted().toArray()[outcomes.size() / 2];
    }
}
