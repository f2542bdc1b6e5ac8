package dev.loadline.testbed.bench.replay;

import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.BadTraceException;
import dev.loadline.testbed.bench.replay.load.MadeUpTrace;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.TraceFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Plays two days of a trace on 24 nodes and the real scheduler, with and without Loadline, and scores the second. */
@Command(name = "testbed/bench replay", mixinStandardHelpOptions = true)
public final class ReplayBench implements Callable<Integer> {
    private static final int MAX_SEEDS = 100;

    /** It leaves some node room for the largest request, so no pod stays Pending. The targets are meant for it. */
    private static final double USUAL_REQUESTED = 0.7;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description =
                    "CSV, plain or gzip, with the columns series, step and cpu_cores. Default: made-up bursty load.")
    @Nullable
    Path file;

    @Option(names = "--load", description = "The share of all cores in use, on average. Default: ${DEFAULT-VALUE}.")
    double load = 0.5;

    @Option(
            names = "--requested",
            paramLabel = "SHARE",
            description = "The share of all cores that pods request; less under half load. Default: ${DEFAULT-VALUE}.")
    double requested = USUAL_REQUESTED;

    @Option(names = "--seed", description = "The seeds are drawn from it. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Option(names = "--seeds", description = "How many. The targets are meant for the default: ${DEFAULT-VALUE}.")
    int seeds = 9;

    @Option(
            names = "--ways",
            split = ",",
            paramLabel = "WAY",
            description =
                    "Some of: ${COMPLETION-CANDIDATES}. The first is always played, as the baseline. Default: all but pack.")
    List<Way> ways = List.copyOf(EnumSet.complementOf(EnumSet.of(Way.PACK)));

    public static void main(String[] args) {
        System.exit(new CommandLine(new ReplayBench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (!(load > 0 && load <= 1)) {
            return refuse("--load is %s; give a share above 0 and up to 1, such as 0.5".formatted(load));
        }
        if (!(requested > 0 && requested <= 1)) {
            return refuse("--requested is %s; give a share above 0 and up to 1, such as 0.9".formatted(requested));
        }
        if (seeds < 1 || seeds > MAX_SEEDS) {
            return refuse("--seeds is %d; give a number from 1 to %d".formatted(seeds, MAX_SEEDS));
        }
        Trace trace;
        try {
            trace = file == null ? MadeUpTrace.of(seed) : TraceFile.read(file);
        } catch (BadTraceException e) {
            return refuse(file + ": " + e.getMessage());
        }
        return replay(trace);
    }

    private int replay(Trace trace) {
        long start = System.nanoTime();
        String title = String.format(
                Locale.ROOT,
                "Replay of %s, %.0f%% full, seed %d",
                file == null ? "made-up load" : file.getFileName(),
                100 * load,
                seed);
        System.out.printf(
                Locale.ROOT,
                "%s: %d spans of two days; the median varies by %.2f of its mean, so the load is %s%n",
                title,
                trace.spans().size(),
                trace.variation(),
                trace.bursty() ? "bursty" : "smooth");
        List<Scenario> scenarios = new SplittableRandom(seed)
                .longs(seeds)
                .mapToObj(drawn -> Scenario.of(trace, load, requested, drawn))
                .toList();
        Set<Way> played = EnumSet.of(Way.STOCK, ways.toArray(Way[]::new));
        var report = new Report(title);
        try (var plane = new SharedControlPlane()) {
            var results = new Results(Replays.play(plane, played, scenarios));
            System.out.printf("%nNode-hours over 90%% CPU on the second day, and in brackets unmet core-hours%n%n");
            System.out.print(results.table());
            results.check(
                    requested == USUAL_REQUESTED ? Results.Targets.of(trace.bursty(), load) : Results.Targets.OTHER,
                    report);
            report.section("The run");
            report.note("cores requested, median", 100 * Median.of(scenarios, Scenario::requestedShare), "%");
            report.note("took", (System.nanoTime() - start) / 60e9, "min");
            Duration own = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            report.note("CPU time", own.plus(plane.cpuTime()).toSeconds() / 60.0, "min");
        }
        System.out.printf("%n%s", report);
        return report.exitCode();
    }

    private static int refuse(String message) {
        System.err.println(message);
        return ExitCode.USAGE;
    }
}
