package dev.loadline.testbed.bench.placement;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Compares hints with no Loadline, labels alone and an oracle, on the real scheduler and the real operator. */
@Command(name = "testbed/bench placement", mixinStandardHelpOptions = true)
public final class PlacementBench implements Runnable {
    enum Part {
        FILLING,
        BURST,
        TIMING,
        LARGE
    }

    @Option(names = "--seed", description = "Five seeds are drawn from it. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Option(
            names = "--speed",
            description = "Simulated seconds in a real one, while filling. Default: ${DEFAULT-VALUE}.")
    double speed = 12;

    @Option(names = "--only", split = ",", description = "Some of: filling, burst, timing, large.")
    List<Part> parts = List.of(Part.values());

    public static void main(String[] args) {
        System.exit(new CommandLine(new PlacementBench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public void run() {
        var report = new Report("Placement, seed " + seed);
        try (Testbed bed = Testbed.startForBenchmark("placement")) {
            // The chart's own pods must put no requests on the simulated nodes.
            bed.install("agent.nodeSelector.simulated=never", "operator.nodeSelector.simulated=never");
            if (parts.contains(Part.FILLING)) {
                System.out.printf("%n%s", new FillingScenario(bed, report, seed, speed).run());
            }
            OperatorProcess operator = bed.startOperator();
            Simulation realTime = bed.simulate(1);
            if (parts.contains(Part.BURST)) {
                System.out.printf("%n%s", new BurstScenario(bed, realTime, report).run());
            }
            // Straight to the operator, not through the proxy that made two replicas take turns.
            bed.replicas().webhook().routeTo(() -> List.of(operator.webhookPort()));
            if (parts.contains(Part.TIMING)) {
                TimingScenario.run(bed, realTime, report);
            }
            if (parts.contains(Part.LARGE)) {
                LargeScenario.run(bed, realTime, operator, report, seed);
            }
        }
        report.printAndExit();
    }
}
