package dev.loadline.testbed.bench.replay;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.stepped.Moves;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each way's scores, seed by seed, as tables and against the targets. */
record Results(Map<Way, List<Score>> scores) {

    private static final String MISSING = "pod-seconds with fewer Ready pods";

    /** The targets hold for a kind of load at one level. On any other, hints must be no worse than no Loadline. */
    enum Targets {
        BURSTY_HALF_FULL(55, 18, 0.15),
        SMOOTH_70_PERCENT_FULL(2, 2, 0.02),
        SMOOTH_35_PERCENT_FULL(100, 100, 0.02),
        OTHER(100, 100, Double.NaN);

        private final double hintsPercent;
        private final double movesPercent;
        private final double movesPerPodDay;

        Targets(double hintsPercent, double movesPercent, double movesPerPodDay) {
            this.hintsPercent = hintsPercent;
            this.movesPercent = movesPercent;
            this.movesPerPodDay = movesPerPodDay;
        }

        static Targets of(boolean bursty, double load) {
            if (bursty) {
                return load == 0.5 ? BURSTY_HALF_FULL : OTHER;
            }
            if (load == 0.35) {
                return SMOOTH_35_PERCENT_FULL;
            }
            return load == 0.7 ? SMOOTH_70_PERCENT_FULL : OTHER;
        }
    }

    /** Node-hours over 90%, and in brackets unmet core-hours. */
    Table table() {
        var table = new Table(Stream.concat(
                        Stream.of("Seed", "Pods"), scores.keySet().stream().map(Way::title))
                .toArray(String[]::new));
        IntStream.range(0, of(Way.STOCK).size())
                .forEach(seed -> table.add(row(
                        Integer.toString(seed + 1),
                        seeds -> seed < seeds.size() ? Optional.of(seeds.get(seed)) : Optional.empty())));
        table.add(row(
                "All",
                seeds -> seeds.size() == of(Way.STOCK).size() ? Optional.of(Score.sum(seeds)) : Optional.empty()));
        return table;
    }

    void check(Targets targets, Report report) {
        String overload = "overloaded node-hours, of those without Loadline";
        for (Way way : scores.keySet()) {
            report.section(way.title());
            switch (way) {
                case STOCK ->
                    report.note("overloaded node-hours", Score.sum(of(way)).hotNodeHours(), "");
                case PRESENT -> report.note(overload, percentOfStock(way), "%");
                case HINTS -> report.atMost(overload, percentOfStock(way), targets.hintsPercent, "%");
                case MOVES -> {
                    report.atMost(overload, percentOfStock(way), targets.movesPercent, "%");
                    checkMoves(targets, report);
                }
                case BLIND -> {
                    report.note(overload + ", on the first seed", percentOfStock(way), "%");
                    report.note("evictions a pod a day", evictionsPerPodDay(way), "");
                    report.note("landed back", landedBackPercent(way), "%");
                    report.note(MISSING, Score.sum(of(way)).moves().missingPodSeconds(), "");
                }
                case PACK -> {
                    report.atMost(overload, percentOfStock(way), 100, "%");
                    checkEmptyNodes(targets, report);
                }
            }
            report.note("pod-minutes Pending", Score.sum(of(way)).pendingPodMinutes(), "");
        }
    }

    private void checkMoves(Targets targets, Report report) {
        if (targets == Targets.OTHER) {
            report.note("moves a pod a day", evictionsPerPodDay(Way.MOVES), "");
        } else {
            report.atMost("moves a pod a day", evictionsPerPodDay(Way.MOVES), targets.movesPerPodDay, "");
        }
        Moves moves = Score.sum(of(Way.MOVES)).moves();
        report.check(
                "landed back",
                "%d of %d".formatted(moves.landedBack(), moves.count()),
                "under 2%",
                landedBackPercent(Way.MOVES) < 2);
        report.check(
                "undone",
                "%d of %d".formatted(moves.undone(), moves.count()),
                "under 10%",
                10 * moves.undone() < Math.max(1, moves.count()));
        report.exactly(MISSING, moves.missingPodSeconds(), 0);
    }

    private void checkEmptyNodes(Targets targets, Report report) {
        String figure = "nodes with no pod, over the day";
        double percent = 100
                * Score.sum(of(Way.PACK)).emptyNodeHours()
                / (24.0 * Scenario.NODE_CORES.size() * of(Way.PACK).size());
        if (targets == Targets.SMOOTH_35_PERCENT_FULL) {
            report.atLeast(figure, percent, 30, "%");
        } else {
            report.note(figure, percent, "%");
        }
    }

    private double evictionsPerPodDay(Way way) {
        Score sum = Score.sum(of(way));
        return (double) sum.moves().count() / sum.pods();
    }

    private double landedBackPercent(Way way) {
        Moves moves = Score.sum(of(way)).moves();
        return 100.0 * moves.landedBack() / Math.max(1, moves.count());
    }

    /** No overload counts as 0%, even where there was none to remove. */
    private double percentOfStock(Way way) {
        double hours = Score.sum(of(way)).hotNodeHours();
        return hours == 0
                ? 0
                : 100
                        * hours
                        / Score.sum(of(Way.STOCK).subList(0, of(way).size())).hotNodeHours();
    }

    private Object[] row(String name, Function<List<Score>, Optional<Score>> pick) {
        return Stream.concat(
                        Stream.of(name, pick.apply(of(Way.STOCK)).orElseThrow().pods()),
                        scores.values().stream()
                                .map(pick)
                                .map(score -> score.map(Results::cell).orElse("")))
                .toArray();
    }

    private List<Score> of(Way way) {
        return scores.getOrDefault(way, List.of());
    }

    private static String cell(Score score) {
        return String.format(Locale.ROOT, "%.1f (%.1f)", score.hotNodeHours(), score.unmetCoreHours());
    }
}
