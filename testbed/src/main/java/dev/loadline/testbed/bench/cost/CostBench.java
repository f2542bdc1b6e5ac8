package dev.loadline.testbed.bench.cost;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.BadTraceException;
import dev.loadline.testbed.bench.replay.load.MadeUpTrace;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.TraceFile;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.process.DaemonThreads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Plays four days of a trace under an autoscaler and the real scheduler, with requests set in four ways, and scores the last two. */
@Command(name = "testbed/bench cost", mixinStandardHelpOptions = true)
public final class CostBench implements Callable<Integer> {
    private static final int STEPS = 4 * Trace.STEPS_A_DAY;
    private static final double USED_CORES = 150;
    private static final int MAX_SEEDS = 100;

    /** Enough to keep the control plane busy. The scheduler looks at the nodes of all of them for each pod. */
    private static final int AT_ONCE = 4;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description =
                    "CSV, plain or gzip, with the columns series, step and cpu_cores. Default: made-up bursty load.")
    @Nullable
    Path file;

    @Option(names = "--seed", description = "The seeds are drawn from it. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Option(names = "--seeds", description = "How many. Default: ${DEFAULT-VALUE}.")
    int seeds = 8;

    @Option(
            names = "--autoscaler",
            paramLabel = "KIND",
            description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    Autoscaler.Kind autoscaler = Autoscaler.Kind.EAGER;

    @Option(
            names = "--ways",
            split = ",",
            paramLabel = "WAY",
            description = "Some of: ${COMPLETION-CANDIDATES}. The targets need all but advice. Default: all.")
    List<CostWay> ways = List.of(CostWay.values());

    public static void main(String[] args) {
        System.exit(new CommandLine(new CostBench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (seeds < 1 || seeds > MAX_SEEDS) {
            return refuse("--seeds is %d; give a number from 1 to %d".formatted(seeds, MAX_SEEDS));
        }
        try {
            return run(file == null ? MadeUpTrace.of(seed, STEPS) : TraceFile.read(file, STEPS));
        } catch (BadTraceException e) {
            return refuse(file + ": " + e.getMessage());
        }
    }

    private int run(Trace trace) {
        long start = System.nanoTime();
        List<Scenario> scenarios = new SplittableRandom(seed)
                .longs(seeds)
                .mapToObj(drawn -> Scenario.overRequested(trace, USED_CORES, drawn))
                .toList();
        Map<CostWay, CostScore> scores = play(scenarios);
        Table table = CostScore.table();
        scores.forEach((way, score) -> table.add(score.row(way.title())));
        var report = new Report("Cost of %s under the %s autoscaler, seed %d"
                .formatted(file == null ? "made-up load" : file.getFileName(), autoscaler, seed));
        CostScore ours = scores.get(CostWay.EVERYTHING);
        CostScore vpa = scores.get(CostWay.VPA);
        CostScore written = scores.get(CostWay.WRITTEN);
        if (ours != null && vpa != null && written != null) {
            check(ours, vpa, written, trace.bursty(), report);
        }
        report.atMost("Time", (System.nanoTime() - start) / 60e9, 30, "min");
        System.out.printf(
                "%n%s%nThe autoscaler and the VPA are stand-ins that follow their rules.%n%n%s", table, report);
        return report.exitCode();
    }

    private Map<CostWay, CostScore> play(List<Scenario> scenarios) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, DaemonThreads.named("cost"));
        try (var plane = new SharedControlPlane()) {
            var plays = new ArrayList<Map.Entry<CostWay, CompletableFuture<CostScore>>>();
            for (int index = 0; index < scenarios.size(); index++) {
                Scenario scenario = scenarios.get(index);
                for (CostWay way : EnumSet.copyOf(ways)) {
                    String name = way + "-" + (index + 1);
                    plays.add(Map.entry(
                            way, CompletableFuture.supplyAsync(() -> play(plane, name, way, scenario), threads)));
                }
            }
            var scores = new EnumMap<CostWay, CostScore>(CostWay.class);
            plays.forEach(play -> scores.merge(play.getKey(), play.getValue().join(), CostScore::plus));
            return scores;
        } finally {
            threads.shutdownNow();
        }
    }

    private CostScore play(SharedControlPlane plane, String name, CostWay way, Scenario scenario) {
        CostScore score = CostPlay.play(plane, name, way, autoscaler, scenario, new SteppedClock(STEPS));
        System.err.println("  " + List.of(score.row(name)));
        return score;
    }

    private void check(CostScore ours, CostScore vpa, CostScore written, boolean bursty, Report report) {
        boolean eager = autoscaler == Autoscaler.Kind.EAGER;
        report.atMost(
                "Nodes, of the VPA rule's", 100 * ours.nodes() / vpa.nodes(), !bursty ? 110 : eager ? 70 : 80, "%");
        if (!bursty) {
            report.atMost("Overload", ours.hotNodeHoursADay(), 1, "node-hours a day");
            return;
        }
        report.atMost(
                "Overload, beside the VPA rule's", ours.hotNodeHoursADay(), vpa.hotNodeHoursADay(), "node-hours a day");
        if (eager) {
            report.atMost("Nodes, of those as written", 100 * ours.nodes() / written.nodes(), 75, "%");
            report.atMost(
                    "Overload, beside 75% of that as written",
                    ours.hotNodeHoursADay(), 0.75 * written.hotNodeHoursADay(), "node-hours a day");
            report.atMost(
                    "Evictions and moves", (ours.evictions() + ours.moves()) / ours.podDays(), 1.5, "a pod a day");
            report.atMost("Resizes", ours.resizes() / ours.podDays(), 7, "a pod a day");
        }
    }

    private static int refuse(String message) {
        System.err.println(message);
        return CommandLine.ExitCode.USAGE;
    }
}
