package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadline.agent.parse.MemInfo;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.agent.FakeExporter;
import dev.loadline.testbed.bench.agent.NodeExporter;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node "real" has the real agent, reading this machine's /proc. The node "other" is idle and reports what it is told. */
@EndToEnd
@StartsEarly
class MonitorsIT {
    private static final FakeNode OTHER = FakeNode.named("other");
    private static final String BALLAST = "ballast";

    private Testbed bed;
    private AgentProcess agent;

    @BeforeAll
    void install(Testbed bed) {
        this.bed = bed;
        bed.add(FakeNode.named("real"));
        bed.add(OTHER);
        bed.install("monitors.allowCommands=true", "monitors.allowHttp=true");
        bed.addNamespace("shop", Map.of("loadline.dev/hints", "enabled"));
        bed.addNamespace("gpu", Map.of());
        // The cap never takes a policy's last node.
        bed.add(FakeNode.named("spare").withMaxPods(0));
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: untainted}
                spec: {taint: {enabled: false}}
                """);
        bed.startOperator(bed.release().operator().withEnv("LOADLINE_FALL_AFTER", "1s"));
        agent = bed.startAgent("real");
        bed.stats().report(OTHER, 1, 1);
    }

    @AfterEach
    void deleteMonitors() {
        bed.kubectl().run("delete", "nodemonitors", "--all");
        bed.kubectl().run("delete", "loadpolicy", "tainted", "--ignore-not-found");
        bed.kubectl().run("delete", "pods", "--all-namespaces", "--selector=app", "--grace-period=0", "--force");
    }

    @Test
    void aFileMonitorGivesAValueALabelAndAPlacement() throws IOException {
        String pidMax = Files.readAllLines(Path.of("/proc/sys/kernel/pid_max")).get(0);
        monitor("pid-max", "source: {file: /proc/sys/kernel/pid_max}, levels: {medium: 1, high: 1e12}");

        awaitValue("pid-max", pidMax);
        awaitLabel("monitor.loadline.dev/pid-max", "medium");
        assertThat(agent.metrics().sum("loadline_monitor_value", "monitor=\"pid-max\""))
                .isEqualTo(Double.parseDouble(pidMax));

        otherReports("pid-max", "100000000000");
        assertPlacedOn("real", "pid-max");
        otherReports("pid-max", "0");
        assertPlacedOn("other", "pid-max");
    }

    @Test
    void aCommandMonitorGivesAValueALabelAndAPlacementUntilItIsDeleted() throws IOException {
        Path queue = Files.writeString(bed.dir().resolve("queue.json"), "{\"queue\": {\"depth\": \"5\"}}\r\n");
        monitor(
                "queue",
                "source: {command: [cat, " + queue + "]}, extract: {jsonPointer: /queue/depth}, "
                        + "levels: {medium: 10, high: 100, overloaded: 1000}");
        otherReports("queue", "500");

        awaitValue("queue", "5");
        awaitLabel("monitor.loadline.dev/queue", "low");

        Files.writeString(queue, "{\"queue\": {\"depth\": 9e2}}");
        awaitLabel("monitor.loadline.dev/queue", "high");
        awaitLabel("loadline.dev/load", "high");
        assertPlacedOn("other", "queue");
        otherReports("queue", "950");
        assertPlacedOn("real", "queue");

        bed.kubectl().run("delete", "nodemonitor", BALLAST);
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: tainted}
                spec:
                  nodeSelector: {matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [real]}]}
                  priority: 1
                  taint: {after: 1s}
                """);
        awaitOverloadedBy("other", BALLAST, false);
        otherReports("queue", "5000");
        Wait.patiently("the taint")
                .untilAsserted(() -> assertThat(taintValues()).containsExactly("queue"));

        bed.kubectl().run("delete", "nodemonitor", "queue");
        awaitLabel("monitor.loadline.dev/queue", null);
        Wait.patiently("no taint").untilAsserted(() -> assertThat(taintValues()).isEmpty());
        awaitValue("queue", "");
    }

    @Test
    void aFailingMonitorShowsItsErrorUntilItIsMended() {
        monitor("fragile", "source: {file: /proc/no-such-file}, levels: {high: 1000}");
        otherReports("fragile", "1");

        awaitStatus("fragile", "2 1 1 real: /proc/no-such-file does not exist");
        awaitLabel("monitor.loadline.dev/fragile", "unknown");
        assertThat(label("loadline.dev/load")).isIn("low", "medium", "high");
        assertThat(bed.kubectl().run("get", "nodemonitors"))
                .containsPattern("NODES +WORKING +FAILING")
                .containsPattern("fragile +2 +1 +1 +True");

        monitor("fragile", "expression: host.cpu.cores / host.cpu.cores, levels: {high: 1000}");
        awaitStatus("fragile", "2 2 0");
        awaitLabel("monitor.loadline.dev/fragile", "low");

        String version = field("nodemonitor", "fragile", "{.metadata.resourceVersion}");
        otherReports("fragile", "2");
        Wait.pause(Duration.ofSeconds(7));
        assertThat(field("nodemonitor", "fragile", "{.metadata.resourceVersion}"))
                .isEqualTo(version);
    }

    @Test
    void aMonitorThatDoesNotFitSaysSo() {
        monitor("huge", "source: {command: [echo, " + "x".repeat(17_000) + "]}");

        Wait.patiently("its status")
                .untilAsserted(() -> assertThat(status("huge")).startsWith("2 0 2 other: left out"));
    }

    @Test
    void theExamplesAllWork() {
        bed.kubectl().run("apply", "--filename=" + Checkout.root().resolve("examples/monitors"));

        for (String name : List.of("open-files", "tcp-connections", "load-per-core", "blocked-tasks", "iowait")) {
            awaitStatus(name, "2 1 0");
        }
    }

    @Test
    void anExportersValueGivesALabelAndAPlacementAndFollowsItsPod() {
        var first = bed.own(new FakeExporter(2, Loopback.freePort(), gpus(3, 98, 99)));
        var second = bed.own(new FakeExporter(3, first.port(), gpus(3, 4, 5)));
        exporterPod("gpu", "first", "real", "dcgm", first);
        gpuMonitor(first.port());
        otherReports("gpu", "50");

        awaitValue("gpu", "99");
        awaitLabel("monitor.loadline.dev/gpu", "high");
        assertPlacedOn("other", "gpu");

        bed.kubectl().run("delete", "pod", "first", "--namespace=gpu");
        exporterPod("gpu", "second", "real", "dcgm", second);

        awaitValue("gpu", "5");
        awaitLabel("monitor.loadline.dev/gpu", "low");
        assertPlacedOn("real", "gpu");
    }

    @Test
    void aMonitorAsksOnlyASelectedPodOfItsNamespaceOnItsOwnNode() {
        var wanted = bed.own(new FakeExporter(2, Loopback.freePort(), gpus(7)));
        var unwanted = bed.own(new FakeExporter(3, wanted.port(), gpus(1)));
        var ofNode = bed.own(new FakeExporter(1, wanted.port(), gpus(2)));
        exporterPod("gpu", "on-another-node", "other", "dcgm", unwanted);
        exporterPod("shop", "in-another-namespace", "real", "dcgm", unwanted);
        exporterPod("gpu", "not-selected", "real", "trainer", unwanted);
        gpuMonitor(wanted.port());
        awaitStatus("gpu", "2 0 1 real: no running pod of namespace gpu on this node matches the podSelector");

        exporterPod("gpu", "wanted", "real", "dcgm", wanted);
        awaitValue("gpu", "7");
        assertThat(ofNode.requests()).isZero();

        monitor("gpu", "source: {http: {port: " + wanted.port() + "}}, extract: {metric: {name: gpu_use}}");
        awaitValue("gpu", "2");
        assertThat(unwanted.requests()).isZero();
    }

    @Test
    void readsTheRealNodeExporter() throws IOException {
        assumeTrue(
                NodeExporter.find().isPresent()
                        || !System.getProperty("e2e.required", "false").equals("false"),
                NodeExporter.MISSING);
        try (var exporter = NodeExporter.start(bed.dir())) {
            Path examples = Checkout.root().resolve("examples/monitors/exporters");
            bed.apply(Files.readString(examples.resolve("node-exporter-running-tasks.yaml"))
                    .replace("9100", "" + exporter.port()));
            bed.kubectl().run("apply", "--filename=" + examples.resolve("dcgm-gpu-use.yaml"), "--dry-run=server");
            monitor(
                    "memory-size",
                    "source: {http: {port: " + exporter.port()
                            + "}}, extract: {metric: {name: node_memory_MemTotal_bytes}}");

            awaitValue("memory-size", "" + MemInfo.bytes(Files.readString(Path.of("/proc/meminfo")), "MemTotal:"));
            awaitStatus("running-tasks", "2 1 0");
        }
    }

    @Test
    void aMonitorThatDoesNotCompileIsInvalidBeforeAnyNodeRunsIt() {
        String nowhere = "nodeSelector: {matchLabels: {pool: none}}, ";
        monitor("bad-regex", nowhere + "source: {file: /proc/loadavg}, extract: {regex: '(a'}");
        monitor("bad-sum", nowhere + "expression: '1 +'");

        Wait.patiently("VALID and ERROR")
                .untilAsserted(() -> assertThat(bed.kubectl().run("get", "nodemonitors"))
                        .containsPattern("bad-regex +0 +0 +0 +False .*extract.regex is not valid RE2")
                        .containsPattern("bad-sum +0 +0 +0 +False .*the expression ends too early"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source: {http: {port: 1, podSelector: {}}}                        | needs the namespace
            source: {http: {port: 1}, file: /proc/loadavg}                    | either a file or a command or http
            source: {http: {path: /metrics}}                                  | port
            source: {http: {port: 1, url: a}}                                 | url
            source: {file: /proc/a}, extract: {radix: 8}                      | 10 or 16
            source: {file: /proc/a}, extract: {metric: {name: a}, regex: a}   | without a regex
            """)
    void theApiServerRefusesWhatCannotWork(String fields, String message) {
        assertThatThrownBy(() -> monitor("refused", "nodeSelector: {matchLabels: {pool: none}}, " + fields))
                .hasMessageContaining(message);
    }

    private static String gpus(int... percents) {
        return IntStream.range(0, percents.length)
                .mapToObj(gpu -> "gpu_use{gpu=\"%d\"} %d\n".formatted(gpu, percents[gpu]))
                .collect(Collectors.joining());
    }

    private void gpuMonitor(int port) {
        monitor(
                "gpu",
                "source: {http: {port: " + port + ", namespace: gpu, podSelector: {matchLabels: {app: dcgm}}}}, "
                        + "extract: {metric: {name: gpu_use, aggregate: Max}}, levels: {medium: 60, high: 85}");
    }

    private void exporterPod(String namespace, String name, String node, String app, FakeExporter exporter) {
        bed.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, namespace: %s, labels: {app: %s}}
                spec: {nodeName: %s, containers: [{name: app, image: none}]}
                """.formatted(name, namespace, app, node));
        MergePatch.send(
                bed.client(),
                "/api/v1/namespaces/%s/pods/%s/status".formatted(namespace, name),
                Map.of("status", Map.of("podIP", exporter.address())));
    }

    private void monitor(String name, String fields) {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: NodeMonitor
                metadata: {name: %s}
                spec: {interval: 5s, %s}
                """.formatted(name, fields));
    }

    private void otherReports(String monitor, String value) {
        Map<String, Object> status = RawStats.status(OTHER, 1, 1);
        status.put("monitors", List.of(Map.of("name", monitor, "value", value), Map.of("name", BALLAST, "value", "1")));
        bed.stats().report("other", status);
    }

    /** A dry run first, until the webhook has heard of the latest values; it leaves no load behind. */
    private void assertPlacedOn(String node, String monitor) {
        // Hints avoid an overloaded node, which this machine may be. With both overloaded, only the monitor decides.
        monitor(BALLAST, "expression: '1', levels: {overloaded: 1}");
        awaitOverloadedBy("real", BALLAST, true);
        awaitOverloadedBy("other", BALLAST, true);
        String pod = """
                apiVersion: v1
                kind: Pod
                metadata: {name: placed, namespace: shop, annotations: {loadline.dev/strategy: "monitor:%s"}}
                spec: {containers: [{name: app, image: none}]}
                """.formatted(monitor);
        Wait.patiently("a hint for " + node)
                .untilAsserted(() -> assertThat(
                                bed.kubectl().pipe(pod, "create", "--filename=-", "--dry-run=server", "--output=yaml"))
                        .contains("loadline.dev/preferred-nodes: " + node));
        bed.apply(pod);
        var placed = bed.client().pods().inNamespace("shop").withName("placed");
        Pod bound = Wait.patiently("the pod to be bound")
                .until(placed::get, now -> now.getSpec().getNodeName() != null);

        assertThat(bound.getSpec().getNodeName()).isEqualTo(node);
        assertThat(bound.getMetadata().getAnnotations().get("loadline.dev/reason"))
                .contains(monitor);
        bed.kubectl().run("delete", "pod", "placed", "--namespace=shop");
    }

    private void awaitOverloadedBy(String node, String signal, boolean expected) {
        Wait.patiently("the verdict on " + node)
                .until(() ->
                        field("nrs", node, "{.status.assessment.overloadedBy}").contains(signal) == expected);
    }

    private void awaitValue(String monitor, String value) {
        String path = "{.status.monitors[?(@.name==\"" + monitor + "\")].value}";
        Wait.patiently("the value of " + monitor)
                .untilAsserted(() -> assertThat(field("nrs", "real", path)).isEqualTo(value));
    }

    private void awaitLabel(String key, String value) {
        Wait.patiently(key).untilAsserted(() -> assertThat(label(key)).isEqualTo(value));
    }

    private void awaitStatus(String monitor, String status) {
        Wait.patiently("the status of " + monitor)
                .untilAsserted(() -> assertThat(status(monitor)).isEqualTo(status));
    }

    private String status(String monitor) {
        return field(
                "nodemonitor", monitor, "{.status.nodes} {.status.working} {.status.failing} {.status.sampleError}");
    }

    private String field(String kind, String name, String path) {
        return bed.kubectl().run("get", kind, name, "-o=jsonpath=" + path).strip();
    }

    private String label(String key) {
        return bed.node("real").getMetadata().getLabels().get(key);
    }

    private List<String> taintValues() {
        return bed.node("other").getSpec().getTaints().stream()
                .map(Taint::getValue)
                .toList();
    }
}
