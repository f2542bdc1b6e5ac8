package dev.loadline.testbed.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.agent.model.Json;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.Metrics;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the packaged agent costs on a full node, with and without monitors, beside node-exporter. */
final class FootprintScenario {
    private static final int PODS = 110;
    private static final int SCRAPE_SECONDS = 15;
    private static final int PAGE_BYTES = 1 << 20;
    private static final String GPU_METRIC = "DCGM_FI_DEV_GPU_UTIL";

    /** Each at the shortest interval that is allowed. */
    private static final List<Map<String, Object>> MONITORS = List.of(
            monitor("open-files", "/proc/sys/fs/file-nr", "^(\\d+)", "value", "Gauge"),
            monitor("tcp", "/proc/net/sockstat", "TCP: inuse (\\d+)", "value", "Gauge"),
            monitor("load-per-core", "/proc/loadavg", "^(\\S+)", "value / host.cpu.cores", "Gauge"),
            monitor("switches", "/proc/stat", "ctxt (\\d+)", "value", "Rate"),
            monitor("faults", "/proc/vmstat", "pgmajfault (\\d+)", "value", "Delta"));

    private FootprintScenario() {}

    static void measure(Report report, int warmUpSeconds, int seconds) {
        if (NodeExporter.find().isEmpty()) {
            throw new IllegalStateException(NodeExporter.MISSING);
        }
        try (Testbed bed = Testbed.startForBenchmark("agent")) {
            bed.install("metrics.exposeNames=true");
            var page = bed.own(new FakeExporter(1, 0, largePage()));
            var six = new ArrayList<>(MONITORS);
            six.add(pageMonitor(page.port()));
            AgentProcess plain = bed.startAgent(prepare(bed, "plain", List.of()));
            AgentProcess monitored = bed.startAgent(prepare(bed, "monitored", MONITORS));
            AgentProcess scraping = bed.startAgent(prepare(bed, "scraping", six)
                    .withOption("--allow-http", true)
                    .withEnv("NODE_IP", page.address()));
            NodeExporter exporter = bed.own(NodeExporter.start(bed.dir()));

            var meters = List.of(
                    new ProcessMeter(plain.process(), plain.port()),
                    new ProcessMeter(monitored.process(), monitored.port()),
                    new ProcessMeter(scraping.process(), scraping.port()),
                    new ProcessMeter(exporter.process(), exporter.port()));
            watch(meters, warmUpSeconds);
            int pagesBefore = page.requests();
            watch(meters, seconds);
            report.atMost("Resident memory, 110 pods", meters.get(0).peakMebibytes(), 88, "MiB");
            report.atMost("CPU, 110 pods", meters.get(0).millicores(), 12, "millicores");
            report.atMost("Resident memory, with five monitors", meters.get(1).peakMebibytes(), 88, "MiB");
            report.atMost("CPU, with five monitors", meters.get(1).millicores(), 15, "millicores");
            report.atMost(
                    "Resident memory, with a sixth that reads a 1 MiB page",
                    meters.get(2).peakMebibytes(),
                    88,
                    "MiB");
            report.atMost("CPU, with the sixth", meters.get(2).millicores(), 12, "millicores");
            report.note(
                    "node-exporter (host only): resident memory", meters.get(3).peakMebibytes(), "MiB");
            report.note("node-exporter (host only): CPU", meters.get(3).millicores(), "millicores");
            // The agent starts a run at its first sample after the interval, so runs are up to 16 s apart.
            report.atLeast("Pages read", page.requests() - pagesBefore, Math.floorDiv(seconds, SCRAPE_SECONDS + 1), "");
            checkWork(report, List.of(plain.metrics(), monitored.metrics(), scraping.metrics()));
        }
    }

    /** As a DCGM exporter's on a node of eight GPUs, with so many metrics that it fills 1 MiB. Ours comes last. */
    private static String largePage() {
        var page = new StringBuilder();
        for (int metric = 0; page.length() < PAGE_BYTES; metric++) {
            page.append(gpuMetric("DCGM_FI_DEV_FIELD_" + metric));
        }
        return page.append(gpuMetric(GPU_METRIC)).toString();
    }

    private static String gpuMetric(String name) {
        String series = "%s{gpu=\"%d\",UUID=\"GPU-%<032d\",device=\"nvidia%<d\",modelName=\"A100\"} 9%<d\n";
        return IntStream.range(0, 8)
                .mapToObj(gpu -> series.formatted(name, gpu))
                .collect(Collectors.joining("", "# HELP %s A field.\n# TYPE %<s gauge\n".formatted(name), ""));
    }

    private static Map<String, Object> pageMonitor(int port) {
        var metric = Map.of("name", GPU_METRIC, "labels", Map.of("modelName", "A100"), "aggregate", "Max");
        return Map.of(
                "name",
                "gpu",
                "interval",
                SCRAPE_SECONDS + "s",
                "source",
                Map.of("http", Map.of("port", port)),
                "extract",
                Map.of("metric", metric));
    }

    /** An agent that had stopped working would be cheap. */
    private static void checkWork(Report report, List<Metrics> scrapes) {
        report.atLeast(
                "Containers measured by name, by each agent",
                scrapes.stream()
                        .mapToDouble(scrape -> count(scrape, "loadline_container_cpu_used_cores{namespace="))
                        .min()
                        .orElse(0),
                2 * PODS,
                "");
        report.atLeast(
                "Stats written, by each agent",
                scrapes.stream()
                        .mapToDouble(scrape -> scrape.sum("loadline_agent_status_writes_total", "success"))
                        .min()
                        .orElse(0),
                2,
                "");
        report.atLeast("Monitors with a value", count(scrapes.get(1), "loadline_monitor_value{"), MONITORS.size(), "");
        report.atLeast(
                "The same, with the sixth", count(scrapes.get(2), "loadline_monitor_value{"), MONITORS.size() + 1, "");
        report.note("Series in a scrape", count(scrapes.get(0), "loadline_"), "");
    }

    private static double count(Metrics scrape, String prefix) {
        return (double)
                scrape.text().lines().filter(line -> line.startsWith(prefix)).count();
    }

    private static void watch(List<ProcessMeter> meters, int seconds) {
        meters.forEach(ProcessMeter::restart);
        for (int second = 0; second < seconds; second++) {
            if (second % SCRAPE_SECONDS == 0) {
                meters.forEach(ProcessMeter::scrape);
            }
            meters.forEach(ProcessMeter::readMemory);
            Wait.pause(Duration.ofSeconds(1));
        }
    }

    /** Makes a full node, and says how to start its agent. */
    private static Launch prepare(Testbed bed, String node, List<Map<String, Object>> monitors) {
        bed.add(FakeNode.named(node));
        var host = new MadeUpHost(Disk.newDirectory(bed.dir(), node));
        IntStream.range(0, PODS)
                .forEach(number -> host.add(MadeUpPod.numbered(number).createOn(bed, node)));
        bed.own(host.keepTicking());
        var stats = Map.of(
                "apiVersion",
                "loadline.dev/v1alpha1",
                "kind",
                "NodeResourceStats",
                "metadata",
                Map.of("name", node),
                "spec",
                Map.of("monitors", monitors));
        bed.apply(new String(Json.bytes(stats), UTF_8));
        return asInPod(bed.release().agent(node), Disk.newDirectory(bed.dir(), "account"))
                .withOption("--root", host.root());
    }

    /** In a pod the agent finds the cluster by its environment and service account, and reads no kubeconfig. */
    private static Launch asInPod(Launch launch, Path directory) {
        URI server = URI.create(launch.access().server());
        return launch.withEnv("KUBERNETES_SERVICE_HOST", server.getHost())
                .withEnv("KUBERNETES_SERVICE_PORT", server.getPort())
                .withEnv("KUBERNETES_AUTH_TRYKUBECONFIG", false)
                .withEnv(
                        "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN",
                        Disk.write(directory.resolve("token"), launch.access().token()))
                .withEnv(
                        "KUBERNETES_CERTS_CA_FILE",
                        Disk.write(directory.resolve("ca.crt"), launch.access().authority()));
    }

    private static Map<String, Object> monitor(String name, String file, String regex, String expression, String mode) {
        return Map.of(
                "name",
                name,
                "interval",
                "5s",
                "source",
                Map.of("file", file),
                "extract",
                Map.of("regex", regex),
                "expression",
                expression,
                "mode",
                mode);
    }
}
