package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.agent.MadeUpHost;
import dev.loadline.testbed.bench.agent.MadeUpPod;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Advice comes after a second here, with its widest margin. Simulated pods use 400m and 400Mi, shared by their containers. */
@EndToEnd
@StartsEarly
class SizingIT {
    private static final String GENEROUS = "image: none, resources: {requests: {cpu: 2, memory: 2Gi}}";

    /** The order of the init containers must survive a patch of the second alone. */
    private static final String SPEC = """
            nodeSelector: {pool: sized}, containers: [{name: app, %s}],
            initContainers: [{name: setup, image: none}, {name: log, restartPolicy: Always, %s}]""".formatted(GENEROUS, GENEROUS);

    private Testbed bed;
    private Tool kubectl;
    private Simulation simulation;
    private OperatorProcess operator;

    @BeforeAll
    void install(Testbed testbed) {
        bed = testbed;
        bed.install(Shop.PATIENT_WEBHOOK, "sizing.minHistory=1s", "hints.warmUp=6s", "metrics.exposeNames=true");
        kubectl = Plugin.kubectl(bed);
        simulation = bed.simulate(20);
        simulation.setPodUse((pod, age) -> new ResourceUsage(0.4, 400L << 20));
        simulation.start(
                bed.add(FakeNode.named("sized").withCores(64).withMemoryGib(256).withLabel("pool", "sized")), 5, 5);
        operator = bed.startOperator();
    }

    @Test
    void theRealAgentsReadingsOfTwoContainersBecomeAPatchThatApplies() {
        bed.add(FakeNode.named("real"));
        var shop = new Shop(bed, "real", false);
        String name = shop.deploy(
                        "web",
                        1,
                        "nodeName: real, containers: [{name: app, %s}, {name: proxy, %s}]"
                                .formatted(GENEROUS, GENEROUS))
                .get(0)
                .getMetadata()
                .getName();
        Pod running = Wait.patiently("the pod")
                .until(
                        () -> shop.pod(name),
                        pod -> "Running".equals(pod.getStatus().getPhase()));
        var measured = new MadeUpPod(0, running.getMetadata().getUid());
        MergePatch.send(
                bed.client(),
                "/api/v1/namespaces/real/pods/" + name + "/status",
                Map.of("status", measured.status(Instant.now())));
        var host = new MadeUpHost(Disk.newDirectory(bed.dir(), "host"));
        host.add(measured);
        bed.own(host.keepTicking());
        bed.startAgent(bed.release().agent("real").withOption("--root", host.root()));
        Wait.pause(Duration.ofSeconds(5));
        host.setBusyPercent(70);
        awaitAdvice("real", "deployment-web");

        kubectl.run("patch", "deployment/web", "-n=real", "--patch-file=" + patchFile("real", "deployment/web"));

        // A made-up container uses up to 100m, and about 170Mi.
        assertThat(bed.client()
                        .apps()
                        .deployments()
                        .inNamespace("real")
                        .withName("web")
                        .require()
                        .getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers())
                .hasSize(2)
                .map(ContainerResources::of)
                .allSatisfy(container -> {
                    assertThat(container.requests().cores()).isBetween(0.01, 0.25);
                    assertThat(container.requests().bytes() / (1 << 20)).isBetween(300.0, 400.0);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | apps/v1  | .spec.template.spec
            StatefulSet | apps/v1  | .spec.template.spec
            DaemonSet   | apps/v1  | .spec.template.spec
            CronJob     | batch/v1 | .spec.jobTemplate.spec.template.spec
            """)
    void aPatchAppliesWithKubectlAndWithKustomize(String kind, String apiVersion, String podSpec) {
        String namespace = kind.toLowerCase(Locale.ROOT);
        String workload = namespace + "/web";
        bed.addNamespace(namespace, Map.of());
        String spec = kind.equals("CronJob")
                ? "schedule: '0 0 1 1 *', jobTemplate: {spec: {template: {%s}}}"
                        .formatted(Shop.template("web", "", "restartPolicy: Never, " + SPEC))
                : "selector: {matchLabels: {app: web}}, template: {%s}".formatted(Shop.template("web", "", SPEC));
        String manifest = "apiVersion: %s\nkind: %s\nmetadata: {name: web, namespace: %s}\nspec: {%s}\n"
                .formatted(apiVersion, kind, namespace, spec.replace('\n', ' '));
        bed.apply(manifest);
        if (kind.equals("CronJob")) {
            kubectl.run("create", "job", "by-hand", "--from=cronjob/web", "-n=" + namespace);
        }
        awaitAdvice(namespace, namespace + "-web");
        Path patch = patchFile(namespace, workload);
        Disk.write(patch.resolveSibling("web.yaml"), manifest);
        Disk.write(
                patch.resolveSibling("kustomization.yaml"),
                "resources: [web.yaml]\npatches: [{path: requests.yaml}]\n");
        String requests = "-o=jsonpath={%1$s.initContainers[*].name} {%1$s..requests}".formatted(podSpec);

        String kustomized = kubectl.run("apply", "-k", patch.getParent().toString(), "--dry-run=server", requests);
        String patched = kubectl.run("patch", workload, "-n=" + namespace, "--patch-file=" + patch, requests);

        assertThat(List.of(kustomized, patched))
                .allMatch(
                        text -> text.matches("setup log( .\"cpu\":\"4[05]0m\",\"memory\":\"416Mi\".){2}"),
                        kustomized + patched);
        assertThat(kubectl.run("get", "wrs", "-n=" + namespace, "-o=name").lines())
                .hasSize(1);
    }

    @Test
    void aTeamWithViewAloneGetsAdviceThatKeepsToItsHpaAndItsLimitRange() {
        var shop = new Shop(bed, "team", false);
        bed.apply("""
                apiVersion: v1
                kind: LimitRange
                metadata: {name: least, namespace: team}
                spec: {limits: [{type: Container, min: {memory: 1Gi}}]}
                """);
        String spec = "nodeSelector: {pool: sized}, containers: [{name: app, %s}]".formatted(GENEROUS);
        shop.deploy("other", 1, spec);
        shop.deploy("web", 1, spec);
        kubectl.run("autoscale", "deployment/web", "-n=team", "--max=3");
        kubectl.run("create", "rolebinding", "viewer", "-n=team", "--clusterrole=view", "--user=viewer");
        awaitAdvice("team", "deployment-other");
        awaitAdvice("team", "deployment-web");
        Wait.patiently("the note on the HPA")
                .untilAsserted(() -> assertThat(Plugin.run(kubectl, "recommend", "-n=team", "-l=app=web", "--as=viewer")
                                .out())
                        .containsPattern(
                                "Deployment/web +app +1 +2000m +400m +[89]00m +2048Mi +400Mi +832Mi .* AverageValue 1600m")
                        .doesNotContain("Deployment/other"));

        String patch = kubectl.run("loadline", "recommend", "web", "-n=team", "-o=patch", "--as=viewer");

        assertThat(patch).contains("memory: 1Gi").doesNotContain("  cpu:");
        assertThat(Plugin.run(kubectl, "recommend", "-A", "--as=viewer").err()).contains("you may not list");
        assertThat(kubectl.run("get", "wrs", "-n=team", "-o=wide"))
                .containsPattern("(?s)CPU-ADVICE +MEM-ADVICE\n.* [89]00m +832Mi");
        assertThat(Loopback.get(operator.dashboardPort(), "/workloads?namespace=team")
                        .body())
                .contains("Should request", "832 MiB", "An HPA scales");
        Wait.patiently("the metric")
                .untilAsserted(() -> assertThat(operator.metrics().text().lines())
                        .anyMatch(line -> line.matches(
                                "loadline_workload_memory_bytes.figure=\"recommended\".*\"team\".* 8.72415232E8")));
    }

    /** Three replicas keep three of the five nodes, and everything else fits beside them. */
    @Test
    void aRolloutFreesTheNodesThatTheReportPromised() {
        var pool = new Pool(bed, "pack").withPolicy("hints: {strategy: pack}");
        IntStream.range(0, 5).forEach(i -> simulation.start(bed.add(pool.fake(i)), 2, 2));
        var shop = new Shop(bed, "pack", false);
        String spec =
                "nodeSelector: {pool: pack}, containers: [{name: app, image: none, resources: {requests: {cpu: 500m}}}]";
        List<String> apps = List.of("a", "b", "c", "d", "e", "web");
        apps.forEach(app -> shop.deploy(app, app.equals("web") ? 3 : 1, spec));
        apps.forEach(app -> awaitAdvice("pack", "deployment-" + app));
        assertThat(nodesInUse()).hasSize(5);
        JsonNode report = bed.client()
                .getKubernetesSerialization()
                .unmarshal(kubectl.run("loadline", "report", "-l=pool=pack", "-o=json"), JsonNode.class);
        assertThat(report.path("packNeedsOptIn")).hasToString("[\"pack\"]");

        kubectl.run("label", "namespace", "pack", Keys.HINTS + "=enabled");
        shop.awaitReason("nodeSelector: {pool: pack}", "by pack");
        for (String app : apps) {
            kubectl.run("rollout", "restart", "deployment/" + app, "-n=pack");
            kubectl.run("rollout", "status", "deployment/" + app, "-n=pack");
        }

        assertThat(report.path("nodesFreedByPack").asInt()).isEqualTo(2);
        Wait.patiently("the old pods to go")
                .untilAsserted(() -> assertThat(nodesInUse()).hasSize(3));
    }

    private Set<String> nodesInUse() {
        return bed.client().pods().inNamespace("pack").list().getItems().stream()
                .map(pod -> pod.getSpec().getNodeName())
                .collect(Collectors.toSet());
    }

    private void awaitAdvice(String namespace, String object) {
        var stats = bed.client()
                .resources(WorkloadResourceStats.class)
                .inNamespace(namespace)
                .withName(object);
        Wait.patiently("the advice for " + object)
                .until(stats::get, found -> found != null && found.getStatus().cpu.recommended != null);
    }

    private Path patchFile(String namespace, String workload) {
        Path file = Disk.newDirectory(bed.dir(), "patch").resolve("requests.yaml");
        Disk.write(file, kubectl.run("loadline", "recommend", workload, "-n=" + namespace, "-o=patch"));
        return file;
    }
}
