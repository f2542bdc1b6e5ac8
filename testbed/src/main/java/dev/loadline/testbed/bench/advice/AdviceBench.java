package dev.loadline.testbed.bench.advice;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.bench.replay.load.BadTraceException;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.TraceFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Scores the advice on requests over a trace, beside the default rules of the VPA and of KRR. */
@Command(name = "testbed/bench advice", mixinStandardHelpOptions = true)
public final class AdviceBench implements Callable<Integer> {
    private static final String OURS = "Loadline";
    private static final String VPA = "The VPA's rule";
    private static final String KRR = "KRR's rule";
    private static final int MADE_UP_CONTAINERS = 100;
    private static final int LEAST_STEPS = 3 * Trace.STEPS_A_DAY;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description =
                    "CSV, plain or gzip, with the columns series, step, cpu_cores and memory_mib. Default: made-up load.")
    @Nullable
    Path file;

    @Option(names = "--seed", description = "Of the made-up load. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    public static void main(String[] args) {
        System.exit(new CommandLine(new AdviceBench()).execute(args));
    }

    @Override
    public Integer call() {
        long start = System.nanoTime();
        List<List<CpuAndMemory>> series;
        try {
            series = file == null ? MadeUpUsage.of(MADE_UP_CONTAINERS, seed) : TraceFile.readWithMemory(file);
        } catch (BadTraceException e) {
            return refuse(e.getMessage());
        }
        if (series.stream().noneMatch(steps -> steps.size() >= LEAST_STEPS)) {
            return refuse("no series has three days (%d steps)".formatted(LEAST_STEPS));
        }
        var advice = new LinkedHashMap<String, List<List<CpuAndMemory.Partial>>>();
        advice.put(OURS, new LoadlineAdvice(series).play());
        advice.put(
                VPA,
                series.parallelStream()
                        .map(steps -> PeerRules.play(steps, PeerRules::vpa))
                        .toList());
        advice.put(
                KRR,
                series.parallelStream()
                        .map(steps -> PeerRules.play(steps, PeerRules::krr))
                        .toList());

        var report = new Report("Advice on %s, %d containers"
                .formatted(file == null ? "made-up load" : file.getFileName(), series.size()));
        var table = new Table(
                "Resource",
                "Rule",
                "Advice left unused",
                "Use above the advice",
                "Container-days above it",
                "Changes a week");
        for (Resource resource : Resource.values()) {
            var scores = new HashMap<String, AdviceScore>();
            advice.forEach((rule, given) -> {
                AdviceScore score = AdviceScore.of(series, given, resource);
                scores.put(rule, score);
                table.add(
                        resource.word(),
                        rule,
                        String.format(Locale.ROOT, "%.1f%%", score.slackPercent()),
                        String.format(Locale.ROOT, "%.3f%%", score.shortfallPercent()),
                        score.daysAbove() + " of " + score.days(),
                        String.format(Locale.ROOT, "%.1f", AdviceScore.changesAWeek(given, List.of(resource))));
            });
            check(resource, rule -> Objects.requireNonNull(scores.get(rule)), report);
        }
        report.atMost(
                "Changes of a container's advice, median",
                AdviceScore.changesAWeek(Objects.requireNonNull(advice.get(OURS)), List.of(Resource.values())),
                2,
                "a week");
        report.atMost("Time", (System.nanoTime() - start) / 60e9, 5, "min");
        System.out.printf(
                "%n%s%nThe peers' rows are of their default rules, worked out each hour, and not of their programs.%n%n%s",
                table, report);
        return report.exitCode();
    }

    private static void check(Resource resource, Function<String, AdviceScore> scores, Report report) {
        AdviceScore ours = scores.apply(OURS);
        report.exactly("Container-days with no advice for " + resource.word(), ours.daysWithout(), 0);
        for (String peer : List.of(VPA, KRR)) {
            boolean beaten = scores.apply(peer).beatsInBoth(ours);
            report.check(
                    "%s has both less slack and less shortfall of %s".formatted(peer, resource.word()),
                    beaten ? "yes" : "no",
                    "no",
                    !beaten);
        }
        if (resource == Resource.MEMORY) {
            report.atMost(
                    "Container-days with memory above the advice",
                    ours.daysAbove(),
                    scores.apply(VPA).daysAbove() / 2.0,
                    "");
        }
    }

    private int refuse(@Nullable String message) {
        System.err.println(file + ": " + message);
        return CommandLine.ExitCode.USAGE;
    }
}
