package dev.loadline.testbed.bench.replay;

import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.process.DaemonThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** Plays every way on every scenario, side by side, and prints how far it has come. */
final class Replays {
    /** Enough to keep the control plane busy. The scheduler looks at the nodes of all of them for each pod. */
    private static final int AT_ONCE = 8;

    private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(30);

    private record Run(Way way, int seed, SteppedClock clock) {
        String name() {
            return way + "-" + (seed + 1);
        }
    }

    private Replays() {}

    /** Each way's scores, in the order of the scenarios. */
    static Map<Way, List<Score>> play(SharedControlPlane plane, Set<Way> ways, List<Scenario> scenarios) {
        var runs = new ArrayList<Run>();
        for (int seed = 0; seed < scenarios.size(); seed++) {
            for (Way way : ways) {
                if (way != Way.BLIND || seed == 0) {
                    runs.add(new Run(way, seed, new SteppedClock(Trace.STEPS)));
                }
            }
        }
        var threads = Executors.newFixedThreadPool(AT_ONCE, DaemonThreads.named("replay"));
        var progress = DaemonThreads.every(PROGRESS_PERIOD, "progress", () -> printProgress(runs));
        try {
            var results = runs.stream()
                    .map(run ->
                            CompletableFuture.supplyAsync(() -> play(plane, run, scenarios.get(run.seed())), threads))
                    .toList();
            var scores = new EnumMap<Way, List<Score>>(Way.class);
            for (int i = 0; i < runs.size(); i++) {
                scores.computeIfAbsent(runs.get(i).way(), way -> new ArrayList<>())
                        .add(results.get(i).join());
            }
            return scores;
        } finally {
            progress.shutdownNow();
            threads.shutdownNow();
        }
    }

    private static Score play(SharedControlPlane plane, Run run, Scenario scenario) {
        Score score = Replay.play(plane, run.name(), run.way(), scenario, run.clock(), run.seed());
        System.err.printf(
                "  %s, seed %d: %.1f node-hours over 90%%, %d moves%n",
                run.way().title(),
                run.seed() + 1,
                score.hotNodeHours(),
                score.moves().count());
        return score;
    }

    private static void printProgress(List<Run> runs) {
        double share = runs.stream()
                .mapToDouble(run -> run.clock().progress())
                .average()
                .orElse(0);
        System.err.printf("%.0f%% of %d replays played%n", 100 * share, runs.size());
    }
}
