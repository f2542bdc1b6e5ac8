package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.operator.resize.KubernetesResizeApi;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Advice comes after seconds here, with its widest margin. Simulated pods use 200m and 200Mi, so the advice is about 400m and 416Mi. */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@DisabledIfEnvironmentVariable(named = "LOADLINE_KUBERNETES", matches = SizingAtAdmissionIT.NO_RESIZE_IN_PLACE)
class ResizingIT {
    private static final Duration MIN_HISTORY = Duration.ofSeconds(15);
    private static final String WRITTEN = "requests: {cpu: 2, memory: 2Gi}";
    private static final double MIB = 1 << 20;

    private final Map<String, Double> coresByApp = new ConcurrentHashMap<>();
    private Testbed bed;
    private Tool kubectl;
    private Simulation simulation;

    @BeforeAll
    void install(Testbed testbed) {
        bed = testbed;
        kubectl = Plugin.kubectl(bed);
        bed.apply(VpaCrd.YAML);
        bed.install(
                Shop.PATIENT_WEBHOOK,
                "sizing.allowResize=true",
                "sizing.minHistory=" + MIN_HISTORY.toSeconds() + "s",
                "rebalance.allowEviction=true",
                "operator.leaseDuration=6s");
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: lean}
                spec: {nodeSelector: {matchLabels: {pool: lean}}, rebalance: {action: Evict, scaleUp: true}}
                """);
        List<FakeNode> nodes = List.of(
                resizing("main", 256),
                resizing("lean", 32),
                resizing("packed", 5),
                resizing("ignored", 8),
                bed.add(FakeNode.named("old").withLabel("pool", "old")));
        createWorkloads();
        Wait.patiently("the pods")
                .until(() -> bed.client().pods().inAnyNamespace().withLabel("app").list().getItems().stream()
                                .filter(Readiness::isPodReady)
                                .count()
                        >= 23);
        // Agents that start now take the pods for old ones, which are past their start.
        simulation = bed.simulate(20);
        simulation.setPodUse((pod, age) -> new ResourceUsage(
                coresByApp.getOrDefault(pod.getMetadata().getLabels().getOrDefault("app", ""), 0.2), 200L << 20));
        nodes.forEach(node -> simulation.start(node, 2, 2));
        bed.startOperator();
        bed.startOperator();
    }

    private void createWorkloads() {
        deploy("web", "main", 2, WRITTEN, "");
        deploy("guaranteed", "main", 1, "limits: {cpu: 2, memory: 2Gi}", "");
        deploy("best-effort", "main", 1, "", "");
        deploy(
                "downward",
                "main",
                1,
                WRITTEN,
                "env: [{name: CORES, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]");
        deploy(
                "restarts",
                "main",
                1,
                WRITTEN,
                "resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]");
        deploy("vpa", "main", 1, WRITTEN, "");
        deploy("hpa", "main", 2, WRITTEN, "");
        deploy("changed", "main", 1, WRITTEN, "");
        deploy("quota", "main", 1, "requests: {cpu: 100m, memory: 2Gi}", "");
        deploy("range", "main", 1, "requests: {cpu: 2, memory: 2Gi}, limits: {cpu: 4, memory: 4Gi}", "");
        deploy("old", "old", 1, WRITTEN, "");
        deploy("lean", "lean", 2, WRITTEN, "");
        deploy("packed", "packed", 2, WRITTEN, "");
        deploy("ignored", "ignored", 1, WRITTEN, "");
        deploy("many", "main", 2, WRITTEN, "");
        kubectl.run("label", "namespace", "lean", "web", Keys.HINTS + "=enabled");
        kubectl.run("label", "namespace", "many", Keys.SIZING + "-");
        kubectl.run("autoscale", "deployment/hpa", "-n=hpa", "--min=1", "--max=9", "--cpu-percent=10");
        bed.addNamespace("others", Map.of(Keys.SIZING, "enabled"));
        bed.apply("""
                ---
                {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: vpa, namespace: vpa}, spec: {targetRef: {kind: Deployment, name: vpa}}}
                ---
                {apiVersion: v1, kind: ResourceQuota, metadata: {name: cpu, namespace: quota}, spec: {hard: {requests.cpu: 200m}}}
                ---
                {apiVersion: v1, kind: LimitRange, metadata: {name: range, namespace: range},
                 spec: {limits: [{type: Container, min: {memory: 1Gi}, maxLimitRequestRatio: {cpu: 5}}]}}
                ---
                {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: daemon, namespace: others}, spec: {selector: {matchLabels: {app: daemon}}, template: {%s}}}
                ---
                {apiVersion: v1, kind: Pod, %s}
                ---
                {apiVersion: batch/v1, kind: Job, metadata: {name: job, namespace: others}, spec: {template: {%s}}}
                """.formatted(
                        Shop.template("daemon", "", spec("main", WRITTEN, "")),
                        Shop.template(
                                "bare",
                                "name: bare, namespace: others, annotations: {loadline.dev/workload: bare}",
                                spec("main", WRITTEN, "")),
                        Shop.template("job", "", "restartPolicy: Never, " + spec("main", WRITTEN, ""))));
    }

    @Test
    @Order(1)
    void runningPodsAndThoseOfARolloutGetTheAdviceAndSayWhy() {
        List<PodView> before = await("web", ResizingIT::hasAdvice);
        assertThat(before)
                .allSatisfy(pod -> assertThat(pod.written().requests()).isEqualTo(new CpuAndMemory(2, 2048 * MIB)));
        assertThat(admitted("web").resources().requests())
                .isEqualTo(before.get(0).resources().requests());

        kubectl.run("rollout", "restart", "deployment/web", "-n=web");
        kubectl.run("rollout", "status", "deployment/web", "-n=web");

        PodView next = await(
                        "web",
                        pod -> hasAdvice(pod)
                                && pod.hint() != null
                                && pod.hint().applied())
                .get(0);
        assertThat(kubectl.run("get", "deployment/web", "-n=web", "-o=jsonpath={..requests.cpu}"))
                .isEqualTo("2");
        assertThat(kubectl.run(
                        "get", "wrs/deployment-web", "-n=web", "-o=jsonpath={.status.containers[0].cpu.request}"))
                .isEqualTo("2000m");
        String words = "app requests 416Mi of memory, where its template asks 2048Mi. That is the advice after";
        assertThat(kubectl.run("loadline", "why", next.name(), "-n=web"))
                .contains(words, "does not follow its use, since it can run under a policy that lacks");
        assertThat(Loopback.get(bed.replicas().leader().orElseThrow().dashboardPort(), "/why?pod=web/" + next.name())
                        .body())
                .contains(words);
        assertThat(Loopback.get(bed.replicas().leader().orElseThrow().dashboardPort(), "/workloads?namespace=web")
                        .body())
                .contains("now 416 MiB");
        assertThat(bed.client()
                        .v1()
                        .events()
                        .inNamespace("web")
                        .withField("reason", "Resized")
                        .list()
                        .getItems())
                .singleElement()
                .satisfies(event -> assertThat(event.getMessage()).contains(words));
        assertThat(kubectl.run("loadline", "top", "pods", "-n=web"))
                .containsPattern("(?s)CPU-REQUEST +CPU-WRITTEN.* 4[05]0m +2000m .* 416Mi +2048Mi");
        for (String command : List.of("top nodes", "top workloads -A", "report")) {
            assertThat(kubectl.run(("loadline " + command).split(" "))).contains("CPU-WRITTEN", "MEM-WRITTEN");
        }
    }

    @ParameterizedTest
    @Order(2)
    @CsvSource({"guaranteed, it is Guaranteed", "best-effort, it is BestEffort", "vpa, a VPA updates it"})
    void someWorkloadsAreLeftAloneWithANote(String app, String note) {
        awaitNote(app, "deployment-" + app, note);

        assertThat(pods(app)).noneMatch(pod -> pod.sizing().isSized());
        assertThat(admitted(app).sizing().isSized()).isFalse();
    }

    @Test
    @Order(2)
    void aJobIsSizedAndNeitherADaemonSetsPodNorABareOne() {
        awaitNote("others", "daemonset-daemon", "it is a DaemonSet's or a static pod");
        awaitNote("others", "group-bare", "it has no controller");

        await("others", pod -> pod.sizing().isSized() == "Job".equals(pod.controllerKind()));
    }

    @Test
    @Order(2)
    void aRequestThatThePodReadsStays() {
        awaitNote("downward", "deployment-downward", "the pod reads it through the downward API");

        assertThat(await("downward", pod -> pod.isLowered(ResourceName.MEMORY)))
                .noneMatch(pod -> pod.isLowered(ResourceName.CPU));
    }

    @Test
    @Order(2)
    void whatWouldRestartAContainerWaitsForItsNextPod() {
        assertThat(await("restarts", pod -> pod.isLowered(ResourceName.CPU)))
                .noneMatch(pod -> pod.isLowered(ResourceName.MEMORY));
        assertThat(admitted("restarts")).matches(ResizingIT::hasAdvice);
    }

    @Test
    @Order(2)
    void onANodeThatCannotResizeOnlyNewPodsAreSizedAndCheckSaysSo() {
        Wait.patiently("a sized pod").until(() -> hasAdvice(admitted("old")));

        assertThat(pods("old")).noneMatch(pod -> pod.sizing().isSized());
        assertThat(Plugin.run(kubectl, "check").out())
                .containsPattern("Sizing +note .*Only new pods are sized on old,");
    }

    @Test
    @Order(2)
    void underAQuotaNoRequestPassesTheTemplatesSoAnotherPodStillFits() {
        await("quota", pod -> pod.isLowered(ResourceName.MEMORY));

        kubectl.run("scale", "deployment/quota", "--replicas=2", "-n=quota");
        kubectl.run("rollout", "status", "deployment/quota", "-n=quota");

        assertThat(pods("quota"))
                .hasSize(2)
                .allMatch(pod -> pod.resources().requests().cores() == 0.1);
    }

    @Test
    @Order(2)
    void aSizeStaysWithinALimitRange() {
        var bounded = new CpuAndMemory(0.8, 1024 * MIB);

        await("range", pod -> pod.resources().requests().equals(bounded));
        assertThat(admitted("range").resources().requests()).isEqualTo(bounded);
    }

    /** With the advised 400m, the same use would call for nine replicas. */
    @Test
    @Order(2)
    void anHpaKeepsItsReplicas() {
        List<PodView> pods = await("hpa", pod -> pod.isLowered(ResourceName.MEMORY));
        MetricsCrds.serve(
                bed,
                "v1beta1",
                pods.stream()
                        .map(pod -> """
                ---
                {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {namespace: hpa, name: %s, labels: {app: hpa}},
                 timestamp: "%s", window: 1s, containers: [{name: app, usage: {cpu: 200m}}]}
                """.formatted(
                                pod.name(), Instant.now().plusSeconds(60).truncatedTo(ChronoUnit.SECONDS)))
                        .collect(Collectors.joining()));

        Wait.patiently("the HPA")
                .until(
                        () -> kubectl.run(
                                "get",
                                "hpa/hpa",
                                "-n=hpa",
                                "-o=jsonpath={..current.averageUtilization} {.status.desiredReplicas}"),
                        "10 2"::equals);
        assertThat(pods("hpa")).hasSize(2).noneMatch(pod -> pod.isLowered(ResourceName.CPU));
    }

    @Test
    @Order(2)
    void aChangedTemplateStandsUntilTheLeastHistoryHasPassedAgain() {
        await("changed", ResizingIT::hasAdvice);
        Instant changedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS);

        kubectl.run("set", "resources", "deployment/changed", "--requests=cpu=3", "-n=changed");

        await("changed", pod -> pod.written().requests().cores() == 3 && hasAdvice(pod));
        assertThat(Duration.between(changedAt, Instant.now())).isGreaterThanOrEqualTo(MIN_HISTORY);
    }

    @Test
    @Order(3)
    void cpuFollowsUseOnlyWhileAMoveCouldRescueThePod() {
        await("lean", pod -> pod.resources().requests().cores() == 0.27);
        assertThat(admitted("lean").resources().requests().cores()).isEqualTo(0.27);

        kubectl.run("annotate", "namespace", "lean", Keys.MOVE + "=never");
        await("lean", ResizingIT::hasAdvice);
        awaitNote("lean", "deployment-lean", "loadline.dev/move on its namespace forbids moves");

        coresByApp.put("lean", 3.0);
        kubectl.run("annotate", "namespace", "lean", Keys.MOVE + "-");
        awaitNote("lean", "deployment-lean", "\"lean\"");
        await("lean", pod -> pod.resources().requests().cores() > 0.6);
    }

    @Test
    @Order(3)
    void ignoringANodeGivesItsPodsTheirRequestsBack() {
        await("ignored", ResizingIT::hasAdvice);

        kubectl.run("annotate", "node", "ignored", Keys.IGNORE + "=true");

        await("ignored", ResizingIT::isAsWritten);
    }

    @Test
    @Order(3)
    void theOperatorMayChangeOnlyTheRequestsOfPodsThatOptedIn() {
        PodView sized = await("web", ResizingIT::hasAdvice).get(0);
        PodView other = pods("many").get(0);
        String requests =
                "[{\"op\": \"add\", \"path\": \"/spec/containers/0/resources/requests/cpu\", \"value\": \"1\"}]";
        String limits =
                "[{\"op\": \"add\", \"path\": \"/spec/containers/0/resources/limits\", \"value\": {\"cpu\": \"9\"}}]";
        var dryRun = new PatchContext.Builder()
                .withPatchType(PatchType.JSON)
                .withDryRun(List.of("All"))
                .build();

        try (KubernetesClient operator = bed.release().operatorAccess().client()) {
            BiFunction<PodView, String, Pod> resize = (pod, patch) -> operator.pods()
                    .resource(Stubs.named(new Pod(), pod.namespace(), pod.name()))
                    .subresource("resize")
                    .patch(dryRun, patch);

            assertThat(PodViews.of(resize.apply(sized, requests))
                            .resources()
                            .requests()
                            .cores())
                    .isEqualTo(1);
            assertThatThrownBy(() -> resize.apply(sized, limits)).hasMessageContaining("may change only the requests");
            assertThatThrownBy(() -> resize.apply(other, requests))
                    .hasMessageContaining("may resize only a pod whose original requests are kept");
            assertThat(new KubernetesResizeApi(operator)
                            .keepOriginal(other, "{}")
                            .detail())
                    .contains("only on a pod that has opted in");
        }
    }

    @Test
    @Order(4)
    void aLeaderThatIsKilledWhileItResizesLosesNoOriginalRequest() {
        kubectl.run("scale", "deployment/many", "--replicas=50", "-n=many");
        kubectl.run("rollout", "status", "deployment/many", "-n=many");
        kubectl.run("label", "namespace", "many", Keys.SIZING + "=enabled");
        Wait.patiently("the first resize")
                .pollInterval(Duration.ofMillis(20))
                .until(() -> bed.kubelet().podsOn("main").stream()
                        .anyMatch(pod -> pod.getMetadata().getNamespace().equals("many")
                                && pod.getMetadata().getAnnotations().containsKey(Keys.ORIGINAL_REQUESTS)));

        bed.replicas().leader().orElseThrow().process().close();

        assertThat(pods("many")).anyMatch(ResizingIT::isAsWritten);
        assertThat(await("many", ResizingIT::hasAdvice))
                .hasSize(50)
                .allMatch(pod -> pod.written().requests().cores() == 2);
        kubectl.run("label", "namespace", "many", "--overwrite", Keys.SIZING + "=disabled");
        await("many", ResizingIT::isAsWritten);
    }

    @Test
    @Order(5)
    void theUninstallGivesRequestsBackAsFarAsAPackedNodeHasRoom() {
        await("packed", ResizingIT::hasAdvice);
        kubectl.run("scale", "deployment/packed", "--replicas=6", "-n=packed");
        kubectl.run("rollout", "status", "deployment/packed", "-n=packed");
        List<String> uids = await("packed", ResizingIT::hasAdvice).stream()
                .map(PodView::uid)
                .toList();
        bed.replicas().alive().forEach(operator -> operator.process().terminate());

        bed.uninstall();

        List<PodView> packed =
                await("packed", pod -> pod.ready() && pod.sizing().resize() == PodSizing.Resize.POSSIBLE);
        assertThat(packed).map(PodView::uid).containsExactlyInAnyOrderElementsOf(uids);
        assertThat(packed.stream()
                        .mapToDouble(pod -> pod.resources().requests().cores())
                        .sum())
                .isBetween(4.8, 5.0001);
        assertThat(packed)
                .anyMatch(ResizingIT::isAsWritten)
                .anyMatch(pod -> pod.sizing().isSized());
        assertThat(pods("web")).allMatch(ResizingIT::isAsWritten);
    }

    private FakeNode resizing(String pool, int cores) {
        return bed.add(bed.kubelet()
                .resizeOn(FakeNode.named(pool)
                        .withCores(cores)
                        .withMemoryGib(4 * cores)
                        .withLabel("pool", pool)));
    }

    /** In a namespace of its name, which has opted in. */
    private void deploy(String app, String pool, int replicas, String resources, String more) {
        bed.addNamespace(app, Map.of(Keys.SIZING, "enabled"));
        bed.apply("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: %1$s, namespace: %1$s}
                spec: {replicas: %2$d, selector: {matchLabels: {app: %1$s}}, template: {%3$s}}
                """.formatted(app, replicas, Shop.template(app, "", spec(pool, resources, more))));
    }

    private static String spec(String pool, String resources, String more) {
        return "nodeSelector: {pool: %s}, containers: [{name: app, image: none, resources: {%s}, %s}]"
                .formatted(pool, resources, more);
    }

    /** A pod that the Deployment's ReplicaSet would make now, as the API server would store it. */
    private PodView admitted(String app) {
        ReplicaSet set = bed.client()
                .apps()
                .replicaSets()
                .inNamespace(app)
                .list()
                .getItems()
                .get(0);
        Pod pod = new PodBuilder()
                .withMetadata(set.getSpec().getTemplate().getMetadata())
                .editMetadata()
                .withName("trial")
                .withNamespace(app)
                .endMetadata()
                .withSpec(set.getSpec().getTemplate().getSpec())
                .build();
        pod.addOwnerReference(set).setController(true);
        return PodViews.of(bed.client().resource(pod).dryRun().create());
    }

    private List<PodView> pods(String namespace) {
        return bed.client().pods().inNamespace(namespace).list().getItems().stream()
                .map(PodViews::of)
                .filter(PodView::active)
                .toList();
    }

    private List<PodView> await(String namespace, Predicate<PodView> each) {
        return Wait.patiently("the pods of " + namespace)
                .until(
                        () -> pods(namespace),
                        found -> !found.isEmpty() && found.stream().allMatch(each));
    }

    /** Once there is advice, so that a pod would have been sized by now. */
    private void awaitNote(String namespace, String object, String words) {
        Wait.patiently("the note of " + object)
                .untilAsserted(() -> assertThat(kubectl.attempt(
                                        "get", "wrs", object, "-n=" + namespace, "-o=jsonpath={.status.containers}")
                                .out())
                        .contains(words, "recommended"));
    }

    private static boolean hasAdvice(PodView pod) {
        CpuAndMemory requests = pod.resources().requests();
        return requests.cores() >= 0.4 && requests.cores() <= 0.45 && requests.bytes() == 416 * MIB;
    }

    private static boolean isAsWritten(PodView pod) {
        return !pod.sizing().isSized() && pod.resources().requests().equals(new CpuAndMemory(2, 2048 * MIB));
    }
}
