package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Disk;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Looks for harm: draws clusters and workloads, and runs each on the real scheduler with hints and without. */
@Command(name = "testbed/bench versus-stock", mixinStandardHelpOptions = true)
public final class VersusStockBench implements Runnable {
    static final int CASES = 60;

    /** Simulated seconds in a real one. */
    private static final double SPEED = 10;

    private static final int CASES_AT_ONCE = 7;

    @Option(names = "--seed", paramLabel = "N", description = "The cases are drawn from it. Default: 1.")
    long seed = 1;

    @Option(
            names = "--case",
            paramLabel = "K",
            split = ",",
            description = "Runs only these cases, from 1 to 60, and prints where every pod landed and why.")
    List<Integer> chosen = List.of();

    @Spec
    CommandSpec command;

    public static void main(String[] args) {
        System.exit(new CommandLine(new VersusStockBench()).execute(args));
    }

    @Override
    public void run() {
        if (chosen.stream().anyMatch(number -> number < 1 || number > CASES)) {
            throw new ParameterException(command.commandLine(), "--case must be from 1 to " + CASES);
        }
        // Cases with silent nodes go last, since those nodes need two real minutes to turn stale.
        List<Case> cases = IntStream.rangeClosed(1, CASES)
                .filter(number -> chosen.isEmpty() || chosen.contains(number))
                .mapToObj(number -> Case.draw(seed, number))
                .sorted(Comparator.comparing(Case::hasSilentNodes))
                .toList();
        long start = System.nanoTime();
        var summary = new Summary(runAll(cases));
        var report = new Report("Hints versus the stock scheduler, seed " + seed);
        summary.reportEachCase(report, cases.size());
        if (chosen.isEmpty()) {
            summary.reportAllCases(report);
        }
        report.note("Time", (System.nanoTime() - start) / 60e9, "min");
        report.printAndExit();
    }

    private List<Played> runAll(List<Case> cases) {
        ExecutorService threads = Executors.newFixedThreadPool(CASES_AT_ONCE, DaemonThreads.named("case"));
        try (Testbed bed = Testbed.startForBenchmark("versus-stock")) {
            System.err.println("Each case is written out in " + bed.dir());
            var runner = new CaseRunner(bed, SPEED);
            List<CompletableFuture<Optional<Played>>> running = cases.stream()
                    .map(drawn -> {
                        Supplier<Played> prepared = runner.prepare(drawn);
                        return CompletableFuture.supplyAsync(() -> runOne(drawn, prepared, bed.dir()), threads);
                    })
                    .toList();
            return running.stream().flatMap(result -> result.join().stream()).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Empty if the case could not be played, which the report counts as a miss. */
    private Optional<Played> runOne(Case drawn, Supplier<Played> prepared, Path dir) {
        try {
            Played result = prepared.get();
            String detail = CaseDetail.of(result.hints());
            Disk.write(dir.resolve("case-" + drawn.number() + ".txt"), detail);
            if (!chosen.isEmpty()) {
                System.out.printf("%n%s", detail);
            }
            System.err.println(oneLine(drawn, result.hints()));
            return Optional.of(result);
        } catch (RuntimeException e) {
            System.err.printf("  Case %d did not run to its end: %s%n", drawn.number(), e);
            return Optional.empty();
        }
    }

    private static String oneLine(Case drawn, CaseResult result) {
        String misses = result.runs().stream()
                .flatMap(run -> run.misses().stream())
                .map(miss -> "%n      %s".formatted(miss.detail()))
                .collect(Collectors.joining());
        return "  Case %d, %d nodes, %d pods: the busiest node is at %.0f%% without hints and %.0f%% with. %s%s"
                .formatted(
                        drawn.number(),
                        drawn.nodes().size(),
                        drawn.pods(),
                        result.first().stock().busiestPercent(),
                        result.first().hinted().busiestPercent(),
                        result.failed() ? "FAILED" : misses.isEmpty() ? "Passed" : "Passed two runs of three",
                        misses);
    }
}
