package dev.loadline.testbed.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.e2e.EndToEnd;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import dev.loadline.testbed.release.OperatorProcess;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Installs today's chart with the releases' values and resources, and asks the programs for what their docs show. */
@EndToEnd
class CompatibilityIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern SERIES = Pattern.compile("(loadline_\\w+)(?:\\{(.*)})? \\S+");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");
    /** Queries select on these labels' values. The values of the others come from the cluster. */
    private static final Set<String> FIXED_LABELS =
            Set.of("load", "step", "outcome", "result", "reason", "mode", "kind", "resource", "quantile", "figure");

    private static final String REPLICA_SET = "web-7bf47d69b4";
    private static final Duration RECORDING_TIME = Duration.ofSeconds(20);
    private static final List<String> DASHBOARD_ROUTES = List.of(
            "/",
            "/node?name=worker-1",
            "/workloads",
            "/decisions",
            "/why?pod=shop/web-1",
            "/api/v1/nodes",
            "/api/v1/nodes/worker-1",
            "/api/v1/nodes/worker-1/history",
            "/api/v1/nodes/missing",
            "/api/v1/nodes?sort=nonsense",
            "/api/v1/nodes?order=nonsense",
            "/api/v1/decisions",
            "/api/v1/decisions?kind=nonsense",
            "/api/v1/pods/shop/web-1",
            "/api/v1/workloads",
            "/api/v1/replica");

    private final Map<JsonNode, JsonNode> readBack = new HashMap<>();
    private Testbed bed;
    private ObjectNode idleWorkload;
    private CapturedHost host;
    private OperatorProcess operator;
    private AgentProcess agent;

    @BeforeAll
    void run(Testbed testbed) throws IOException {
        bed = testbed;
        bed.add(FakeNode.named("worker-1"));
        bed.add(FakeNode.named("worker-2"));
        bed.add(FakeNode.named("cordoned"));
        bed.kubectl().run("cordon", "cordoned");
        bed.kubectl().run("taint", "node", "worker-1", "example.com/spot=true:PreferNoSchedule");
        bed.install("--values=" + StoredFiles.V0_1.values());
        bed.install("--values=" + StoredFiles.V0_2.values(), "metrics.exposeNames=true");
        bed.addNamespace("shop", Map.of("loadline.dev/hints", "enabled"));
        stopInMidMove();
        Stream.concat(StoredFiles.V0_1.objects().stream(), StoredFiles.V0_2.objectsAsOfNow().stream())
                .forEach(example -> readBack.put(example, StoredFiles.store(bed, example)));
        // In shop, the nodes' samples would add to what was stored.
        idleWorkload = example("deployment-web").deepCopy();
        idleWorkload.withObject("/metadata").put("namespace", "default");
        StoredFiles.store(bed, idleWorkload);
        JsonNode stats = StoredFiles.V0_1.stats();
        ObjectNode measured = stats.get("status")
                .<ObjectNode>deepCopy()
                .remove(List.of("sampledAt", "assessment", "conditions", "evictions"));
        bed.stats().report("worker-1", JSON.convertValue(measured, new TypeReference<Map<String, Object>>() {}));
        host = CapturedHost.create(bed, "worker-2", "shop");
        agent = bed.startAgent(bed.release()
                .agent("worker-2")
                .withOption("--root", host.root())
                .withOption("--cpu-total-mhz", 1000));
        operator = bed.startOperator();
        var run = List.of("run", "web-1", "--namespace=shop", "--image=none", "--output=yaml");
        Wait.patiently("the webhook to give a hint")
                .until(() -> bed.shell("kubectl " + String.join(" ", run) + " --dry-run=server")
                        .out()
                        .contains("loadline.dev/preferred-nodes"));
        bed.kubectl().run(run.toArray(String[]::new));
    }

    @Test
    void theApiServerStoresTheReleasedResourcesWhole() {
        assertThat(readBack)
                .hasSize(9)
                .allSatisfy((example, stored) ->
                        assertThat(JsonFacts.values(stored)).containsAll(JsonFacts.values(example)));
    }

    @Test
    void theOperatorFollowsAStoredOpenMoveToItsEnd() {
        JsonNode stats = example("hot");
        Wait.patiently("the open move").until(() -> operator.metrics().sum("loadline_rebalance_open_moves") == 1);

        patchReplicaSet("{template: {spec: {schedulingGates: null}}}");
        bed.kubectl().run("delete", "pods", "-n=shop", "-l=app=web", "--field-selector=spec.nodeName=");

        JsonNode ended = Wait.patiently("the move to end")
                .until(
                        () -> StoredFiles.read(bed, stats).at("/status/evictions/0"),
                        entry -> !entry.at("/move/outcome").asText().equals("Open"));
        ObjectNode expected = stats.at("/status/evictions/0").deepCopy();
        // Only an open move needs these.
        expected.withObject("/move").put("outcome", "Ready").remove(List.of("uid", "controller", "ready", "staying"));
        assertThat(JsonFacts.values(ended)).containsAll(JsonFacts.values(expected));
        assertThat(bed.kubelet().podsOn("cool"))
                .anySatisfy(pod ->
                        assertThat(pod.getMetadata().getAnnotations()).containsEntry("loadline.dev/moved-from", "hot"));
    }

    /** No pod of these workloads is measured here, so only the stored objects can tell the operator. */
    @Test
    void theOperatorCarriesOnFromWhatWasLearnedOfWorkloads() {
        Wait.patiently("the stored figures").untilAsserted(() -> {
            assertThat(operator.metrics().sum("loadline_workload_cpu_cores", "\"default\"", "\"p95\""))
                    .isCloseTo(2.2, withinPercentage(2));
            assertThat(reasonForEtl("executor-3", "executor")).contains("700m", "900Mi");
            assertThat(reasonForEtl("driver", "driver")).contains("500Mi");
        });

        JsonNode rewritten = Wait.patiently("the object to be written again")
                .until(
                        () -> StoredFiles.read(bed, idleWorkload).get("status"),
                        status -> status.get("pods").asInt() == 0);
        ObjectNode learned =
                idleWorkload.get("status").<ObjectNode>deepCopy().remove(List.of("pods", "lastPodAt", "updatedAt"));
        int evidence = learned.withObject("/history").remove("evidence").asInt();
        assertThat(rewritten.at("/history/evidence").asInt()).isGreaterThanOrEqualTo(evidence);
        assertThat(JsonFacts.values(rewritten)).containsAll(JsonFacts.values(learned));
    }

    @Test
    void theOperatorKeepsItsMetrics() {
        awaitKept("operator-metrics.txt", () -> metrics(operator.metrics().text()));
    }

    @Test
    void theAgentKeepsItsMetrics() {
        awaitKept("agent-metrics.txt", () -> metrics(agent.metrics().text()));
    }

    @Test
    void routesKeepTheirStatusTypeAndJsonKeys() {
        awaitKept("routes.txt", () -> {
            var facts = new TreeSet<String>();
            for (String route : List.of("/healthz", "/readyz", "/metrics")) {
                facts.add("operator " + route + " answers "
                        + Loopback.get(operator.port(), route).statusCode());
                facts.add("agent " + route + " answers "
                        + Loopback.get(agent.port(), route).statusCode());
            }
            JsonFacts.keys(JSON.readTree(agent.stats())).forEach(key -> facts.add("agent /stats " + key));
            for (String route : DASHBOARD_ROUTES) {
                var answer = Loopback.get(operator.dashboardPort(), route);
                String type =
                        answer.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
                facts.add("dashboard %s answers %d %s".formatted(route, answer.statusCode(), type));
                if (type.equals("application/json")) {
                    JsonNode body = JSON.readTree(answer.body());
                    JsonFacts.keys(body).forEach(key -> facts.add("dashboard " + route + " " + key));
                    body.fieldNames().forEachRemaining(key -> facts.add("dashboard " + route + " has " + key));
                }
            }
            return facts;
        });
    }

    /** Facts add up over time, since a figure may be absent from one answer. */
    private void awaitKept(String file, Callable<Set<String>> observe) {
        Instant earliestEnd = Instant.now().plus(ReleasedFacts.isRecording() ? RECORDING_TIME : Duration.ZERO);
        var seen = new TreeSet<String>();
        Wait.patiently(file).untilAsserted(() -> {
            host.advance();
            seen.addAll(observe.call());
            assertThat(Instant.now()).isAfterOrEqualTo(earliestEnd);
            ReleasedFacts.assertKept(file, seen);
        });
    }

    private static Set<String> metrics(String scrape) {
        var facts = new TreeSet<String>();
        for (String line : scrape.lines().toList()) {
            var series = SERIES.matcher(line);
            if (line.startsWith("# TYPE loadline_")) {
                facts.add(line.substring("# TYPE ".length()).replace(" ", " is a "));
            } else if (series.matches()) {
                facts.add(series.group(1));
                LABEL.matcher(String.valueOf(series.group(2)))
                        .results()
                        .forEach(label -> facts.add("%s{%s}"
                                .formatted(
                                        series.group(1),
                                        FIXED_LABELS.contains(label.group(1)) ? label.group() : label.group(1))));
            }
        }
        return facts;
    }

    /** The pods as 0.2.0 left them: one was evicted from hot, one stays there, and the replacement has no node yet. */
    private void stopInMidMove() {
        bed.add(FakeNode.named("hot").withCores(10).withLabel("pool", "shop"));
        bed.apply("""
                apiVersion: apps/v1
                kind: ReplicaSet
                metadata: {name: %s, namespace: shop}
                spec:
                  selector: {matchLabels: {app: web}}
                  template:
                    metadata: {labels: {app: web, pod-template-hash: 7bf47d69b4}}
                    spec:
                      nodeSelector: {pool: shop}
                      containers: [{name: main, image: none, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
                """.formatted(REPLICA_SET));
        bed.kubectl()
                .run(
                        "wait",
                        "replicaset",
                        REPLICA_SET,
                        "-n=shop",
                        "--for=jsonpath={.status.readyReplicas}=1",
                        "--timeout=4m");
        patchReplicaSet("{replicas: 2, template: {spec: {schedulingGates: [{name: example.com/held}]}}}");
        bed.stats().report(bed.add(FakeNode.named("cool").withCores(10).withLabel("pool", "shop")), 10, 10);
    }

    private void patchReplicaSet(String spec) {
        bed.kubectl().run("patch", "replicaset", REPLICA_SET, "-n=shop", "--type=merge", "--patch=spec: " + spec);
    }

    private JsonNode example(String name) {
        return readBack.keySet().stream()
                .filter(object -> object.at("/metadata/name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private String reasonForEtl(String name, String container) {
        String pod = """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, namespace: shop, annotations: {loadline.dev/workload: etl}}
                spec: {containers: [{name: %s, image: none, resources: {requests: {cpu: 100m}}}]}
                """.formatted(name, container);
        return bed.kubectl()
                .pipe(
                        pod,
                        "create",
                        "-f-",
                        "--dry-run=server",
                        "-o=jsonpath={.metadata.annotations.loadline\\.dev/reason}");
    }
}
