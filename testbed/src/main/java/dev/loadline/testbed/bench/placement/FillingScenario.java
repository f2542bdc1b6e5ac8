package dev.loadline.testbed.bench.placement;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.placement.Filling.Outcome;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Thirty mixed nodes filled to 55%, in every {@link Variant}, beside the other ways and the oracle. */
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
                .quickToStart()
                .withEnv("LOADLINE_PLACEMENT_WARM_UP", compressed(120))
                .withEnv("LOADLINE_PLACEMENT_BIND_TIMEOUT", compressed(30))
                .withEnv("LOADLINE_FALL_AFTER", compressed(30))
                .withEnv("LOADLINE_SWEEP_INTERVAL", compressed(1));
        OperatorProcess operator = bed.startOperator(launch);
        try (Simulation simulation = bed.simulate(speed)) {
            simulation.setPodUse(FillingRun::trueUse);
            for (Variant variant : Variant.values()) {
                compare(simulation, variant);
            }
        }
        report.note(
                "Filling: pods that got no hint",
                (double) hintedRuns.stream()
                        .mapToLong(FillingRun.Result::unhinted)
                        .sum(),
                "");
        report.note(
                "Filling: mean delay of a pod in the worst run, simulated",
                (double) hintedRuns.stream()
                        .mapToLong(FillingRun.Result::lateSeconds)
                        .max()
                        .orElseThrow(),
                "s");
        operator.process().terminate();
        bed.kubectl().run("delete", "loadpolicy", "compressed-time");
        return table;
    }

    /** The other ways are run for CPU only. No target needs more, and each run costs minutes. */
    private void compare(Simulation simulation, Variant variant) {
        List<Outcome> unaided = List.of();
        if (variant == Variant.CPU) {
            unaided = play(simulation, variant, Way.NONE);
            play(simulation, variant, Way.LABELS);
        }
        List<Outcome> hints = play(simulation, variant, Way.HINTS);
        List<Outcome> oracle = fillings.stream()
                .map(filling -> filling.outcome(filling.oracle()))
                .toList();

        row(variant, "Oracle", oracle);

        double gap = Median.of(hints, Outcome::busiest) - Median.of(oracle, Outcome::busiest);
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
                    Median.of(hints, Outcome::deviation),
                    Median.of(unaided, Outcome::deviation) / 3,
                    "points");
        }
    }

    private List<Outcome> play(Simulation simulation, Variant variant, Way way) {
        var outcomes = new ArrayList<Outcome>();
        for (Filling filling : fillings) {
            try (var run = new FillingRun(bed, simulation, filling, variant, way)) {
                FillingRun.Result result = run.play();
                System.err.printf(
                        "  %s, %s: the busiest node is at %.1f%%%n",
                        variant.title(), way.title(), result.outcome().busiest());
                outcomes.add(result.outcome());
                if (way == Way.HINTS) {
                    hintedRuns.add(result);
                }
            }
        }
        row(variant, way.title(), outcomes);
        return outcomes;
    }

    private void row(Variant variant, String way, List<Outcome> outcomes) {
        table.add(
                variant.title(),
                way,
                "%.1f%%".formatted(Median.of(outcomes, Outcome::busiest)),
                outcomes.stream()
                        .map(outcome -> "%.0f".formatted(outcome.busiest()))
                        .collect(Collectors.joining(", ")),
                "%.1f".formatted(Median.of(outcomes, Outcome::deviation)));
    }

    private String compressed(int seconds) {
        return Math.round(seconds * 1000 / speed) + "ms";
    }
}
