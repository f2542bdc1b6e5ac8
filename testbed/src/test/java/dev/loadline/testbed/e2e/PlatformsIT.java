package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The rows of docs/platforms.md that a control plane can show, and the way to a read-only install. In order. */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlatformsIT {
    private static final String NAMESPACE = "--namespace=" + Release.NAMESPACE;
    private static final String ON_TWO_NODES = "operator.nodeSelector.pool=system";
    private static final FakeNode A = FakeNode.named("a").withLabel("pool", "system");
    private static final FakeNode B = FakeNode.named("b").withLabel("pool", "system");

    private Testbed bed;
    private OperatorProcess operator;

    @BeforeAll
    void addNodes(Testbed testbed) {
        bed = testbed;
        bed.add(A);
        bed.add(B);
        bed.add(FakeNode.named("full").withCores(1));
        bed.add(FakeNode.named("fargate").withLabel("eks.amazonaws.com/compute-type", "fargate"));
        bed.add(FakeNode.named("virtual").withLabel("type", "virtual-kubelet"));
        bed.add(FakeNode.named("windows").withLabel("kubernetes.io/os", "windows"));
        bed.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: filler}
                spec: {nodeName: full, containers: [{name: app, image: none, resources: {requests: {cpu: 1}}}]}
                """);
    }

    @Test
    @Order(1)
    void asASubchartItOnlyObservesUntilTheSecondRunHasMadeItsPolicies(@TempDir Path parent) {
        Disk.write(parent.resolve("Chart.yaml"), "{apiVersion: v2, name: platform, version: 1.0.0}");
        var example = DocExamples.blockAfter("docs/platforms.md", "Policies in the values");
        Disk.write(parent.resolve("values.yaml"), "loadline:\n" + example.indent(2));
        bed.helm().run("package", Checkout.chart().toString(), "--destination=" + parent.resolve("charts"));
        String[] install = {
            "upgrade",
            "--install",
            Release.NAME,
            parent.toString(),
            NAMESPACE,
            "--create-namespace",
            "--render-subchart-notes",
            "--set=loadline.webhook.url=https://127.0.0.1:1"
        };

        assertThat(bed.helm().run(install)).contains("NOT FINISHED");
        assertThat(bed.release().operator().env()).containsEntry("LOADLINE_MODE", "observe");
        Wait.patiently("the CRDs to be served")
                .until(() -> bed.kubectl()
                                .run("api-resources", "--api-group=loadline.dev", "--output=name")
                                .lines()
                                .filter(name -> name.matches("(loadpolicies|nodemonitors)\\..*"))
                                .count()
                        == 2);

        assertThat(bed.helm().run(install)).doesNotContain("NOT FINISHED");
        assertThat(bed.release().operator().env()).containsEntry("LOADLINE_MODE", "active");
        assertThat(bed.kubectl().run("get", "loadpolicy/default", "--output=jsonpath={.spec.taint.after}"))
                .isEqualTo("2m");
        assertThat(bed.kubectl().run("get", "nodemonitors", "--output=name")).contains("load-per-core");

        bed.install();
        assertThat(bed.kubectl().run("get", "loadpolicies,nodemonitors", "--output=name"))
                .isEmpty();
    }

    @Test
    @Order(2)
    void aFullNodeGetsItsAgentOnlyByPreemptionAndVirtualNodesNever() {
        Wait.patiently("an agent that cannot be scheduled")
                .until(() -> pods("agent").stream()
                        .flatMap(pod -> pod.getStatus().getConditions().stream())
                        .anyMatch(condition -> "Unschedulable".equals(condition.getReason())));
        assertThat(bed.client().pods().withName("filler").get()).isNotNull();

        bed.install("agent.preempt=true");

        awaitRollout("daemonset/loadline-agent");
        assertThat(pods("agent"))
                .extracting(pod -> pod.getSpec().getNodeName())
                .containsExactlyInAnyOrder("a", "b", "full");
        assertThat(bed.client().pods().withName("filler").get()).isNull();
    }

    @Test
    @Order(3)
    void onTheNodesNetworkTheOperatorRollsOutWithNoSpareNode() {
        bed.install("operator.hostNetwork=true", ON_TWO_NODES);
        awaitRollout("deployment/loadline-operator");

        bed.install("operator.hostNetwork=true", ON_TWO_NODES, "image.tag=next");

        awaitRollout("deployment/loadline-operator");
        assertThat(pods("operator"))
                .allMatch(pod -> pod.getSpec().getContainers().get(0).getImage().endsWith(":next"))
                .extracting(pod -> pod.getSpec().getNodeName())
                .containsExactlyInAnyOrder("a", "b");
    }

    /** As an install of the last release is on AKS: the enforcer has edited a selector, and owns it. */
    @Test
    @Order(4)
    void oneForcedUpgradeTakesTheSelectorsBackFromAksEnforcer() {
        var configuration = "mutatingwebhookconfiguration/loadline-webhook";
        bed.kubectl().run("patch", configuration, "--field-manager=admissionsenforcer", "--type=json", """
                --patch=[{"op": "move", "from": "/webhooks/0/namespaceSelector/matchExpressions/1", \
                "path": "/webhooks/0/namespaceSelector/matchExpressions/-"}]""");

        if (bed.helm().run("version", "--short").startsWith("v4")) {
            assertThatThrownBy(bed::install).hasMessageContaining("admissionsenforcer");
            bed.install("--force-conflicts");
        }
        bed.install("hints.scope=all");

        assertThat(bed.kubectl().run("get", configuration, "--output=yaml"))
                .contains("admissions.enforcer/disabled: \"true\"");
    }

    @Test
    @Order(5)
    void bothProgramsStartBehindAProxyAndLogJson(@TempDir Path dir) {
        // Nothing listens at the proxy's port, so a program that used it would never be ready.
        var values = Disk.write(dir.resolve("values.yaml"), """
                logFormat: json
                hints: {scope: all}
                agent:
                  metricsDetail: node
                  extraEnv: [&proxy {name: HTTPS_PROXY, value: "http://127.0.0.1:1"}, {name: NO_PROXY, value: "*"}]
                operator:
                  extraEnv: [*proxy, {name: NO_PROXY, value: "*.corp, my_host, 127.0.0.0/8"}]
                """);
        bed.install("--values=" + values);
        bed.stats().report(A, 10, 10);

        operator = bed.startOperator();
        try (var agent = bed.startAgent("b")) {
            Wait.patiently("the agent's report to be judged")
                    .until(() -> bed.node("b").getMetadata().getLabels().containsKey(Keys.LOAD));

            assertThat(agent.metrics().text()).contains("loadline_host_").doesNotContain("loadline_pod_");
            for (var log : List.of(agent.process().log(), operator.process().log())) {
                assertThat(log.substring(0, log.lastIndexOf('\n')).lines())
                        .filteredOn(line -> !line.startsWith("Picked up JAVA_TOOL_OPTIONS"))
                        .isNotEmpty()
                        .allSatisfy(line -> assertThat(
                                        new ObjectMapper().readTree(line).fieldNames())
                                .toIterable()
                                .contains("timestamp", "level", "loggerName", "message"));
            }
        }
    }

    @Test
    @Order(6)
    void onlyANodeThatShouldHaveAnAgentCountsAsUnmeasured() {
        Wait.patiently("the node named full alone")
                .until(() -> operator.metrics().sum("loadline_nodes_unmeasured") == 1);
    }

    @Test
    @Order(7)
    void aksOwnNamespacesSkipTheWebhook() {
        bed.addNamespace("shop", Map.of());
        bed.addNamespace("managed", Map.of("kubernetes.azure.com/managedby", "aks"));
        bed.addNamespace("control", Map.of("control-plane", "true"));

        Wait.patiently("the webhook").until(() -> reviewed("shop"));

        assertThat(reviewed("managed")).isFalse();
        assertThat(reviewed("control")).isFalse();
    }

    @Test
    @Order(8)
    void helmTestPassesWithTheRightsThatItBrings() {
        CompletableFuture<Tool.Result> test = CompletableFuture.supplyAsync(
                () -> bed.helm().attempt("test", Release.NAME, NAMESPACE),
                task -> DaemonThreads.named("helm").newThread(task).start());
        Pod pod = Wait.patiently("the test's pod")
                .until(
                        () -> pods("test"),
                        found -> !found.isEmpty()
                                && "Running".equals(found.get(0).getStatus().getPhase()))
                .get(0);

        var program = bed.launchOperator(bed.release().launchOf(pod.getSpec(), "test"))
                .process();
        assertThat(program.exitCode()).as(program.log()).isZero();
        bed.kubelet().complete(pod);

        assertThat(test.join().exitCode()).as(test.join().err()).isZero();
    }

    @Test
    @Order(9)
    void theWayToReadOnlyIsThroughObserveMode() {
        assertThatThrownBy(() -> bed.install("readOnly=true")).hasMessageContaining("mode=observe first");
        operator.process().terminate();
        bed.install("mode=observe");
        assertThatThrownBy(() -> bed.install("readOnly=true")).hasMessageContaining("would strand loadline.dev/");
        operator = bed.startOperator();
        Wait.patiently("the labels to go")
                .until(() -> bed.client().nodes().list().getItems().stream()
                        .allMatch(node -> LabelsAndTaints.on(node).equals(LabelsAndTaints.NONE)));
        operator.process().terminate();

        assertThat(bed.install("readOnly=true")).contains("read-only");

        operator = bed.startOperator();
        bed.stats().report(A, 99, 10);
        Wait.patiently("a verdict")
                .until(() -> bed.kubectl()
                        .run("get", "nrs", "a", "--output=jsonpath={.status.assessment.load}")
                        .equals("high"));
        assertThat(operator.metrics().sum("loadline_write_failures_total")).isZero();
        assertThat(operator.process().log()).doesNotContainIgnoringCase("forbidden");
        assertThat(bed.kubectl().run("get", "mutatingwebhookconfigurations", "--output=name"))
                .isEmpty();
        for (var resource : List.of("nodes", "pods")) {
            var account = "--as=system:serviceaccount:loadline-system:loadline-operator";
            assertThat(bed.kubectl()
                            .attempt("auth", "can-i", "patch", resource, account)
                            .out())
                    .startsWith("no");
        }
    }

    private boolean reviewed(String namespace) {
        return bed.kubectl()
                .run("run", "web", "--namespace=" + namespace, "--image=none", "--dry-run=server", "--output=yaml")
                .contains(Keys.REASON);
    }

    private void awaitRollout(String workload) {
        bed.kubectl().run("rollout", "status", workload, NAMESPACE, "--timeout=" + Wait.PATIENCE.toSeconds() + "s");
    }

    private List<Pod> pods(String component) {
        return bed
                .client()
                .pods()
                .inNamespace(Release.NAMESPACE)
                .withLabel("app.kubernetes.io/component", component)
                .list()
                .getItems()
                .stream()
                .filter(pod -> !pod.isMarkedForDeletion())
                .toList();
    }
}
