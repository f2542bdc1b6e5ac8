package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Quantities;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The agents are the real code at ten times the speed. The JVM burns 2 cores for 40 s, and every pod then uses 700m. */
@EndToEnd
@StartsEarly
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkloadStatsIT {
    private static final String[] VALUES = {
        Shop.PATIENT_WEBHOOK, "hints.warmUp=12s", "metrics.exposeNames=true,workloadStats.maxInMetrics=1"
    };
    private static final String SPEC = "containers: [{name: main, image: none, resources: {requests: {cpu: 100m}}}]";
    private static final String JVM_ESTIMATE =
            "expected to use 2000m (as its workload does while it starts) and 300Mi (as its workload does)";

    private Testbed bed;
    private Tool kubectl;
    private Shop shop;
    private Simulation simulation;
    private volatile String hotPod = "";

    @BeforeAll
    void twoReplicasAndTwoWorkloads(Testbed bed) {
        this.bed = bed;
        bed.install(VALUES);
        kubectl = bed.kubectl();
        simulation = bed.simulate(10);
        simulation.setPodUse((pod, age) -> {
            boolean burns = pod.getMetadata().getName().startsWith("jvm-") && age.compareTo(Duration.ofSeconds(40)) < 0;
            if (pod.getMetadata().getName().startsWith("many-")) {
                return new ResourceUsage(pod.getMetadata().getName().equals(hotPod) ? 3 : 0.1, 300L << 20);
            }
            return "shop".equals(pod.getMetadata().getNamespace())
                    ? new ResourceUsage(burns ? 2 : 0.7, 300L << 20)
                    : ResourceUsage.NONE;
        });
        List.of("a", "b")
                .forEach(name -> simulation.start(bed.add(FakeNode.named(name).withCores(32)), 10, 10));
        var launched = List.of(
                bed.launchOperator(bed.release().operator()),
                bed.launchOperator(bed.release().operator()));
        launched.forEach(bed.replicas()::admit);
        shop = new Shop(bed, "shop", true);
        shop.awaitReason("best of 2 nodes");
        shop.deploy("jvm", 1, SPEC);
        shop.deploy("web", 3, SPEC);
    }

    @Test
    @Order(1)
    void kubectlAndTheMetricsShowUseBesideRequests() {
        Wait.patiently("the table")
                .untilAsserted(() -> assertThat(kubectl.run("get", "wrs", "-A"))
                        .containsPattern(
                                "NAMESPACE +NAME +PODS +CPU-REQUEST +CPU-MEAN +CPU-P95 +MEM-REQUEST +MEM-P95 +AGE\n")
                        .containsPattern("shop +deployment-web +3 +100m +700m +700m +300Mi "));
        Wait.patiently("the metrics of the heaviest workload alone")
                .untilAsserted(() -> assertThat(
                                bed.replicas().alive().get(0).metrics().text().lines())
                        .filteredOn(line -> line.startsWith("loadline_workload_cpu_cores"))
                        .hasSize(4)
                        .allMatch(line -> line.contains("Deployment/web")));
    }

    @Test
    @Order(2)
    void whoeverMayViewANamespaceMayViewItsObjectsAndNoMore() {
        kubectl.run("create", "rolebinding", "viewer", "-n=shop", "--clusterrole=view", "--user=viewer");

        Wait.patiently("the view role")
                .until(() ->
                        kubectl.attempt("get", "wrs", "-n=shop", "--as=viewer").exitCode() == 0);
        assertThat(kubectl.attempt("get", "wrs", "-n=default", "--as=viewer").err())
                .contains("forbidden");
        assertThat(kubectl.attempt("delete", "wrs", "deployment-web", "-n=shop", "--as=viewer")
                        .err())
                .contains("forbidden");
    }

    @Test
    @Order(3)
    void theOperatorWritesNothingButTheStatus() {
        String operator = "--kubeconfig="
                + bed.release().operatorAccess().writeKubeconfig(bed.dir().resolve("operator.kubeconfig"));
        String held =
                "---\n{apiVersion: loadline.dev/v1alpha1, kind: WorkloadResourceStats, metadata: {name: held, namespace: shop, finalizers: [example.com/hold]}}";

        assertThat(kubectl.attemptPipe(held, operator, "create", "-f-", "--validate=false", "--dry-run=server")
                        .err())
                .contains("only the status");
        assertThat(kubectl.attempt(operator, "label", "wrs", "deployment-web", "-n=shop", "a=b", "--dry-run=server")
                        .err())
                .contains("only the status");
    }

    @Test
    @Order(4)
    void afterBothReplicasAreKilledTheNextPodGetsTheEstimateThatItWouldHaveHad() {
        awaitField("jvm", "{.status.cpu.startup} {.status.cpu.mean}", "2000m 700m");
        // With no pod left, only the stored object can tell a new replica.
        kubectl.run("scale", "deployment/jvm", "-n=shop", "--replicas=0");
        awaitField("jvm", "{.status.pods}", "0");
        String version = field("jvm", "{.metadata.resourceVersion}");
        bed.replicas().useRoundRobin();
        assertThat(List.of(reasonFor("jvm"), reasonFor("jvm"))).allMatch(reason -> reason.contains(JVM_ESTIMATE));

        bed.replicas().alive().forEach(replica -> replica.process().close());
        kubectl.run(
                "patch",
                "wrs",
                "deployment-web",
                "-n=shop",
                "--type=merge",
                "-p={\"status\":{\"cpu\":{\"mean\":\"-9e99\"}}}");
        bed.startOperator();

        awaitField("web", "{.status.cpu.mean}", "700m");
        assertThat(field("jvm", "{.metadata.resourceVersion}"))
                .as("no write for the restart")
                .isEqualTo(version);
        shop.awaitReason("best of 2 nodes");
        assertThat(reasonFor("jvm", SPEC.replace("100m", "1")))
                .as("a namesake with ten times the requests")
                .contains("use 1000m and 200Mi (a guess)");
        kubectl.run("scale", "deployment/jvm", "-n=shop", "--replicas=1");
        assertThat(Shop.reason(shop.bound("jvm", 1).get(0))).contains(JVM_ESTIMATE);
    }

    @Test
    @Order(5)
    void withNoCrdLearningGoesOnInMemoryAndIsStoredOnceItIsBack() {
        kubectl.run("delete", "crd", "workloadresourcestats.loadline.dev");
        shop.deploy("late", 1, SPEC);
        Wait.patiently("the estimate")
                .untilAsserted(
                        () -> assertThat(reasonFor("late")).contains("use 700m and 300Mi (as its workload does)"));

        bed.install(VALUES);

        awaitField("late", "{.status.cpu.mean}", "700m");
        awaitField("web", "{.status.pods}", "3");
    }

    @Test
    @Order(6)
    void theOffSwitchTakesAwayTheOperatorsRights() {
        var role = "(?s)resources: \\[workloadresourcestats]\\s+verbs: \\[[a-z, ]*create";

        assertThat(Manifests.render().yaml()).containsPattern(role);
        assertThat(Manifests.render("workloadStats=null").yaml()).containsPattern(role);
        assertThat(Manifests.render("workloadStats.enabled=false").yaml())
                .doesNotContainPattern(role)
                .containsPattern("LOADLINE_WORKLOAD_STATS_ENABLED\\s+value: \"false\"");
    }

    @Test
    @Order(7)
    void aCorrectedRequestIsDoubtedUntilANewPodIsMeasured() {
        String corrected = SPEC.replace("100m", "1");
        assertThat(reasonFor("late", corrected)).contains("(a guess)");

        kubectl.run("set", "resources", "deployment/late", "-n=shop", "--requests=cpu=1");

        Wait.patiently("the learned figure")
                .untilAsserted(() ->
                        assertThat(reasonFor("late", corrected)).contains("use 700m and 300Mi (as its workload does)"));
    }

    @Test
    @Order(8)
    void oneHotReplicaOfThirtySendsNoPodToABusyNode() {
        hotPod = shop.deploy("many", 30, SPEC).get(0).getMetadata().getName();
        simulation.start(bed.add(FakeNode.named("busy").withCores(32)), 85, 10);
        shop.awaitReason("best of 3 nodes");
        awaitField("many", "{.status.cpu.max}", "3000m");

        assertThat(Quantities.parse(field("many", "{.status.history.jointMax}")).orElseThrow())
                .isLessThan(0.5);
        assertThat(Shop.hinted(trialOf("many", SPEC))).isNotEmpty().first().isNotEqualTo("busy");
    }

    /** What a pod of that Deployment's next revision would be told. */
    private String reasonFor(String deployment) {
        return reasonFor(deployment, SPEC);
    }

    private String reasonFor(String deployment, String spec) {
        return Shop.reason(trialOf(deployment, spec));
    }

    private Pod trialOf(String deployment, String spec) {
        Pod pod = shop.draft("trial", "", spec);
        pod.getMetadata().setLabels(Map.of("pod-template-hash", "next"));
        pod.getMetadata()
                .setOwnerReferences(List.of(new OwnerReferenceBuilder()
                        .withApiVersion("apps/v1")
                        .withKind("ReplicaSet")
                        .withName(deployment + "-next")
                        .withUid("none")
                        .withController(true)
                        .build()));
        return bed.client().resource(pod).dryRun().create();
    }

    private String field(String deployment, String jsonPath) {
        return kubectl.attempt("get", "wrs", "deployment-" + deployment, "-n=shop", "-o=jsonpath=" + jsonPath)
                .out();
    }

    private void awaitField(String deployment, String jsonPath, String value) {
        Wait.patiently(jsonPath + " of " + deployment)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(field(deployment, jsonPath)).isEqualTo(value));
    }
}
