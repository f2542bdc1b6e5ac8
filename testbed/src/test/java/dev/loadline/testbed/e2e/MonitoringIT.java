package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.ServerProcess;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a running operator and agent really serve: enough for the Grafana dashboard and the alerts, and no names. */
@EndToEnd
class MonitoringIT {
    private static final Pattern METRIC = Pattern.compile("loadline_\\w+");

    private Testbed bed;
    private Path host;
    private List<ServerProcess> programs = List.of();

    /** Some series appear only with a monitor, or after a pod's review. */
    @BeforeAll
    void run(Testbed testbed) throws IOException {
        bed = testbed;
        bed.add(FakeNode.named("a"));
        bed.install();
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: NodeMonitor
                metadata: {name: cores}
                spec: {expression: host.cpu.cores}
                """);
        Pod pod = new Shop(bed, "shop", true).deploy("payroll", 1, "").get(0);
        host = hostWith(pod);
        programs = startPrograms();
        Wait.patiently("the webhook to answer")
                .until(() -> bed.kubectl()
                        .run("run", "web", "--namespace=shop", "--image=none", "--dry-run=server", "--output=yaml")
                        .contains("loadline.dev/reason"));
    }

    @Test
    void everyMetricOfTheGrafanaDashboardExists() throws IOException {
        JsonNode dashboard = new ObjectMapper()
                .readTree(Checkout.chart().resolve("dashboards/loadline.json").toFile());
        Set<String> named = metricsIn(dashboard);

        assertThat(named).contains("loadline_nodes", "loadline_host_cpu_busy_ratio");
        awaitServed(named);
    }

    @Test
    void everyMetricOfTheAlertRulesExists() throws IOException {
        Set<String> named = metricsIn(new YAMLMapper()
                .readTree(Checkout.chart().resolve("alerts.yaml").toFile()));

        assertThat(named).contains("loadline_leader");
        awaitServed(named);
    }

    /** The programs that do name them start later, so the others have had time to learn the names. */
    @Test
    void aDefaultInstallNamesNoPodOrWorkloadAndOneValueBringsThemBack() {
        Wait.patiently("the workload to be measured")
                .until(() -> bed.kubectl().run("get", "wrs", "--namespace=shop").contains("payroll"));

        bed.install("metrics.exposeNames=true", "--wait");
        List<ServerProcess> naming = startPrograms();

        Wait.patiently("the names")
                .untilAsserted(() -> assertThat(naming)
                        .allSatisfy(
                                program -> assertThat(program.metrics().text()).contains("payroll", "\"shop\"")));
        assertThat(programs).allSatisfy(program -> {
            for (String route : List.of("/metrics", "/healthz", "/readyz", "/stats", "/api/v1/workloads", "/")) {
                assertThat(Loopback.get(program.port(), route).body().lines())
                        .as(route)
                        .noneMatch(line -> line.contains("payroll") || line.contains("\"shop\""));
            }
        });
    }

    /** With {@code --reuse-values}, 0.2.0's defaults ask for every series, and {@code metrics} is absent. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metrics=null,agent.metricsDetail=containers,workloadStats.maxInMetrics=100   | node       | 0
            podMonitor.enabled=true                                                      | containers | 100
            podMonitor.enabled=true,agent.metricsDetail=pods,workloadStats.maxInMetrics=0 | pods      | 0
            metrics.exposeNames=true,agent.metricsDetail=null                            | containers | 100
            """)
    void onlyScrapingOrTheValueTurnsNamesOn(String values, String detail, int workloads) {
        assertThat(Manifests.render(values).yaml())
                .contains("--metrics-detail=" + detail)
                .containsPattern("MAX_IN_METRICS\\s+value: \"%d\"".formatted(workloads));
    }

    private List<ServerProcess> startPrograms() {
        var operator = bed.launchOperator(bed.release().operator());
        var agent = bed.startAgent(bed.release().agent("a").withOption("--root", host));
        bed.replicas().admit(operator);
        return List.of(operator, agent);
    }

    /** This machine's CPU and memory, with what it may lack: pressure, and a pod's cgroup. */
    private Path hostWith(Pod pod) throws IOException {
        Path root = Disk.newDirectory(bed.dir(), "host");
        Disk.write(root.resolve("proc/pressure/cpu"), "some avg10=0.00 avg60=0.00 avg300=0.00 total=1\n");
        for (String file : List.of("stat", "meminfo", "uptime", "loadavg")) {
            Files.createSymbolicLink(root.resolve("proc").resolve(file), Path.of("/proc", file));
        }
        Disk.write(root.resolve("sys/fs/cgroup/cgroup.controllers"), "cpu memory\n");
        Path cgroup =
                root.resolve("sys/fs/cgroup/kubepods/pod" + pod.getMetadata().getUid());
        Disk.write(cgroup.resolve("cpu.stat"), "usage_usec 1000\n");
        Disk.write(cgroup.resolve("memory.current"), "2000000\n");
        Disk.write(cgroup.resolve("memory.stat"), "anon 1000000\nfile 1000000\ninactive_file 500000\n");
        return root;
    }

    private static Set<String> metricsIn(JsonNode file) {
        return Stream.concat(file.findValuesAsText("expr").stream(), file.findValuesAsText("query").stream())
                .flatMap(query -> METRIC.matcher(query).results())
                .map(MatchResult::group)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void awaitServed(Set<String> named) {
        Wait.patiently("the metrics").untilAsserted(() -> {
            List<String> served = programs.stream()
                    .flatMap(program -> program.metrics().text().lines())
                    .map(line -> line.replaceFirst("[{ ].*", ""))
                    .toList();
            assertThat(named).allMatch(served::contains, "served");
        });
    }
}
