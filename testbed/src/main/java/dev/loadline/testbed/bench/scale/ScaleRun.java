package dev.loadline.testbed.bench.scale;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.CloseStack;
import dev.loadline.testbed.process.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scale benchmark's steps and targets. */
final class ScaleRun {
    /** Longer than an agent's window and a level's fall together. */
    private static final Duration SETTLING = Duration.ofSeconds(60);

    private static final Duration WRITES_WINDOW = Duration.ofMinutes(6);
    /** Noise lifts each new node that is just under a threshold over it once, so the window's start is shown apart. */
    private static final Duration EARLY = Duration.ofMinutes(2);

    private static final Duration CPU_WINDOW = Duration.ofMinutes(1);
    private static final Duration CPU_INTERVAL = Duration.ofSeconds(20);
    private static final Duration LONGER_THAN_A_FALL = Duration.ofSeconds(35);
    private static final double MOST_OVER_BASELINE = 1.1;
    private static final int COMPARED_AT_NODES = 1_000;

    private record Cost(double peakResidentMib, double liveHeapMib, double millicores) {
        static Cost of(MeasuredOperator operator) {
            return new Cost(operator.peakResidentMib(), operator.liveHeapMib(), operator.medianMillicores());
        }
    }

    private record Writes(double nodes, double stats) {
        static Writes of(MeasuredOperator operator) {
            return new Writes(
                    operator.cluster().writesOf("nodes"), operator.cluster().writesOf("noderesourcestats"));
        }
    }

    private final Report report;
    private final @Nullable Path baselineJar;
    private final List<String> values;
    private final boolean trial;
    private final Map<ClusterSize, Cost> costs = new LinkedHashMap<>();
    private final Map<ClusterSize, Cost> baselineCosts = new LinkedHashMap<>();

    ScaleRun(Report report, @Nullable Path baselineJar, List<String> values, boolean trial) {
        this.report = report;
        this.baselineJar = baselineJar;
        this.values = values;
        this.trial = trial;
    }

    /** @param sizes smallest first */
    void measure(List<ClusterSize> sizes) {
        List<ClusterSize> small = sizes.stream().filter(size -> !size.isLarge()).toList();
        if (!small.isEmpty()) {
            measureSideBySide(small);
        }
        sizes.stream().filter(ClusterSize::isLarge).forEach(this::measureAlone);
        costs.forEach(this::compareWithBaseline);
        if (sizes.size() > 1) {
            reportGrowth(sizes.get(sizes.size() - 2), sizes.get(sizes.size() - 1));
        }
    }

    /** Each operator has a cluster of its own. They share the long waits, and take turns to be timed. */
    private void measureSideBySide(List<ClusterSize> sizes) {
        try (var clusters = new CloseStack()) {
            var operators = new ArrayList<MeasuredOperator>();
            var baselines = new ArrayList<MeasuredOperator>();
            for (ClusterSize size : sizes) {
                operators.add(start(clusters.own(new ScaleCluster(size, values)), Checkout.operatorJar()));
                if (baselineJar != null) {
                    baselines.add(start(clusters.own(new ScaleCluster(size, values)), baselineJar));
                }
            }
            var all = Stream.concat(operators.stream(), baselines.stream()).toList();
            all.forEach(operator -> operator.cluster().startAgents());
            all.forEach(MeasuredOperator::awaitEveryNodeAssessed);
            Wait.pause(SETTLING);
            all.forEach(MeasuredOperator::markCpu);
            if (trial) {
                timeCpu(all, CPU_WINDOW);
            } else {
                countWrites(operators, all);
            }
            for (MeasuredOperator baseline : baselines) {
                loadBaseline(baseline);
                baseline.cluster().close();
            }
            operators.forEach(this::load);
            if (!trial) {
                restart(operators);
            }
        }
    }

    /** The operator and its baseline lead the same cluster one after the other, once it has been labelled. */
    private void measureAlone(ClusterSize size) {
        try (var cluster = new ScaleCluster(size, values)) {
            label(cluster);
            if (baselineJar != null) {
                report.section(baselineSection(size));
                var baseline = startAndTimeCpu(cluster, baselineJar);
                loadBaseline(baseline);
                baseline.replica().process().terminate();
            }
            report.section(size.toString());
            var operator = startAndTimeCpu(cluster, Checkout.operatorJar());
            double workloadWrites = operator.replica().metrics().sum("loadline_workload_stats_writes_total");
            load(operator);
            report.note("writes of workloads from the start until the CPU was timed", workloadWrites, "");
            report.atMost(
                    "the cluster page is usable after, median", operator.secondsUntilClusterPageIsUsable(), 2, "s");
            operator.listEverythingAgain();
            report.atMost(
                    "peak resident after listing everything again",
                    operator.peakResidentMib(),
                    size.memoryLimitMib(),
                    "MiB");
        }
    }

    /** Only sets the scene, so it may write faster than the chart allows. */
    private void label(ScaleCluster cluster) {
        var launch = cluster.bed().release().operator().withEnv("LOADLINE_WRITES_PER_SECOND", 1000);
        var operator = new MeasuredOperator(cluster, Checkout.operatorJar(), launch);
        cluster.startAgents();
        Wait.upTo(Duration.ofMinutes(20), "every node to be labelled")
                .pollInterval(Duration.ofSeconds(5))
                .until(() -> cluster.labelledNodes() == cluster.size().nodes());
        report.section(cluster.size().toString());
        report.note("speed of the agents", cluster.size().agentSpeed(), "x");
        report.note("peak resident during the first labelling", operator.peakResidentMib(), "MiB");
        operator.replica().process().terminate();
    }

    private static MeasuredOperator start(ScaleCluster cluster, Path jar) {
        return new MeasuredOperator(cluster, jar, cluster.bed().release().operator());
    }

    private MeasuredOperator startAndTimeCpu(ScaleCluster cluster, Path jar) {
        var operator = start(cluster, jar);
        operator.awaitEveryNodeAssessed();
        Wait.pause(CPU_INTERVAL);
        operator.markCpu();
        timeCpu(List.of(operator), CPU_WINDOW);
        return operator;
    }

    private static void timeCpu(List<MeasuredOperator> operators, Duration time) {
        for (long i = 0; i < time.dividedBy(CPU_INTERVAL); i++) {
            Wait.pause(CPU_INTERVAL);
            operators.forEach(MeasuredOperator::markCpu);
        }
    }

    private void countWrites(List<MeasuredOperator> operators, List<MeasuredOperator> timed) {
        List<Writes> before = operators.stream().map(Writes::of).toList();
        timeCpu(timed, EARLY);
        List<Writes> early = operators.stream().map(Writes::of).toList();
        timeCpu(timed, WRITES_WINDOW.minus(EARLY));
        for (int i = 0; i < operators.size(); i++) {
            Writes start = before.get(i);
            Writes end = Writes.of(operators.get(i));
            ClusterSize size = operators.get(i).cluster().size();
            double nodeMinutes = (double) size.nodes() * WRITES_WINDOW.toMinutes();
            report.section(size.toString());
            report.note(
                    "node writes in the first two minutes",
                    60 * (early.get(i).nodes() - start.nodes()) / size.nodes() / EARLY.toMinutes(),
                    "a node an hour");
            report.atMost("node writes", 60 * (end.nodes() - start.nodes()) / nodeMinutes, 1, "a node an hour");
            report.atMost("stats writes", (end.stats() - start.stats()) / nodeMinutes, 1.5, "a node a minute");
        }
    }

    private void load(MeasuredOperator operator) {
        ClusterSize size = operator.cluster().size();
        report.section(size.toString());
        Rollouts.Times times = reviewAndBrowse(operator);
        report.atMost("time in the webhook, p99, within", times.p99BoundMillis(), 20, "ms");
        Cost cost = Cost.of(operator);
        report.atMost("peak resident", cost.peakResidentMib(), residentLimitMib(size), "MiB");
        report.atMost("live heap, median", cost.liveHeapMib(), 400, "MiB");
        report.note("CPU, median", cost.millicores(), "millicores");
        costs.put(size, cost);
    }

    private static String baselineSection(ClusterSize size) {
        return size + ", baseline";
    }

    private void loadBaseline(MeasuredOperator baseline) {
        report.section(baselineSection(baseline.cluster().size()));
        report.note(
                "time in the webhook, p99, within", reviewAndBrowse(baseline).p99BoundMillis(), "ms");
        Cost cost = Cost.of(baseline);
        report.note("peak resident", cost.peakResidentMib(), "MiB");
        report.note("live heap, median", cost.liveHeapMib(), "MiB");
        report.note("CPU, median", cost.millicores(), "millicores");
        baselineCosts.put(baseline.cluster().size(), cost);
    }

    private Rollouts.Times reviewAndBrowse(MeasuredOperator operator) {
        Rollouts.Times times = Rollouts.run(operator.cluster(), operator.replica());
        operator.useDashboard();
        report.note("from start to ready", operator.secondsToReady(), "s");
        report.note(
                "round trip to the webhook",
                String.format(
                        Locale.ROOT,
                        "median %.1f ms, p99 %.1f ms",
                        times.roundTripMedianMillis(),
                        times.roundTripP99Millis()));
        report.note("time in the webhook, median, within", times.medianBoundMillis(), "ms");
        return times;
    }

    /** With the noise off, since otherwise a label could rightly move meanwhile. */
    private void restart(List<MeasuredOperator> operators) {
        operators.forEach(operator -> operator.cluster().stopNoise());
        Wait.pause(SETTLING);
        List<Writes> before = operators.stream().map(Writes::of).toList();
        var successors = new ArrayList<MeasuredOperator>();
        for (MeasuredOperator operator : operators) {
            operator.replica().process().terminate();
            successors.add(start(operator.cluster(), Checkout.operatorJar()));
        }
        successors.forEach(MeasuredOperator::awaitEveryNodeAssessed);
        Wait.pause(LONGER_THAN_A_FALL);
        for (int i = 0; i < successors.size(); i++) {
            MeasuredOperator successor = successors.get(i);
            ClusterSize size = successor.cluster().size();
            report.section(size.toString());
            report.atMost(
                    "node writes after a restart",
                    Writes.of(successor).nodes() - before.get(i).nodes(),
                    0,
                    "");
            report.atMost("peak resident after a restart", successor.peakResidentMib(), residentLimitMib(size), "MiB");
        }
    }

    private static int residentLimitMib(ClusterSize size) {
        return size.residentTargetMib().orElse(size.memoryLimitMib());
    }

    private void compareWithBaseline(ClusterSize size, Cost cost) {
        Cost baseline = baselineCosts.get(size);
        if (baseline != null) {
            report.section(size + ", against the baseline");
            compare(size, "peak resident", cost.peakResidentMib() / baseline.peakResidentMib());
            compare(size, "CPU", cost.millicores() / baseline.millicores());
        }
    }

    private void compare(ClusterSize size, String figure, double ratio) {
        if (size.nodes() == COMPARED_AT_NODES) {
            report.atMost(figure, ratio, MOST_OVER_BASELINE, "x");
        } else {
            report.note(figure, ratio, "x");
        }
    }

    /** The heap may grow in step with the cluster. */
    private void reportGrowth(ClusterSize smaller, ClusterSize larger) {
        Cost from = costs.get(smaller);
        Cost to = costs.get(larger);
        if (from != null && to != null && smaller.podsPerNode() == larger.podsPerNode()) {
            double times = (double) larger.nodes() / smaller.nodes();
            report.section(String.format(Locale.ROOT, "From %,d to %,d nodes", smaller.nodes(), larger.nodes()));
            report.atMost("growth of the live heap", to.liveHeapMib() / from.liveHeapMib(), 1.1 * times, "x");
        }
    }
}
