package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.operator.disruption.PodWriter;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.AppPods;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.MovesCluster;
import dev.loadline.testbed.sim.MovesCluster.App;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A detached pod and its neighbours. Each Deployment has two pods that use 22% each on a node of its own. The cluster
 * starts five moves a minute and pauses after three failures in a row, so the order matters.
 */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplaceFirstIT {
    private static final App WEB = App.using(22);
    private static final String SHOP = "--namespace=shop";
    private static final String TIMEOUT = "--timeout=" + Wait.PATIENCE.toSeconds() + "s";
    private static final List<String> PLAIN = List.of("served", "rolled", "drained", "ignored", "stray", "removed");

    private final Map<String, AppPods> apps = new HashMap<>();
    private Testbed bed;
    private Tool kubectl;
    private MovesCluster cluster;

    @BeforeAll
    void install(Testbed bed) {
        this.bed = bed;
        kubectl = bed.kubectl();
        cluster = bed.own(new MovesCluster(bed));
        bed.install("rebalance.allowEviction=true,hints.warmUp=2s,operator.fallAfter=2s", Shop.PATIENT_WEBHOOK);
        OperatorProcess operator = bed.launchOperator(bed.release().operator());
        bed.apply(MovesCluster.policy("evict", "", "") + MovesCluster.policy("grow", "scaleUp: true", ""));
        bed.addNamespace("shop", Map.of(Keys.HINTS, "enabled"));
        for (String pool : PLAIN) {
            cluster.addPool(pool, "evict");
            cluster.addApp(pool, pool, WEB);
        }
        cluster.addPool("crashing", "evict");
        bed.add(FakeNode.named("crashing-too")
                .withCores(100)
                .withLabel("pool", "crashing")
                .withLabel("rules", "evict")
                .inZone("c"));
        cluster.addApp("crashing", "crashing", WEB);
        cluster.addPool("grown", "grow");
        cluster.addApp("grown", "grown", WEB.replicas(3));
        cluster.startApps();
        kubectl.run(
                "run",
                "filler",
                "--image=none",
                "--overrides={\"spec\": {\"nodeName\": \"grown\", \"containers\": [{\"name\": \"app\", \"image\": \"none\", \"resources\": {\"requests\": {\"cpu\": \"99650m\"}}}]}}");
        kubectl.run("rollout", "restart", "deployment/rolled", SHOP);
        kubectl.run("rollout", "status", "deployment/rolled", SHOP, TIMEOUT);
        for (String app :
                Stream.concat(PLAIN.stream(), Stream.of("crashing", "grown")).toList()) {
            apps.put(app, bed.own(new AppPods(bed.client(), app)));
        }
        Stream.concat(PLAIN.stream(), Stream.of("crashing"))
                .forEach(pool -> cluster.addCoolNode(pool, "evict", "b", 10));
        // So that a move stays open until the test has done its part.
        for (String app : List.of("served", "drained", "ignored", "crashing", "removed")) {
            MergePatch.send(
                    bed.client(),
                    "/apis/apps/v1/namespaces/shop/deployments/" + app,
                    Map.of("spec", Map.of("minReadySeconds", 500)));
        }
        bed.replicas().admit(operator);
        cluster.reportAgain();
    }

    @Test
    @Order(1)
    void whenTheFirstReplacementCrashesItsMoveIsUndoneAndTheOtherReplicaStays() {
        AppPods pods = apps.get("crashing");
        List<String> before = names(pods.all());
        cluster.load("crashing", 95);
        cluster.load("crashing-too", 95);

        bed.kubelet().crash(pods.awaitReplacement(Readiness::isPodReady));

        cluster.awaitEvent("crashing", "MoveUndone", "crashed");
        cluster.awaitEvent("crashing", "NotMoved", "backed off for 60m");
        awaitSettled("crashing", 2);
        assertThat(names(pods.all())).isEqualTo(before);
    }

    @Test
    @Order(2)
    void aDetachedPodStaysAnEndpointMovesNoHpaAndGoesWithItsDeployment() {
        AppPods pods = apps.get("served");
        kubectl.run("expose", "deployment/served", "--port=80", SHOP);
        Pod detached = startMove("served");
        pods.awaitReplacement(Readiness::isPodReady);

        giveAddresses(pods.all());
        Wait.patiently("the endpoints")
                .untilAsserted(() -> assertThat(readyEndpoints("served"))
                        .hasSize(3)
                        .contains(detached.getMetadata().getName()));

        // The two had 45m each, which the three now share.
        MetricsCrds.serve(
                bed,
                "v1beta1",
                pods.all().stream()
                        .map(pod -> """
                        ---
                        {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {namespace: shop, name: %s, labels: {app: served}},
                         timestamp: "%s", window: 1s, containers: [{name: app, usage: {cpu: 30m}}]}
                        """.formatted(
                                        pod.getMetadata().getName(),
                                        Instant.now().plusSeconds(60).truncatedTo(ChronoUnit.SECONDS)))
                        .collect(Collectors.joining()));
        kubectl.run("autoscale", "deployment/served", "--min=1", "--max=5", "--cpu-percent=50", SHOP);
        kubectl.run(
                "wait",
                "hpa/served",
                "--for=jsonpath={.status.currentMetrics[0].resource.current.averageUtilization}=30",
                SHOP,
                TIMEOUT);
        assertThat(kubectl.run("get", "hpa/served", "-o=jsonpath={.status.desiredReplicas}", SHOP))
                .isEqualTo("2");
        assertThat(Plugin.run(Plugin.kubectl(bed), "why", detached.getMetadata().getName(), SHOP)
                        .out())
                .contains("It is being moved, and serves on");
        assertThat(pods.detached()).isPresent();

        kubectl.run("delete", "deployment/served", SHOP);
        Wait.patiently("every pod to go").until(() -> pods.all().isEmpty());
    }

    @Test
    @Order(3)
    void aRolloutUndoesTheMoveAndLeavesOneRevision() {
        AppPods pods = apps.get("rolled");
        bed.kubelet().holdSiblingsOf(pods.all().get(0));
        Pod detached = startMove("rolled");

        kubectl.run("rollout", "undo", "deployment/rolled", SHOP);
        kubectl.run("rollout", "status", "deployment/rolled", SHOP, TIMEOUT);

        cluster.awaitEvent("rolled", "MoveUndone", "a rollout of Deployment/rolled began");
        awaitSettled("rolled", 2);
        assertThat(names(pods.all())).doesNotContain(detached.getMetadata().getName());
    }

    @Test
    @Order(4)
    void aDrainSucceeds() {
        AppPods pods = apps.get("drained");
        startMove("drained");
        pods.awaitReplacement(Readiness::isPodReady);

        Tool.Result drain =
                kubectl.attempt("drain", "drained", "--ignore-daemonsets", "--delete-emptydir-data", TIMEOUT);

        assertThat(drain.exitCode()).as(drain.err()).isZero();
        cluster.awaitEvent("drained", "MoveUndone", "cordoned");
        Wait.patiently("both pods on the other node")
                .until(() ->
                        pods.areSettledAt(2) && cluster.podsOn("drained-cool").size() == 2);
    }

    /** One pod's load is enough, so one node is asked for. */
    @Test
    @Order(5)
    void aReplacementThatFitsNowhereWaitsForAnAutoscalersNode() {
        AppPods pods = apps.get("grown");

        startMove("grown");

        pods.awaitReplacement(pod -> pod.getStatus().getConditions().stream()
                .anyMatch(condition -> "Unschedulable".equals(condition.getReason())));
        cluster.addCoolNode("grown", "grow", "b", 5);

        cluster.awaitEvent("grown", "Moved", "to a new node");
        awaitSettled("grown", 3);
        assertThat(cluster.podsOn("grown-cool")).hasSize(1);
        assertThat(cluster.stored("grown")).hasSize(1);
    }

    @Test
    @Order(6)
    void aReplacementThatIsReadyIsTheOneDroppedWhenAnOffSwitchUndoesTheMove() {
        AppPods pods = apps.get("ignored");
        List<String> before = names(pods.all());
        startMove("ignored");
        pods.awaitReplacement(Readiness::isPodReady);

        kubectl.run("annotate", "node", "ignored", Keys.IGNORE + "=true");

        awaitSettled("ignored", 2);
        assertThat(names(pods.all())).isEqualTo(before);
        cluster.awaitMove("ignored", "Abandoned");
    }

    @Test
    @Order(7)
    void aDetachedPodWithNoRecordIsPutBack() {
        Pod pod = apps.get("stray").all().get(0);

        new PodWriter(bed.client()).detach(PodViews.of(pod));

        cluster.awaitEvent("stray", "MoveUndone", "no open move accounts for it");
        awaitSettled("stray", 2);
    }

    @Test
    @Order(8)
    void theDocumentedCommandAndTheUninstallPutPodsBack() {
        AppPods pods = apps.get("removed");
        startMove("removed");
        pods.awaitReplacement(Readiness::isPodReady);
        bed.replicas().alive().forEach(replica -> replica.process().terminate());

        bed.uninstall();

        awaitSettled("removed", 2);

        new PodWriter(bed.client()).detach(PodViews.of(pods.all().get(0)));
        Wait.patiently("a third pod").until(() -> pods.ready() == 3);
        Tool.Result byHand = bed.shell(DocExamples.blockAfter("docs/moves.md", "Put pods back by hand"));
        assertThat(byHand.exitCode()).as(byHand.err()).isZero();
        awaitSettled("removed", 2);
    }

    private Pod startMove(String pool) {
        cluster.load(pool, 95);
        return apps.get(pool).awaitDetached();
    }

    /** With never fewer Ready on the way. */
    private void awaitSettled(String app, int replicas) {
        AppPods pods = apps.get(app);
        Wait.patiently(app + " to settle").until(() -> pods.areSettledAt(replicas));
        assertThat(pods.fewestReady()).isEqualTo(replicas);
    }

    /** They are from the range for documentation, and nothing dials them. */
    private void giveAddresses(List<Pod> pods) {
        for (Pod pod : pods) {
            String address = "192.0.2." + (pods.indexOf(pod) + 1);
            MergePatch.send(
                    bed.client(),
                    "/api/v1/namespaces/shop/pods/%s/status"
                            .formatted(pod.getMetadata().getName()),
                    Map.of("status", Map.of("podIP", address, "podIPs", List.of(Map.of("ip", address)))));
        }
    }

    private List<String> readyEndpoints(String service) {
        return bed
                .client()
                .discovery()
                .v1()
                .endpointSlices()
                .inNamespace("shop")
                .withLabel("kubernetes.io/service-name", service)
                .list()
                .getItems()
                .stream()
                .flatMap(slice -> slice.getEndpoints().stream())
                .filter(endpoint -> endpoint.getConditions().getReady())
                .map(endpoint -> endpoint.getTargetRef().getName())
                .toList();
    }

    private static List<String> names(List<Pod> pods) {
        return pods.stream().map(pod -> pod.getMetadata().getName()).sorted().toList();
    }
}
