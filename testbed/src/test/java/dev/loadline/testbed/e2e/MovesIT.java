package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.api.PastEviction;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.net.TcpBalancer;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.MovesCluster;
import dev.loadline.testbed.sim.MovesCluster.App;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each case has a pool of its own, in which two pods use 22% each: at 95%, one must go. Evictions are few, since the
 * cluster has five a minute. The first tests change the installation, and the last ones kill leaders.
 */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MovesIT {
    private static final App WEB = App.using(22);
    private static final App SMALL = App.using(2);
    private static final String WITHHELD = "MoveWithheld";
    private static final String WOULD_MOVE = "WouldMove";
    private static final String STEADY = "operator.leaseDuration=10s,hints.warmUp=2s," + Shop.PATIENT_WEBHOOK;

    /** A pod that one rule keeps in place, and the words for it. */
    private record Row(String name, App app, String why) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row("opted-out", SMALL.label("loadline.dev/hints: disabled"), "not opted in"),
            new Row("warming", SMALL, "warm-up"),
            new Row("stateful", SMALL.kind("StatefulSet"), "belongs to a StatefulSet"),
            new Row("job", SMALL.kind("Job"), "belongs to a Job"),
            new Row("exempt", SMALL.label("keep: 'true'"), "exempts its labels"),
            new Row("never", SMALL.annotation("loadline.dev/move: never"), "on it forbids"),
            new Row("never-here", SMALL.in("pinned"), "on its namespace forbids"),
            new Row("karpenter", SMALL.annotation("karpenter.sh/do-not-disrupt: 'true'"), "karpenter.sh"),
            new Row(
                    "autoscaler",
                    SMALL.annotation("cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'"),
                    "safe-to-evict"),
            new Row(
                    "descheduler",
                    SMALL.annotation("descheduler.alpha.kubernetes.io/prefer-no-eviction: ''"),
                    "prefer-no-eviction"),
            new Row("data", SMALL.spec("volumes: [{name: data, emptyDir: {}}]"), "emptyDir"),
            new Row("lone", SMALL.replicas(1), "only Ready replica"),
            new Row("missing", SMALL, "only 1 of the 2 replicas"),
            new Row("rollout", SMALL, "a rollout of Deployment/rollout"),
            new Row("budget", SMALL, "disruption budget budget"));

    /** Pools whose other node cannot take the pod. */
    private static final List<Row> CLOSED = List.of(
            new Row("all-hot", WEB, "must stay under 75%"),
            new Row("tainted", WEB, "1 tainted"),
            new Row("cordoned", WEB, "cordoned"),
            new Row("full", WEB, "short of CPU"),
            new Row("zoned", WEB.spec("""
                    affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [\
                    {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}"""), "outside its node selector"),
            new Row(
                    "hog",
                    App.using(80).replicas(1).annotation("loadline.dev/move: allow"),
                    "would then be at 90% CPU"),
            new Row("quota", WEB.in("quota"), "ResourceQuota"));

    private static final List<String> PLAIN =
            List.of("read-only", "report", "observe", "stale", "ignored", "standby", "guarded", "killed");

    private Testbed bed;
    private MovesCluster cluster;
    private OperatorProcess reporting;

    @BeforeAll
    void install(Testbed bed) {
        this.bed = bed;
        cluster = bed.own(new MovesCluster(bed));
        bed.install(STEADY, "readOnly=true");
        reporting = launchOperator();
        List.of("shop", "pinned", "quota", "refusing")
                .forEach(name -> bed.addNamespace(name, Map.of(Keys.HINTS, "enabled")));
        var pools = new LinkedHashMap<String, App>();
        PLAIN.forEach(name -> pools.put(name, WEB));
        CLOSED.forEach(row -> pools.put(row.name(), row.app()));
        pools.put("refusing", WEB.in("refusing"));
        pools.put("dry", WEB);
        pools.forEach((pool, app) -> {
            cluster.addPool(pool, pool.equals("dry") ? "dry" : "evict");
            cluster.addApp(pool, pool, app);
        });
        cluster.addPool("mixed", "tight");
        cluster.addApp("mixed", "free", App.using(4));
        for (Row row : ROWS) {
            cluster.addPool(row.name(), "tight");
            cluster.addApp(row.name(), row.name(), row.app());
            cluster.addApp("mixed", row.name() + "-too", row.app());
        }
        cluster.startApps();
        pools.keySet()
                .forEach(pool -> cluster.addCoolNode(
                        pool, pool.equals("dry") ? "dry" : "evict", "b", pool.equals("all-hot") ? 88 : 10));
        cluster.addCoolNode("mixed", "tight", "b", 10);
        hinder();
    }

    @Test
    @Order(1)
    void aMistypedPolicyIsRefusedWithTheValidFormsAndEveryOldSpellingIsTaken() {
        String wrong = refusal(
                "staleAfter: 3min, taint: {effect: NoExecute, after: '60'}, guards: {swap: {action: Kill}}, hints: {strategy: packed}, rebalance: {action: Move}");

        assertThat(wrong)
                .contains(
                        "such as 90s, 3m or 1m30s",
                        "PreferNoSchedule or NoSchedule",
                        "Ignore, Report or Evict",
                        "prefer-last, pack,")
                .contains("spec.staleAfter", "spec.taint.after", "spec.guards.swap.action", "spec.rebalance.action")
                .doesNotContain("(?i)");
        assertThat(
                        refusal(
                                "staleAfter: ' 1H 30M', taint: {effect: noschedule, after: '0'}, guards: {memory: {action: EVICT}}, hints: {strategy: 'Least_Host_CPU '}, rebalance: {after: 1.5m}"))
                .isEmpty();
    }

    @Test
    @Order(2)
    void aReadOnlyInstallSaysWhatWouldMove() {
        reporting.awaitReady();
        cluster.load("read-only", 95);

        cluster.awaitEvent("read-only", WOULD_MOVE, "to read-only-cool (CPU 10% to 32%)");

        assertThat(reporting.process().log()).doesNotContainIgnoringCase("forbidden");
        cluster.load("read-only", 50);
        reporting.process().terminate();
    }

    @Test
    @Order(3)
    void evictWithoutTheHelmValueOnlyReportsAndThePolicySaysWhy() {
        bed.install(STEADY);
        reporting = startOperator(bed.release().operator());
        cluster.load("report", 95);

        cluster.awaitEvent(
                "report",
                WOULD_MOVE,
                "which uses 22000m of CPU, from report (CPU 95% to 73%) to report-cool (CPU 10% to 32%)");
        Wait.patiently("the column")
                .untilAsserted(() -> assertThat(bed.kubectl().run("get", "nrs", "report", "-o=wide"))
                        .containsPattern("POLICY +TAINTED +MOVES")
                        .containsPattern("evict +(true|false) +WouldMove"));
        Wait.patiently("the policy's status")
                .untilAsserted(() -> assertThat(bed.kubectl()
                                .run("get", "loadpolicy", "evict", "-o=jsonpath={.status.conditions[0].message}"))
                        .contains("rebalance.allowEviction=true"));
        assertThat(bed.shell(DocExamples.blockContaining("docs/moves.md", "kubectl get events"))
                        .out())
                .containsOnlyOnce("Would move shop/report-");
        assertThat(reporting.metrics().sum("loadline_rebalance_would_move_total"))
                .isEqualTo(1);

        cluster.load("report", 50);
        Wait.patiently("the condition to go")
                .until(() ->
                        !bed.kubectl().run("get", "nrs", "report", "-o=wide").contains(WOULD_MOVE));
        reporting.process().terminate();
    }

    @Test
    @Order(4)
    void observeModeOnlyReports() {
        bed.install(STEADY, "rebalance.allowEviction=true", "guards.allowEviction=true");
        cluster.load("observe", 95);
        OperatorProcess operator = startOperator(bed.release().operator().withEnv("LOADLINE_MODE", "observe"));

        cluster.awaitEvent("observe", WOULD_MOVE, "observe-cool");

        cluster.load("observe", 50);
        Wait.patiently("the node to cool")
                .until(() -> bed.kubectl()
                        .run("get", "nrs", "observe", "-o=jsonpath={.status.cpu.percent}")
                        .equals("50"));
        operator.process().terminate();
        assertThat(cluster.evicted()).isEmpty();
    }

    @Test
    @Order(5)
    void nothingMovesUntilTheApiServerReachesTheWebhookAndThenTheStandbySteersThroughAScaleUp() {
        // Its agent dies while no operator runs, so the next one finds a sample that looks new.
        bed.stats().writeOnce("stale", cluster.status("stale", 95));
        bed.replicas().webhook().set(TcpBalancer.Mode.REFUSE);
        cluster.load("standby", 95);
        List.of("ignored", "dry").forEach(pool -> cluster.load(pool, 95));
        CLOSED.forEach(row -> cluster.load(row.name(), 95));
        ROWS.forEach(row -> cluster.load(row.name(), 91));
        List<OperatorProcess> replicas = List.of(launchOperator(), launchOperator());
        replicas.forEach(bed.replicas()::admit);
        cluster.reportAgain();

        cluster.awaitEvent("standby", WITHHELD, "does not reach a webhook");
        assertThat(cluster.evicted()).isEmpty();

        OperatorProcess standby = replicas.get(replicas.get(0) == leader() ? 1 : 0);
        bed.replicas().webhook().routeTo(() -> List.of(standby.webhookPort()));
        bed.replicas().webhook().set(TcpBalancer.Mode.FORWARD);
        cluster.awaitMove("standby", "Open");
        bed.client()
                .apps()
                .deployments()
                .inNamespace("shop")
                .withName("standby")
                .scale(3);
        cluster.awaitMove("standby", "Ready");

        cluster.awaitEvent("standby", "Moved", "(CPU 95% to 73%) to standby-cool");
        Wait.patiently("two pods on the cool node")
                .untilAsserted(() -> assertThat(cluster.podsOn("standby-cool"))
                        .hasSize(2)
                        .anySatisfy(pod -> assertThat(pod.getMetadata().getAnnotations())
                                .containsEntry(Keys.MOVED_FROM, "standby")));
        assertThat(cluster.podsOn("standby")).hasSize(1);
        assertThat(standby.metrics().sum("loadline_webhook_reviews_total", "outcome=\"applied\""))
                .isGreaterThanOrEqualTo(2);

        bed.replicas()
                .webhook()
                .routeTo(() -> bed.replicas().alive().stream()
                        .map(OperatorProcess::webhookPort)
                        .toList());
        cluster.load("refusing", 95);
        cluster.load("mixed", 91);
    }

    static List<Row> hindered() {
        return Stream.concat(ROWS.stream(), CLOSED.stream()).toList();
    }

    @ParameterizedTest
    @MethodSource("hindered")
    @Order(6)
    void aPodThatMayNotMoveOrHasNowhereToGoStaysAndItsNodeSaysWhyOnce(Row row) {
        cluster.awaitEvent(row.name(), WITHHELD, row.why());

        assertThat(cluster.events(row.name(), WITHHELD))
                .singleElement()
                .asString()
                .contains("/" + row.name() + "-");
    }

    @Test
    @Order(6)
    void aTeamThatMayViewOnlyItsNamespaceLearnsThatItsNodeIsHotAndWhyThePodStays() {
        bed.kubectl().run("create", "rolebinding", "team", "--clusterrole=view", "--user=team", "--namespace=shop");
        cluster.awaitEvent("all-hot", "OverloadsNode", "it uses 22000m of CPU and requests 100m of CPU");

        Wait.patiently("the answer")
                .untilAsserted(() -> assertThat(whyAsTeam("all-hot"))
                        .contains(
                                "Its node all-hot is overloaded",
                                "must stay under 75%",
                                "is not known, since you may not read nodes")
                        .doesNotContain("not opted in"));
        // The team cannot see the install's short warm-up.
        podsOf("budget").forEach(bed.kubelet()::backdate);
        assertThat(whyAsTeam("budget"))
                .contains("It cannot be moved: the disruption budget budget allows no eviction now.");
        assertThat(whyAsTeam("opted-out")).contains("It cannot be moved: it is not opted in");
    }

    /** Each hindered pod there is enough alone, and lighter than the free one, so it would go first. */
    @Test
    @Order(7)
    void besideEveryKindOfHinderedPodTheFreeOneGoes() {
        cluster.awaitMove("mixed", "Ready");

        assertThat(cluster.appsEvictedIn("mixed")).containsExactly("free");
    }

    @Test
    @Order(8)
    void aGuardWaitsForTheMoveInItsWorkload() {
        cluster.load("guarded", 95);
        String moving = cluster.awaitMove("guarded", "Open").pod;
        cluster.breach(
                "guarded",
                cluster.podsOn("guarded").stream()
                        .filter(pod -> !pod.getMetadata().getName().equals(moving))
                        .findFirst()
                        .orElseThrow());

        List<PastEviction> both = Wait.patiently("the guard's eviction")
                .until(
                        () -> cluster.stored("guarded"),
                        stored -> stored.stream().anyMatch(past -> past.move == null));

        assertThat(both.get(0).move).isNull();
        assertThat(Instant.parse(both.get(0).at)).isAfterOrEqualTo(Instant.parse(both.get(1).move.endedAt));
    }

    @Test
    @Order(9)
    void aMoveWhoseReplacementIsRefusedIsUndoneAndItsWorkloadBacksOff() {
        cluster.awaitMove("refusing", "Undone");

        cluster.awaitEvent("refusing", "MoveUndone", "ValidatingAdmissionPolicy 'refusing'");
        cluster.awaitEvent("refusing", "MoveFailed", "Deployment/refusing backs off");
        cluster.awaitEvent("refusing", WITHHELD, "backed off for 60m");
    }

    @Test
    @Order(10)
    void leadersKilledBeforeAndAfterTheEvictionMakeOnlyOneAndTheReplacementRests() {
        cluster.load("killed", 95);
        OperatorProcess first = leader();
        cluster.awaitMove("killed", "Open");
        first.close();
        startOperator(bed.release().operator());

        OperatorProcess second = leader();
        Wait.patiently("the eviction")
                .pollInterval(Duration.ofMillis(50))
                .until(() -> !cluster.appsEvictedIn("killed").isEmpty());
        second.close();
        cluster.awaitMove("killed", "Ready");
        cluster.load("killed", 30);
        cluster.load("killed-cool", 95);

        cluster.awaitEvent("killed-cool", WITHHELD, "stays for an hour");
    }

    @Test
    @Order(11)
    void inAllThatTimeNoOtherPodWasEvictedAndThePaceHeld() {
        List<MovesCluster.Evicted> evicted = cluster.evicted();

        assertThat(evicted)
                .extracting(MovesCluster.Evicted::app)
                .containsExactlyInAnyOrder("standby", "free", "guarded", "guarded", "killed");
        List<Instant> starts = Stream.of("standby", "mixed", "refusing", "guarded", "killed")
                .flatMap(node -> cluster.stored(node).stream())
                .map(past -> Instant.parse(past.at))
                .sorted()
                .toList();
        assertThat(Duration.between(starts.get(0), starts.get(5))).isGreaterThan(Duration.ofMinutes(1));
        assertThat(cluster.events("dry", WOULD_MOVE)).hasSize(1);
        assertThat(hindered())
                .allSatisfy(
                        row -> assertThat(cluster.events(row.name(), WITHHELD)).hasSize(1));
    }

    private void hinder() {
        bed.apply(MovesCluster.policy("evict", "", "guards: {memory: {action: Evict}}")
                + MovesCluster.policy("dry", "", "dryRun: true")
                + MovesCluster.policy(
                        "tight", "", "cpu: {high: 90}, guards: {exempt: {podSelector: {matchLabels: {keep: 'true'}}}}")
                + """
                ---
                {apiVersion: v1, kind: ResourceQuota, metadata: {name: full, namespace: quota}, spec: {hard: {pods: 2}, scopes: [NotTerminating]}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: filler, namespace: default}
                spec: {nodeName: full-cool, containers: [{name: app, image: none, resources: {requests: {cpu: 100}}}]}
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: refusing}
                spec:
                  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
                  validations: [{expression: "request.namespace != 'refusing'"}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: refusing}
                spec: {policyName: refusing, validationActions: [Deny]}
                """);
        patch("/api/v1/namespaces/pinned", "metadata: {annotations: {loadline.dev/move: never}}");
        patch("/api/v1/nodes/ignored", "metadata: {annotations: {loadline.dev/ignore: 'true'}}");
        patch("/api/v1/nodes/cordoned-cool", "spec: {unschedulable: true}");
        patch("/api/v1/nodes/tainted-cool", "spec: {taints: [{key: gpu, effect: NoSchedule}]}");
        for (String suffix : List.of("", "-too")) {
            patch(
                    "/apis/apps/v1/namespaces/shop/deployments/rollout" + suffix,
                    "spec: {paused: true, template: {metadata: {annotations: {next: 'yes'}}}}");
            patch(
                    statusOf(podsOf("missing" + suffix).get(1)),
                    "status: {conditions: [{type: Ready, status: 'False'}]}");
            podsOf("warming" + suffix)
                    .forEach(pod -> patch(
                            statusOf(pod),
                            "status: {containerStatuses: [{name: app, image: none, imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: '%s'}}}]}"
                                    .formatted(Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS))));
            bed.client().resource("""
                    apiVersion: policy/v1
                    kind: PodDisruptionBudget
                    metadata: {name: budget%1$s, namespace: shop}
                    spec: {maxUnavailable: 0, selector: {matchLabels: {app: budget%1$s}}}
                    """.formatted(suffix)).create();
        }
    }

    private String refusal(String fields) {
        return bed.shell(
                        "kubectl apply --dry-run=server --filename=- <<'END'\n---\n{apiVersion: loadline.dev/v1alpha1, kind: LoadPolicy, metadata: {name: typed}, spec: {%s}}\nEND"
                                .formatted(fields))
                .err();
    }

    private void patch(String path, String yaml) {
        Map<?, ?> fields = bed.client().getKubernetesSerialization().unmarshal("---\n" + yaml, Map.class);
        MergePatch.send(bed.client(), path, fields);
    }

    private List<Pod> podsOf(String app) {
        return bed.client()
                .pods()
                .inNamespace("shop")
                .withLabel("app", app)
                .list()
                .getItems();
    }

    private String whyAsTeam(String app) {
        return Plugin.run(
                        Plugin.kubectl(bed),
                        "why",
                        "shop/" + podsOf(app).get(0).getMetadata().getName(),
                        "--as=team")
                .out();
    }

    private static String statusOf(Pod pod) {
        return "/api/v1/namespaces/shop/pods/%s/status"
                .formatted(pod.getMetadata().getName());
    }

    private OperatorProcess leader() {
        return Wait.patiently("a leader")
                .until(bed.replicas()::leader, Optional::isPresent)
                .orElseThrow();
    }

    private OperatorProcess launchOperator() {
        return bed.launchOperator(quick(bed.release().operator()));
    }

    private OperatorProcess startOperator(Launch launch) {
        return bed.startOperator(quick(launch));
    }

    private static Launch quick(Launch launch) {
        return launch.withEnv("LOADLINE_FALL_AFTER", "2s").withEnv("LOADLINE_REBALANCE_READY_TIMEOUT", "30s");
    }
}
