package dev.loadline.testbed.bench.scale;

import dev.loadline.api.Keys;
import dev.loadline.api.Quantities;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.ChildProcess;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Plugin;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the packaged plugin through kubectl, from its start to its exit, on the scale benchmark's clusters. */
@Command(
        name = "testbed/bench plugin",
        description =
                "Measures top nodes at 100 nodes, report at 500 and 1,000, and recommend at 1,000 and 10,000 workloads.")
public final class PluginBench implements Callable<Integer> {
    private static final int TOP_RUNS = 9;
    private static final int REPORT_RUNS = 3;
    private static final double TOP_SECONDS = 1.5;
    private static final double TOP_OVER_BASELINE = 0.8;
    private static final double REPORT_SECONDS = 20;
    private static final double RECOMMEND_SECONDS = 10;
    private static final double REPORT_MIB = 400;
    private static final double OVERLOADED_SHARE = 0.05;

    /** Finding a process's children means reading all of /proc, which would slow what is timed. */
    private static final int POLLS_PER_LOOK_FOR_CHILDREN = 50;

    private final Report report = new Report("The kubectl plugin");

    @Option(names = "--small", description = "A quick trial at 100 nodes alone, where report has no target.")
    boolean small;

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "Another build's cli/target, to run in turn with this one and compare with.")
    @Nullable
    Path baseline;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private record Run(double seconds, double peakMib, String output) {}

    /** The medians of each build, with the output of its first run. */
    private record Timing(Run plugin, @Nullable Run baseline) {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new PluginBench()).execute(args));
    }

    @Override
    public Integer call() {
        if (baseline != null && !Files.isExecutable(baseline.resolve("kubectl-loadline"))) {
            System.err.println(
                    "--baseline: there is no kubectl-loadline in " + baseline + "; give a build's cli/target");
            return CommandLine.ExitCode.USAGE;
        }
        try (var cluster = filled(100)) {
            timeTop(cluster.bed());
            timeReport(cluster);
        }
        if (!small) {
            Run half;
            try (var cluster = filled(500)) {
                half = timeReport(cluster).plugin();
            }
            try (var cluster = filled(1_000)) {
                Timing timing = timeReport(cluster);
                Run whole = timing.plugin();
                compare("report", timing, 1);
                report.atMost("report, time", whole.seconds(), REPORT_SECONDS, "s");
                report.atMost("report, peak resident memory", whole.peakMib(), REPORT_MIB, "MiB");
                report.atMost("report, time over that at half the size", whole.seconds() / half.seconds(), 2, "");
                report.atMost("report, memory over that at half the size", whole.peakMib() / half.peakMib(), 2, "");
            }
            timeRecommend();
        }
        System.out.printf("%n%s", report);
        return report.exitCode();
    }

    private void timeTop(Testbed bed) {
        report.note(
                "top nodes, the first run after an install",
                run(bed, Plugin.directory(), "loadline", "top", "nodes").seconds(),
                "s");
        if (baseline != null) {
            report.note(
                    "top nodes, the baseline's first run",
                    run(bed, baseline, "loadline", "top", "nodes").seconds(),
                    "s");
        }
        Timing top = time(bed, TOP_RUNS, "loadline", "top", "nodes");
        report.exactly(
                "top nodes, rows with figures",
                top.plugin()
                        .output()
                        .lines()
                        .filter(line -> line.matches("node-.*[0-9]%.*"))
                        .count(),
                100);
        report.atMost("top nodes, median of " + TOP_RUNS, top.plugin().seconds(), TOP_SECONDS, "s");
        compare("top nodes", top, TOP_OVER_BASELINE);
        List<Run> plain = Stream.generate(() -> run(bed, Plugin.directory(), "get", "nrs"))
                .limit(TOP_RUNS)
                .toList();
        report.note("kubectl get nrs, median of " + TOP_RUNS, Median.of(plain, Run::seconds), "s");
    }

    private void timeRecommend() {
        try (var bed = Testbed.startForBenchmark("recommend")) {
            bed.controlPlane().stopControllers();
            bed.install();
            var stored = new StoredAdviceFiller(bed);
            var medians = new ArrayList<Run>();
            for (int workloads : List.of(1_000, 10_000)) {
                stored.fillTo(workloads);
                report.section(workloads + " workloads");
                Run run = medians(Stream.generate(() -> run(bed, Plugin.directory(), "loadline", "recommend", "-A"))
                        .limit(REPORT_RUNS)
                        .toList());
                report.exactly(
                        "recommend, rows",
                        run.output()
                                .lines()
                                .filter(line -> line.contains("Deployment/"))
                                .count(),
                        2L * workloads);
                report.atMost("recommend, median of " + REPORT_RUNS, run.seconds(), RECOMMEND_SECONDS, "s");
                report.atMost("recommend, peak resident memory", run.peakMib(), REPORT_MIB, "MiB");
                medians.add(run);
            }
            report.atMost(
                    "recommend, time over that at a tenth of the size",
                    medians.get(1).seconds() / medians.get(0).seconds(),
                    12,
                    "");
        }
    }

    /** The builds take turns, so that a change in the machine's speed falls on both. */
    private Timing time(Testbed bed, int count, String... args) {
        var runs = new ArrayList<Run>();
        var baselineRuns = new ArrayList<Run>();
        for (int i = 0; i < count; i++) {
            runs.add(run(bed, Plugin.directory(), args));
            if (baseline != null) {
                baselineRuns.add(run(bed, baseline, args));
            }
        }
        return new Timing(medians(runs), baselineRuns.isEmpty() ? null : medians(baselineRuns));
    }

    private static Run medians(List<Run> runs) {
        return new Run(
                Median.of(runs, Run::seconds),
                Median.of(runs, Run::peakMib),
                runs.get(0).output());
    }

    private void compare(String command, Timing timing, double limit) {
        Run other = timing.baseline();
        if (other != null) {
            report.note(command + ", the baseline's median", other.seconds(), "s");
            report.atMost(
                    command + ", time over the baseline's", timing.plugin().seconds() / other.seconds(), limit, "");
        }
    }

    private Timing timeReport(ScaleCluster cluster) {
        Timing timing = time(cluster.bed(), REPORT_RUNS, "loadline", "report");
        Run medians = timing.plugin();
        report.note(
                "report, median of " + REPORT_RUNS,
                String.format(Locale.ROOT, "%.1f s, %.0f MiB", medians.seconds(), medians.peakMib()));
        Optional<String> planned = planned(medians);
        report.check("report, what it planned", planned.orElse("nothing"), "moves and packing", planned.isPresent());
        Optional.ofNullable(timing.baseline())
                .ifPresent(other -> report.note(
                        "report, what the baseline planned", planned(other).orElse("nothing")));
        return timing;
    }

    private static Optional<String> planned(Run run) {
        return Pattern.compile("(?s)Moving ([0-9]+) pod.*could free ([0-9]+) of")
                .matcher(run.output())
                .results()
                .findFirst()
                .map(work -> "%s moves, %s nodes freed".formatted(work.group(1), work.group(2)));
    }

    /** The operator has assessed every node and then stopped, so that the plugin and the API server have the machine. */
    private ScaleCluster filled(int nodes) {
        var size = new ClusterSize(nodes, 10);
        report.section(size.toString());
        var cluster = new ScaleCluster(size, List.of());
        try {
            Testbed bed = cluster.bed();
            bed.apply(
                    "{\"apiVersion\": \"loadline.dev/v1alpha1\", \"kind\": \"LoadPolicy\", \"metadata\": {\"name\": \"all\"}, \"spec\": {\"staleAfter\": \"1h\"}}");
            // Each pod has an emptyDir, so without this there would be no move to plan.
            bed.kubectl().run("annotate", "namespaces", "--all", Keys.MOVE + "=allow");
            inParallel(
                    cluster.workloads(), workload -> addReplicaSet(bed.client(), cluster.oldestPodOf(workload), size));
            inParallel(nodes, node -> writeStats(bed, node, size));
            try (var operator = bed.startOperator()) {
                operator.process().await("every node's label", () -> cluster.labelledNodes() == nodes);
            }
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private static void inParallel(int count, IntConsumer action) {
        IntStream.range(0, count).parallel().forEach(action);
    }

    private static void addReplicaSet(KubernetesClient client, ScalePod first, ClusterSize size) {
        int replicas = Math.min(ScalePod.PODS_PER_WORKLOAD, size.pods() - first.id());
        String path = "/apis/apps/v1/namespaces/%s/replicasets".formatted(first.namespace());
        String name = first.workloadName() + "-" + first.templateHash();
        var labels = Map.of("app", name);
        var template = Map.of(
                "metadata",
                Map.of("labels", labels),
                "spec",
                Map.of("containers", List.of(Map.of("name", "main", "image", "none"))));
        client.raw(
                path,
                "POST",
                Map.of(
                        "metadata",
                        Map.of("name", name),
                        "spec",
                        Map.of("replicas", replicas, "selector", Map.of("matchLabels", labels), "template", template)));
        MergePatch.send(client, path + "/" + name + "/status", Map.of("status", Map.of("replicas", replicas)));
    }

    /** One node in twenty is overloaded, and the rest are from 10% to 60% busy. Its pods share the load unevenly. */
    private static void writeStats(Testbed bed, int index, ClusterSize size) {
        var random = new SplittableRandom(index);
        FakeNode node =
                FakeNode.named("node-" + index).withCores(16 << (index % 3)).withMemoryGib(64 << (index % 3));
        int cpuPercent = random.nextDouble() < OVERLOADED_SHARE ? random.nextInt(90, 100) : random.nextInt(10, 60);
        double[] shares = random.doubles(size.podsPerNode(), 0.2, 1).toArray();
        double coresPerShare =
                node.cores() * (cpuPercent - 3) / 100.0 / Arrays.stream(shares).sum();
        Map<String, Object> status = RawStats.status(node, cpuPercent, 10);
        status.put("podCount", shares.length);
        status.put("requested", Map.of("cpu", 120 * shares.length + "m", "memory", 320 * shares.length + "Mi"));
        status.put(
                "pods",
                IntStream.range(0, shares.length)
                        .mapToObj(i -> {
                            int id = index + i * size.nodes();
                            var pod = new ScalePod(id, id / ScalePod.PODS_PER_WORKLOAD, node.name());
                            return Map.of(
                                    "namespace",
                                    pod.namespace(),
                                    "name",
                                    pod.name(),
                                    "cpu",
                                    Quantities.cores(shares[i] * coresPerShare),
                                    "memory",
                                    "300Mi");
                        })
                        .toList());
        bed.stats().writeOnce(node.name(), status);
    }

    /** The memory is the sum of the peaks of the plugin and of what it starts, such as the kubectl that it connects by. */
    private static Run run(Testbed bed, Path build, String... args) {
        Tool kubectl = Plugin.kubectl(bed, build);
        List<String> command = Stream.concat(Stream.of(kubectl.program().toString()), Stream.of(args))
                .toList();
        Path log = Disk.newDirectory(bed.dir(), "kubectl").resolve("log");
        long start = System.nanoTime();
        try (var process = ChildProcess.start(command, kubectl.env(), log)) {
            var peakBytes = new HashMap<>(Map.of(process.pid(), 0L));
            for (int poll = 1; process.isAlive(); poll++) {
                if (poll % POLLS_PER_LOOK_FOR_CHILDREN == 0) {
                    ProcessHandle.of(process.pid()).stream()
                            .flatMap(ProcessHandle::descendants)
                            .forEach(child -> peakBytes.putIfAbsent(child.pid(), 0L));
                }
                peakBytes.replaceAll((pid, bytes) -> Math.max(bytes, peakBytesIfAlive(pid)));
                Wait.pause(Duration.ofMillis(10));
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            if (process.exitCode() != 0) {
                throw new IllegalStateException(command + " failed: " + process.log());
            }
            return new Run(
                    seconds,
                    peakBytes.values().stream().mapToDouble(bytes -> bytes).sum() / (1 << 20),
                    process.log());
        }
    }

    private static long peakBytesIfAlive(long pid) {
        try {
            return ChildProcess.peakResidentBytes(pid);
        } catch (RuntimeException ended) {
            return 0;
        }
    }
}
