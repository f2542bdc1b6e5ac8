package dev.loadline.testbed.bench.faults;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import java.util.List;

/** Breaks a real cluster under Loadline in one way after another. The arguments name the faults; none means all. */
public final class FaultsBench {
    private static final double RIGHT_WITHIN_SECONDS = 60;

    private FaultsBench() {}

    public static void main(String[] args) {
        var names = Fault.ALL.stream().map(Fault::name).toList();
        var asked = args.length == 0 ? names : List.of(args);
        if (!names.containsAll(asked)) {
            System.err.println(
                    "usage: testbed/bench faults [FAULT...], where each is one of: " + String.join(", ", names));
            System.exit(2);
        }
        var report = new Report("Faults, on %d simulated nodes".formatted(Fleet.SIZE));
        try (var bed = Testbed.startForBenchmark("faults")) {
            System.err.println("Logs: " + bed.dir());
            var rig = Rig.on(bed);
            report.section("start");
            boolean sound = recovers(rig, report);
            for (int i = 0; sound && i < asked.size(); i++) {
                sound = survives(Fault.ALL.get(names.indexOf(asked.get(i))), rig, report);
            }
            if (!sound) {
                System.err.println("Stopping: no later fault can be judged on a cluster that has not recovered.");
            }
        }
        report.printAndExit();
    }

    private static boolean survives(Fault fault, Rig rig, Report report) {
        report.section(fault.name());
        try {
            fault.strike().accept(rig, report);
            return recovers(rig, report);
        } catch (RuntimeException e) {
            e.printStackTrace(System.err);
            report.check("ran to its end", "no", "yes", false);
            return false;
        }
    }

    private static boolean recovers(Rig rig, Report report) {
        rig.replaceDeadOperators();
        rig.fleet().restoreLoads();
        double seconds = rig.fleet().secondsUntilRight();
        report.atMost("at the usual loads, all is right within", seconds, RIGHT_WITHIN_SECONDS, "s");
        report.exactly("nodes that lost another's label or taint", rig.fleet().robbedNodes(), 0);
        return !Double.isNaN(seconds);
    }
}
