package dev.loadline.testbed.bench.scale;

import dev.loadline.testbed.bench.Report;
import java.util.List;
import java.util.Set;

/** {@code testbed/bench scale [in-process|real]}: the operator at two sizes, ten times apart. */
public final class ScaleBench {
    private ScaleBench() {}

    public static void main(String[] args) {
        List<String> parts = args.length == 0 ? List.of("in-process", "real") : List.of(args);
        if (!Set.of("in-process", "real").containsAll(parts)) {
            System.err.println("usage: testbed/bench scale [in-process|real]");
            System.exit(2);
        }
        var report = new Report("Scale");
        if (parts.contains("in-process")) {
            InProcessScale.measure(report);
        }
        if (parts.contains("real")) {
            RealScale.measure(report);
        }
        report.printAndExit();
    }
}
