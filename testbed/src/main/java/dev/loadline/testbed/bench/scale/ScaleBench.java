package dev.loadline.testbed.bench.scale;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.browser.Chromium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the scale benchmark. {@link ScaleRun} has its steps. */
@Command(
        name = "testbed/bench scale",
        description = "Measures the packaged operator, with the chart's settings, on the real API server.")
public final class ScaleBench implements Callable<Integer> {
    @Parameters(
            paramLabel = "NODES[xPODS]",
            description = "Sizes, with 10 pods on each node unless given. Default: 100 1000 5000")
    List<ClusterSize> sizes = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "The last release's quarkus-app, to run with the same settings. Its target is at 1000 nodes.")
    @Nullable
    Path baseline;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A Helm value.")
    List<String> values = new ArrayList<>();

    @Option(
            names = "--workloads",
            description = "Measures the cost of 10,000 workloads, as a run with no sizes does too.")
    boolean workloads;

    @Option(
            names = "--sizing",
            description = "Measures the cost of resizing 10,000 pods, as a run with no sizes does too.")
    boolean sizing;

    @Option(names = "--trial", description = "For tuning: counts no writes, and times the CPU for one minute only.")
    boolean trial;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new ScaleBench())
                .registerConverter(ClusterSize.class, ClusterSize::parse)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (Chromium.find().isEmpty()) {
            System.err.println(Chromium.MISSING);
            return CommandLine.ExitCode.USAGE;
        }
        Path baselineJar = baseline == null ? null : baseline.toAbsolutePath().resolve("quarkus-run.jar");
        if (baselineJar != null && !Files.exists(baselineJar)) {
            System.err.printf(
                    "There is no %s. Give --baseline a directory such as operator/target/quarkus-app.%n", baselineJar);
            return CommandLine.ExitCode.USAGE;
        }
        boolean all = sizes.isEmpty() && !workloads && !sizing;
        var chosen = all ? List.of("100", "1000", "5000").stream().map(ClusterSize::parse) : sizes.stream();
        var report = new Report(trial ? "Scale, a trial" : "Scale");
        new ScaleRun(report, baselineJar, values, trial)
                .measure(chosen.distinct()
                        .sorted(Comparator.comparingInt(ClusterSize::nodes).thenComparingInt(ClusterSize::pods))
                        .toList());
        if (workloads || (all && !trial)) {
            WorkloadsRun.measure(report, values);
        }
        if (sizing || (all && !trial)) {
            SizingRun.measure(report, values);
        }
        System.out.printf("%n%s", report);
        return report.exitCode();
    }
}
