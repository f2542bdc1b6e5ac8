package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Each test has a node of its own, since a node has one eviction in five minutes. The first changes the installation,
 * and the last replaces the leader.
 */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GuardsIT {
    private static final String SHARE = "ExceededShareSize";
    private static final String WITHHELD = "EvictionWithheld";
    private static final int LAST = Integer.MAX_VALUE;

    /** Several passes of the guards. */
    private static final Duration A_WHILE = Duration.ofSeconds(4);

    private Testbed bed;
    private OperatorProcess operator;

    @BeforeAll
    void install(Testbed bed) {
        this.bed = bed;
        bed.install();
        bed.addNamespace("shop", Map.of());
        bed.addNamespace("databases", Map.of());
        operator = bed.startOperator();
        bed.apply(DocExamples.blockAfter("docs/guards.md", "Guards").replace("action: Report", "action: Evict"));
    }

    @Test
    @Order(1)
    void aBreachIsReportedOnceAndEvictedOnlyWhenTheChartAllowsIt() {
        Pod pod = deploy("shop", "first", node("first"), "");
        breach("first", pod);

        assertSpared(pod, "guards.allowEviction=true");
        assertThat(operator.metrics().sum("loadline_guard_breaches_total", "reason=\"" + SHARE + "\""))
                .isEqualTo(1);

        bed.install("guards.allowEviction=true");
        restartOperator();

        assertEvicted(pod);
        assertThat(messages(pod, SHARE))
                .containsExactly("container app uses 300Mi of resident memory, over its share of 200Mi");
        assertThat(operator.metrics().sum("loadline_guard_evictions_total", "result=\"evicted\""))
                .isEqualTo(1);
        assertThat(bed.shell(DocExamples.blockContaining("docs/guards.md", "kubectl get events"))
                        .out())
                .contains(SHARE, "Evicted");
    }

    @Test
    void reportAloneEvictsNobody() {
        policyFor(node("report"), "guards: {memory: {action: Report}}");
        Pod pod = deploy("shop", "report", "report", "");
        breach("report", pod);

        awaitEvent(pod, SHARE, "300Mi");
        Wait.pause(A_WHILE);
        assertThat(isRunning(pod)).isTrue();
    }

    @Test
    void aDisruptionBudgetHoldsUntilItIsLifted() {
        Pod pod = deploy("shop", "budgeted", node("budgeted"), "");
        budget("one", "budgeted", "minAvailable: 1");
        breach("budgeted", pod);

        assertSpared(pod, "disruption budget one needs 1 healthy");
        assertThat(bed.kubectl().run("get", "nrs", "budgeted", "-o=jsonpath={.status.evictions}"))
                .isEmpty();

        bed.kubectl().run("delete", "pdb", "one", "--namespace=shop");
        assertEvicted(pod);
    }

    @Test
    void twoBudgetsHoldAndTheNextOffenderGoesInstead() {
        Pod guarded = deploy("shop", "doubly", node("doubly"), "");
        Pod lesser = deploy("shop", "lesser", "doubly", "");
        budget("left", "doubly", "minAvailable: 0");
        budget("right", "doubly", "minAvailable: 0");
        breach("doubly", guarded, lesser);

        assertEvicted(lesser);
        assertSpared(guarded, "more than one PodDisruptionBudget");
    }

    @Test
    void theLastReadyPodStaysOnAnIdleNode() {
        assertSparedOn("idle", deploy("shop", "lone", node("idle"), ""), "it is the last Ready pod of Deployment/lone");
    }

    @Test
    void replicasGoOneAtATime() {
        List<String> nodes = Stream.of("idle-0", "idle-1", "idle-2")
                .map(name ->
                        bed.add(FakeNode.named(name).withLabel("trio", "true")).name())
                .toList();
        List<Pod> pods = new Shop(bed, "trio", false)
                .deploy(
                        "trio",
                        3,
                        "nodeSelector: {trio: 'true'}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: trio}}}]");
        Wait.patiently("the replicas").until(() -> pods.stream().allMatch(this::isRunning));
        bed.kubelet().holdSiblingsOf(pods.get(0));
        assertThat(pods).extracting(pod -> pod.getSpec().getNodeName()).containsExactlyInAnyOrderElementsOf(nodes);
        // Creation times have whole seconds, so a pod made in the second of an eviction would count as its replacement.
        Instant made = Instant.now();
        Wait.patiently("the next second").until(() -> Instant.now().getEpochSecond() > made.getEpochSecond());
        breach(pods.get(0).getSpec().getNodeName(), pods.get(0));
        assertEvicted(pods.get(0));

        for (Pod next : pods.subList(1, 3)) {
            assertSparedOn(
                    next.getSpec().getNodeName(),
                    next,
                    "the replacement of the last pod that was evicted from Deployment/trio is not Ready");
        }
    }

    @Test
    void aDaemonSetPodStays() {
        bed.apply(workload("DaemonSet", "shop", "daemon", node("daemon"), ""));

        assertSparedOn("daemon", podOf("shop", "daemon"), "DaemonSet");
    }

    @Test
    void aSystemCriticalPodStays() {
        Pod pod = deploy("kube-system", "critical", node("critical"), "priorityClassName: system-cluster-critical");

        assertSparedOn("critical", pod, "system-critical");
    }

    @Test
    void aMirrorPodStays() {
        assertSparedOn("mirror", barePod(node("mirror"), "{kubernetes.io/config.mirror: hash}"), "static pod");
    }

    @Test
    void aPodWithNoControllerStays() {
        assertSparedOn("bare", barePod(node("bare"), "{}"), "no controller");
    }

    @Test
    void aPodInAnExemptNamespaceStays() {
        assertSparedOn("namespace", deploy("databases", "db", node("namespace"), ""), "exempts its namespace");
    }

    @Test
    void aPodWithAnExemptLabelStays() {
        Pod pod = deploy("shop", "labelled", node("labelled"), "");
        bed.kubectl().run("label", "pod", pod.getMetadata().getName(), "example.com/keep=true", "--namespace=shop");
        Wait.pause(A_WHILE);

        assertSparedOn("labelled", pod, "exempts its labels");
    }

    @Test
    void aPodOnAnIgnoredNodeStays() {
        bed.kubectl().run("annotate", "node", node("ignored"), "loadline.dev/ignore=true");

        assertSparedOn("ignored", deploy("shop", "ignored", "ignored", ""), "loadline.dev/ignore");
    }

    @Test
    void aPodInADryRunStays() {
        policyFor(node("dry"), "dryRun: true, guards: {memory: {action: Evict}}");

        assertSparedOn("dry", deploy("shop", "dry", "dry", ""), "dry run");
    }

    @Test
    void aPodStaysWhenAnotherNodeAccusesItOrItsUidIsWrong() {
        Pod elsewhere = deploy("shop", "elsewhere", node("elsewhere"), "");
        Pod namesake = deploy("shop", "namesake", node("accuser"), "");
        Pod witness = barePod("accuser", "{}");
        breach(
                "accuser",
                elsewhere,
                namesake.edit()
                        .editMetadata()
                        .withUid("an-earlier-one")
                        .endMetadata()
                        .build(),
                witness);

        awaitEvent(witness, WITHHELD, "no controller");
        Wait.pause(A_WHILE);
        assertThat(List.of(elsewhere, namesake))
                .allMatch(this::isRunning)
                .allMatch(pod -> messages(pod, SHARE).isEmpty());
    }

    @Test
    @Order(LAST)
    void staleNodesTheNodesTurnAndTheBackOffAllOutlastTheLeader() {
        Pod worst = deploy("shop", "worst", node("busy"), "");
        Pod second = deploy("shop", "second", "busy", "");
        breach("busy", worst, second);
        assertEvicted(worst);
        Pod replacement = podOf("shop", "worst");
        Pod onStale = deploy("shop", "stale", node("stale"), "");
        bed.stats().report(FakeNode.named("stale"), 10, 10);
        Wait.patiently("a verdict")
                .until(() -> bed.node("stale").getMetadata().getLabels().containsKey("loadline.dev/load"));
        bed.stats().silence("stale");

        operator.close();
        var stale = status("stale", onStale);
        stale.put("sampledAt", "2026-01-05T10:00:00Z");
        stale.put("assessment", Map.of("staleSample", "2026-01-05T10:00:00Z"));
        bed.stats().writeOnce("stale", stale);
        breach("busy", replacement, second);
        operator = bed.startOperator();

        assertSpared(replacement, "backed off for 15m");
        Wait.pause(A_WHILE);
        assertThat(List.of(second, onStale)).allMatch(this::isRunning);
        assertThat(messages(onStale, SHARE)).isEmpty();
    }

    private void restartOperator() {
        operator.process().terminate();
        operator = bed.startOperator();
    }

    private String node(String name) {
        return bed.add(FakeNode.named(name)).name();
    }

    private void policyFor(String node, String fields) {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: %s}
                spec: {priority: 1, nodeSelector: {matchLabels: {kubernetes.io/hostname: %s}}, %s}
                """.formatted(node, node, fields));
        bed.kubectl().run("wait", "loadpolicy/" + node, "--for=condition=Valid", "--timeout=4m");
    }

    private void budget(String name, String app, String rule) {
        bed.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: %s, namespace: shop}
                spec: {selector: {matchLabels: {app: %s}}, %s}
                """.formatted(name, app, rule));
        bed.kubectl()
                .run(
                        "wait",
                        "pdb/" + name,
                        "--namespace=shop",
                        "--for=jsonpath={.status.currentHealthy}=1",
                        "--timeout=4m");
    }

    private Pod deploy(String namespace, String app, String node, String podField) {
        bed.apply(workload("Deployment", namespace, app, node, podField));
        return podOf(namespace, app);
    }

    private static String workload(String kind, String namespace, String app, String node, String podField) {
        return """
                apiVersion: apps/v1
                kind: %1$s
                metadata: {name: %3$s, namespace: %2$s}
                spec:
                  selector: {matchLabels: {app: %3$s}}
                  template:
                    metadata: {labels: {app: %3$s}}
                    spec:
                      nodeSelector: {kubernetes.io/hostname: %4$s}
                      containers: [{name: app, image: none}]
                      %5$s
                """.formatted(kind, namespace, app, node, podField);
    }

    private Pod barePod(String node, String annotations) {
        bed.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: bare-%1$s, namespace: shop, labels: {app: bare-%1$s}, annotations: %2$s}
                spec: {nodeName: %1$s, containers: [{name: app, image: none}]}
                """.formatted(node, annotations));
        return podOf("shop", "bare-" + node);
    }

    private Pod podOf(String namespace, String app) {
        var pods = bed.client().pods().inNamespace(namespace).withLabel("app", app);
        return Wait.patiently("a running pod of " + app)
                .until(
                        () -> pods.list().getItems().stream()
                                .filter(this::isRunning)
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
    }

    private void breach(String node, Pod... worstFirst) {
        bed.stats().report(node, status(node, worstFirst));
    }

    /** Listed best first, so that the order of the list cannot pass for the order of eviction. */
    private static Map<String, Object> status(String node, Pod... worstFirst) {
        List<Map<String, String>> breaches = new ArrayList<>();
        for (Pod pod : worstFirst) {
            breaches.add(
                    0,
                    Map.of(
                            "namespace",
                            pod.getMetadata().getNamespace(),
                            "pod",
                            pod.getMetadata().getName(),
                            "uid",
                            pod.getMetadata().getUid(),
                            "container",
                            "app",
                            "reason",
                            SHARE,
                            "used",
                            (300 - 10 * breaches.size()) + "Mi",
                            "allowed",
                            "200Mi",
                            "since",
                            "2026-01-05T09:59:00Z"));
        }
        // A guard spares a workload's last pod, except on a node that is short of memory.
        Map<String, Object> status = RawStats.status(FakeNode.named(node), 10, node.startsWith("idle") ? 10 : 95);
        status.put("breaches", breaches);
        return status;
    }

    private void assertSparedOn(String node, Pod pod, String why) {
        breach(node, pod);
        assertSpared(pod, why);
    }

    private void assertSpared(Pod pod, String why) {
        awaitEvent(pod, WITHHELD, why);
        assertThat(messages(pod, SHARE)).hasSize(1);
        assertThat(isRunning(pod)).isTrue();
    }

    private void assertEvicted(Pod pod) {
        awaitEvent(pod, "Evicted", SHARE);
        assertThat(isRunning(pod)).isFalse();
    }

    private void awaitEvent(Pod pod, String reason, String text) {
        Wait.patiently(reason + " on " + pod.getMetadata().getName())
                .untilAsserted(() -> assertThat(messages(pod, reason)).anyMatch(message -> message.contains(text)));
    }

    private List<String> messages(Pod pod, String reason) {
        var about = Map.of("involvedObject.uid", pod.getMetadata().getUid(), "reason", reason);
        return bed.client().v1().events().inAnyNamespace().withFields(about).list().getItems().stream()
                .map(Event::getMessage)
                .toList();
    }

    private boolean isRunning(Pod pod) {
        Pod now = bed.client().resource(pod).get();
        return now != null
                && now.getMetadata().getDeletionTimestamp() == null
                && "Running".equals(now.getStatus().getPhase());
    }
}
