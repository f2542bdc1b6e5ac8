package dev.loadline.testbed.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.Quantities;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.net.ApiProxy;
import dev.loadline.testbed.net.TcpBalancer;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The packaged plugin through kubectl: first on a cluster with no Loadline, then with each fault of an install. */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PluginIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String[] VALUES = {Shop.PATIENT_WEBHOOK, "rebalance.allowEviction=true", "hints.warmUp=1s"};
    private static final String REQUESTS =
            "containers: [{name: main, image: none, resources: {requests: {cpu: 250m, memory: 1Gi}}}]";
    private static final Map<String, Double> CORES_BY_APP = Map.of("web", 1.2, "api", 0.95);

    /** With web's three pods and api's four, the first is at 97.5%. */
    private static final Map<String, Integer> HOST_PERCENT = new TreeMap<>(Map.of("a", 5, "b", 10, "c", 50));

    private Testbed bed;
    private Tool kubectl;
    private Shop shop;
    private String viewer;
    private Simulation simulation;
    private ApiProxy proxy;
    private OperatorProcess operator;

    @BeforeAll
    void addAViewer(Testbed testbed) {
        bed = testbed;
        kubectl = Plugin.kubectl(bed);
        shop = new Shop(bed, "shop", true);
        bed.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: loads}
                rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}, {apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [list]}]
                """);
        kubectl.run("create", "serviceaccount", "viewer");
        for (String role : List.of("view", "loads")) {
            kubectl.run(
                    "create",
                    "clusterrolebinding",
                    "viewer-" + role,
                    "--clusterrole=" + role,
                    "--serviceaccount=default:viewer");
        }
        String token = kubectl.run("create", "token", "viewer").strip();
        viewer = "--kubeconfig="
                + bed.controlPlane()
                        .admin()
                        .withToken(token)
                        .writeKubeconfig(bed.dir().resolve("viewer"));
        Wait.patiently("the role view to be filled")
                .until(() -> kubectl.attempt("get", "pods", viewer).exitCode() == 0);
    }

    @Test
    @Order(1)
    void kubectlFindsThePluginAndItsCompletion() {
        assertThat(loadline("version").out()).isEqualTo("kubectl-loadline " + Checkout.version() + "\n");
        assertThat(kubectl.run("__complete", "loadline", "top", "n").lines()).containsExactly("nodes", ":4");
    }

    @Test
    @Order(2)
    void whatCannotBeAnsweredGetsOneLine() {
        assertOneError(loadline("top", "nodes", "--sort"), 2, "Unknown option: '--sort'");
        assertOneError(loadline("report"), 1, "the cluster has no nodes");
        assertOneError(loadline("report", "--as=nobody"), 1, "you may not list nodes");
        assertOneError(loadline("why", "gone"), 1, "there is no pod gone in the namespace default");
        assertOneError(loadline("top", "pods", "-l", "a in"), 1, "unable to parse");
        assertFails("CRDs FAILED all are missing: Loadline is not installed", "Install the Helm chart");
    }

    @Test
    @Order(3)
    void aViewerGetsAReportFromTheMetricsApiAlone() {
        bed.add(FakeNode.named("a"));
        var pods = new ArrayList<>(shop.deploy("web", 3, REQUESTS));
        pods.addAll(shop.deploy("api", 4, REQUESTS));
        bed.add(FakeNode.named("b"));
        bed.add(FakeNode.named("c"));
        pods.forEach(this::backdate);
        serveMetrics(pods);
        kubectl.run("rollout", "status", "deployment/web", "deployment/api", "--namespace=shop");

        Tool.Result report = loadline("report", viewer);
        Disk.write(bed.dir().resolve("report.txt"), report.out());

        assertThat(lines(report))
                .contains("One reading of metrics.k8s.io: 3 nodes and 7 pods.", "Every pod could be judged.")
                .anyMatch(line -> line.startsWith("shop Deployment/web 3 CPU 250m 1200m +"))
                .anyMatch(line -> line.matches("shop/web-\\S+ a CPU 98% -> 83% b CPU 10% -> 25% yes"))
                .anyMatch(line -> line.matches("shop/api-\\S+ a CPU 83% -> 71% b CPU 25% -> 37% yes"));
        assertThat(report.err().lines())
                .containsExactly("Note: Loadline is not installed, so the figures are from metrics.k8s.io");
        assertThat(lines(loadline("top", "nodes", viewer, "-l", "kubernetes.io/hostname=a")))
                .element(1)
                .asString()
                .startsWith("a high 98% 7800m 1750m 76 ");
        Disk.write(
                bed.dir().resolve("report.html"),
                loadline("report", "-o", "html", viewer).out());
        assertThat(bed.dir().resolve("report.html")).content().contains("<b>98% → 71%</b>");
    }

    @Test
    @Order(5)
    void anInstallWithNoOperatorHasNoLeaderAndThenPasses() {
        bed.install("readOnly=true");
        assertFails(
                "Leader FAILED no live leader: no replica holds the lease",
                "Webhook note there is none, since the install has readOnly=true");

        bed.install(VALUES);
        simulation = bed.simulate(10);
        simulation.setPodUse((pod, age) -> new ResourceUsage(coresOf(pod), 100L << 20));
        HOST_PERCENT.forEach((node, percent) -> simulation.start(FakeNode.named(node), percent, 20));

        assertFails("Webhook FAILED its caBundle is empty");

        proxy = bed.own(bed.controlPlane().newProxy());
        operator = bed.startOperator(bed.release().operator().through(proxy.url()));
        shop.awaitReason("Prefers b");

        assertThat(awaitPass())
                .containsExactly(
                        "CHECK RESULT DETAIL",
                        "CRDs ok all 5 are there and up to date",
                        "Leader ok " + operator.podName() + " holds the lease",
                        "Views ok the leader follows the cluster",
                        "Agents ok 3 of 3 nodes send stats",
                        "Webhook ok it answered for a dry-run pod in the namespace default",
                        "Hints ok opted in: shop",
                        "Policies ok there are none, so the defaults apply",
                        "Monitors ok there are none");
        assertThat(bed.client().pods().inNamespace("default").list().getItems()).isEmpty();
    }

    @Test
    @Order(6)
    void whatAViewerMayNotTryIsNotChecked() {
        Tool.Result check = loadline("check", viewer);

        assertThat(lines(check))
                .anyMatch(line ->
                        line.startsWith("Webhook not checked you may not create a pod in the namespace default"))
                .contains(
                        "Agents not checked you may not list noderesourcestats.loadline.dev",
                        "Hints ok opted in: shop");
        assertThat(check.exitCode()).isZero();
    }

    @Test
    @Order(7)
    void topAndWhyShowWhatTheAgentsAndTheWebhookKnow() {
        Pod pod = shop.createPod("solo", "", "nodeSelector: {kubernetes.io/hostname: c}");
        shop.bound("solo", 1);

        assertThat(lines(loadline("why", "solo", "-A")))
                .contains(
                        Shop.reason(pod),
                        "a outside its node selector or affinity",
                        "It cannot be moved: no controller is known to recreate it.");
        assertThat(lines(loadline("top", "pods", "--node", "a", "-l", "app=web")))
                .filteredOn(line -> line.matches("shop web-\\S+ 1200m 250m 100Mi 1024Mi \\S+ a high"))
                .hasSize(3);
        Wait.patiently("the workloads")
                .untilAsserted(() -> assertThat(lines(loadline("top", "workloads", "-n", "shop", "--sort-by=cpu")))
                        .element(1)
                        .asString()
                        .matches("Deployment/web 3 1200m [0-9]+m 250m .*"));
    }

    @Test
    @Order(8)
    void evictMakesTheMovesThatTheReportPredicts() throws IOException {
        JsonNode report = JSON.readTree(loadline("report", "-o", "json").out());
        List<String> predicted = report.path("moves")
                .valueStream()
                .map(move ->
                        move.path("pod").asText() + " to " + move.at("/to/node").asText())
                .toList();
        assertThat(report.path("source").asText()).isEqualTo("agents");
        assertThat(predicted).hasSize(2);
        Map<String, String> before = nodesOfPods();

        policy("moves", "rebalance: {action: Evict, after: 1s}");
        Wait.patiently("a to cool")
                .until(() -> statusOf("a").cpu.percent < 75 && nodesOfPods().size() == before.size());

        Map<String, String> after = nodesOfPods();
        List<String> made = before.keySet().stream()
                .filter(pod -> !after.containsKey(pod))
                .flatMap(gone -> after.keySet().stream()
                        .filter(pod ->
                                !before.containsKey(pod) && pod.startsWith(gone.substring(0, gone.lastIndexOf('-'))))
                        .map(replacement -> gone + " to " + after.get(replacement)))
                .toList();
        assertThat(made).containsExactlyInAnyOrderElementsOf(predicted);
        assertThat(HOST_PERCENT.keySet().stream()
                        .mapToDouble(node -> statusOf(node).cpu.percent)
                        .max()
                        .orElseThrow())
                .isCloseTo(report.path("busiestAfterMovesPercent").asDouble(), within(5.0));
    }

    @Test
    @Order(9)
    void namesNodesWithNoAgentOrASilentOneAnInvalidPolicyAndAFailingMonitor() {
        List<FakeNode> nodes = List.of(
                FakeNode.named("full").withMaxPods(0),
                FakeNode.named("mute"),
                FakeNode.named("silent"),
                FakeNode.named("erring"),
                FakeNode.named("fargate").withLabel("eks.amazonaws.com/compute-type", "fargate"));
        nodes.forEach(bed::add);
        Map<String, Object> old = RawStats.status(nodes.get(2), 10, 10);
        old.put("sampledAt", Instant.now().minusSeconds(630).toString());
        bed.stats().writeOnce("silent", old);
        // The API server's record of the write would show that only the agent's clock is wrong.
        MergePatch.send(
                bed.client(),
                "/apis/loadline.dev/v1alpha1/noderesourcestats/silent",
                Map.of("metadata", Map.of("managedFields", List.of(Map.of()))));
        Map<String, Object> erring = RawStats.status(nodes.get(3), 10, 10);
        erring.put("monitors", List.of(Map.of("name", "queue", "error", "no such file")));
        bed.stats().report("erring", erring);
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: NodeMonitor
                metadata: {name: queue}
                spec: {nodeSelector: {matchLabels: {kubernetes.io/hostname: erring}}, source: {file: /proc/sys/fs/file-nr}}
                """);
        policy("wrong", "priority: -1, guards: {swap: {action: Evict}}");

        assertThat(
                        assertFails(
                                "Agents FAILED no agent on full: its pod is Pending, because the node is full",
                                "--reuse-values --set agent.preempt=true",
                                "Agents FAILED no agent has reported from mute",
                                "Agents FAILED the agent is silent on silent (",
                                "Policies FAILED LoadPolicy wrong: guards: Evict needs the Helm value guards.allowEviction=true",
                                "Monitors FAILED NodeMonitor queue fails on every node that runs it, as on erring: no such file"))
                .doesNotContain("fargate");

        bed.stats().silence("erring");
        kubectl.run(
                "delete",
                "loadpolicy/wrong",
                "nodemonitor/queue",
                "node/full",
                "node/mute",
                "node/silent",
                "node/erring");
        assertThat(awaitPass())
                .anyMatch(line -> line.startsWith("Agents ok 3 of 3 nodes send stats; 1 more can have no agent"));
    }

    @Test
    @Order(10)
    void namesAWebhookThatCannotBeReachedAndAViewThatHasStopped() {
        bed.replicas().webhook().set(TcpBalancer.Mode.REFUSE);
        assertFails("Webhook FAILED a dry-run pod got no hint: the API server cannot reach the webhook\n", "firewall");
        bed.replicas().webhook().set(TcpBalancer.Mode.FORWARD);

        proxy.throttle(head -> head.path().equals("/api/v1/pods"));
        proxy.dropConnections();

        assertFails("Views FAILED the leader has stopped following pods", "kubectl logs -n loadline-system");
    }

    @Test
    @Order(11)
    void namesAWrongCaBundleWhichOnlyTheOperatorWouldMend() {
        proxy.throttle(head -> head.path().contains("/mutatingwebhookconfigurations"));
        String other = Base64.getEncoder()
                .encodeToString(bed.controlPlane().admin().authority().getBytes(UTF_8));
        var configuration = bed.client()
                .admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withName("loadline-webhook");

        Wait.patiently("the fault").untilAsserted(() -> {
            configuration.accept(stored -> stored.getWebhooks()
                    .forEach(webhook -> webhook.getClientConfig().setCaBundle(other)));
            assertThat(loadline("check").out()).contains("its caBundle is wrong: it does not trust the certificate");
        });
    }

    @Test
    @Order(12)
    void namesALeaderThatDiedAndCrdsThatAreMissingOrOlder() {
        operator.close();
        kubectl.run("delete", "crd", "nodemonitors.loadline.dev");
        kubectl.run(
                "patch",
                "crd",
                "loadpolicies.loadline.dev",
                "--type=json",
                "--patch=[{\"op\": \"remove\", \"path\": \"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/hints\"}]");

        assertFails(
                "CRDs FAILED loadpolicies.loadline.dev is older than this plugin: it lacks spec.hints\n",
                "CRDs FAILED nodemonitors.loadline.dev is missing",
                "helm upgrade loadline CHART -n loadline-system",
                "Leader FAILED no live leader: " + operator.podName() + " last renewed its lease");
    }

    private Tool.Result loadline(String... args) {
        return Plugin.run(kubectl, args);
    }

    /** With one space between the columns. */
    static List<String> lines(Tool.Result result) {
        assertThat(result.out()).as(result.err()).isNotEmpty().doesNotContain("\033");
        return result.out()
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "))
                .toList();
    }

    static void assertOneError(Tool.Result result, int exitCode, String words) {
        assertThat(result.err().lines())
                .singleElement()
                .asString()
                .startsWith("error: ")
                .contains(words);
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    /** Waits until check fails with all these words, and returns what it printed. */
    private String assertFails(String... words) {
        var printed = new AtomicReference<String>();
        Wait.patiently(words[0]).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            Tool.Result check = loadline("check");
            printed.set(String.join("\n", lines(check)));
            assertThat(printed.get()).contains(words);
            assertThat(check.exitCode()).isEqualTo(1);
        });
        return printed.get();
    }

    private List<String> awaitPass() {
        return lines(Wait.patiently("check to pass").until(() -> loadline("check"), check -> check.exitCode() == 0));
    }

    private void policy(String name, String fields) {
        bed.apply("---\n{apiVersion: loadline.dev/v1alpha1, kind: LoadPolicy, metadata: {name: %s}, spec: {%s}}"
                .formatted(name, fields));
    }

    private NodeResourceStatsStatus statusOf(String node) {
        return bed.client()
                .resources(NodeResourceStats.class)
                .withName(node)
                .require()
                .getStatus();
    }

    private Map<String, String> nodesOfPods() {
        return bed.client().pods().inNamespace("shop").withoutField("spec.nodeName", "").list().getItems().stream()
                .filter(pod -> !pod.isMarkedForDeletion())
                .collect(Collectors.toMap(
                        pod -> pod.getMetadata().getName(), pod -> pod.getSpec().getNodeName()));
    }

    private static double coresOf(Pod pod) {
        return CORES_BY_APP.getOrDefault(pod.getMetadata().getLabels().getOrDefault("app", ""), 0.0);
    }

    /** Past its warm-up, in which no pod is moved. */
    private void backdate(Pod pod) {
        String name = pod.getMetadata().getName();
        Wait.patiently(name + " to run")
                .until(() -> "Running".equals(shop.pod(name).getStatus().getPhase()));
        bed.kubelet().backdate(shop.pod(name));
    }

    private void serveMetrics(List<Pod> pods) {
        var objects = new StringBuilder();
        String object = "---\n{apiVersion: metrics.k8s.io/v1, kind: %s, metadata: {%s}, %s}\n";
        double podCores = pods.stream().mapToDouble(PluginIT::coresOf).sum();
        HOST_PERCENT.forEach((node, percent) -> objects.append(object.formatted(
                "NodeMetrics",
                "name: " + node,
                "usage: {cpu: %s, memory: 6Gi}"
                        .formatted(Quantities.cores(0.08 * percent + (node.equals("a") ? podCores : 0))))));
        pods.forEach(pod -> objects.append(object.formatted(
                "PodMetrics",
                "namespace: shop, name: " + pod.getMetadata().getName(),
                "containers: [{name: main, usage: {cpu: %s, memory: 100Mi}}]"
                        .formatted(Quantities.cores(coresOf(pod))))));
        MetricsCrds.serve(bed, "v1", objects.toString());
    }
}
