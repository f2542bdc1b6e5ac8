package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Situations in which a hint could place a pod worse than the scheduler alone, or make a request fail. Each test has its
 * own namespace and its own nodes, of 8 cores each.
 */
@EndToEnd(shared = true)
class NeverWorseIT {
    private static final String OWN_PREFERENCE =
            "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution:"
                    + " [{weight: 5, preference: {matchExpressions: [{key: %s, operator: In, values: [any-0]}]}}]}}";

    private static final String IN_ANY = "nodeSelector: {pool: any}, ";

    private Testbed bed;
    private Case any;

    @BeforeAll
    void addAPool(Testbed testbed) {
        bed = testbed;
        any = new Case("any", 10, 20);
    }

    @Test
    void aNewNodeWithNoStatsGetsAtLeastItsShare() {
        var test = new Case("new", 60, 60);
        bed.add(test.pool.fake(2));
        test.shop.awaitLabelled(List.of("new-2"));
        test.awaitReason("Prefers new-2");

        assertThat(byNode(test.shop.job("work", 6, test.spec("100m"))).get("new-2"))
                .isGreaterThanOrEqualTo(2);
    }

    @Test
    void podsOfACustomOwnerBehindOneServiceStayApart() {
        var test = new Case("service", 0, 60, 70);
        bed.apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: db, namespace: service}
                spec: {clusterIP: None, selector: {app: db}}
                """);
        Pod draft = test.shop.draft("db", "", test.spec("100m"));
        draft.getMetadata().setName(null);
        draft.getMetadata().setGenerateName("db-");
        draft.getMetadata()
                .getOwnerReferences()
                .add(new OwnerReference("example.com/v1", false, true, "Database", "db", "1"));
        bed.client().resource(draft).create();
        Wait.patiently("the Service to be known")
                .until(() -> Shop.reason(bed.client().resource(draft).dryRun().create())
                        .contains("best of 2 nodes"));

        bed.client().resource(draft).create();
        bed.client().resource(draft).create();

        assertThat(byNode(test.shop.bound("db", 3))).hasSize(3);
    }

    @Test
    void anIdleGpuNodeKeepsRoomForAGpuPod() {
        var test = new Case("gpu", 0, 60, 60, 60);
        var gpu = Map.of("example.com/gpu", "1");
        MergePatch.send(
                bed.client(),
                "/api/v1/nodes/gpu-0/status",
                Map.of("status", Map.of("capacity", gpu, "allocatable", gpu)));
        test.awaitReason("best of 3 nodes");
        test.annotateNamespace(Keys.EXPECTED_CPU + "=100m", "use 100m");

        // The scheduler alone gives each of the four equal nodes three.
        assertThat(byNode(test.shop.job("work", 12, test.spec("1"))).getOrDefault("gpu-0", 0L))
                .isLessThanOrEqualTo(3);
        assertThat(test.place(
                        "train",
                        "containers: [{name: main, image: none, resources: {limits: {cpu: 4, example.com/gpu: 1}}}]"))
                .isEqualTo("gpu-0");
    }

    @Test
    void aRolloutsPodsTakeThePlacesOfTheOldOnesAndLeaveTheDatabaseAlone() {
        var test = new Case("rollout", 0, 0, 40);
        test.annotateNamespace(Keys.EXPECTED_CPU + "=4400m", "use 4400m");
        List<Pod> old = test.shop.deploy("web", 2, test.spec("1"));
        for (Pod pod : old) {
            String node = pod.getSpec().getNodeName();
            Map<String, Object> status = RawStats.status(FakeNode.named(node), 55, 10);
            status.put(
                    "pods",
                    List.of(Map.of(
                            "namespace", "rollout", "name", pod.getMetadata().getName(), "cpu", "4400m")));
            bed.stats().report(node, status);
            test.shop.awaitReason("nodeSelector: {kubernetes.io/hostname: %s}".formatted(node), "55% of 8 cores");
        }

        bed.kubectl().run("rollout", "restart", "deployment/web", "--namespace=rollout");
        bed.kubectl().run("rollout", "status", "deployment/web", "--namespace=rollout");

        List<Pod> pods = test.shop.bound("web", 2);
        assertThat(byNode(pods)).containsOnlyKeys("rollout-0", "rollout-1");
        assertThat(pods)
                .allMatch(pod -> pod.getMetadata().getAnnotations().containsKey("kubectl.kubernetes.io/restartedAt"));
    }

    @Test
    void podsWithLargeRequestsLeaveRoomOnEveryNodeForAHardSpread() {
        var test = new Case("tenth", 0, 40, 40);
        test.annotateNamespace(Keys.EXPECTED_CPU + "=10m", "use 10m");
        test.shop.job("idle", 16, test.spec("500m"));

        List<Pod> spread = test.shop.deploy(
                "web",
                3,
                test.spec("500m")
                        + ", topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]");

        assertThat(byNode(spread)).hasSize(3);
    }

    @Test
    void aNodeWhoseKubeletRejectsPodsIsLeftOut() {
        var test = new Case("rejects", 0, 50);
        for (int i = 0; i < 3; i++) {
            assertThat(test.place("try-" + i, test.spec("100m"))).isEqualTo("rejects-0");
            test.patchStatus("try-" + i, "{phase: Failed, reason: UnexpectedAdmissionError, containerStatuses: null}");
        }

        test.awaitReason("left out rejects-0, whose kubelet rejected 3 or more pods");
        assertThat(test.place("next", test.spec("100m"))).isEqualTo("rejects-1");
    }

    @Test
    void roomThatIsKeptForAPreemptorIsNotOffered() {
        var test = new Case("preempt", 0);
        bed.apply(
                "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}");
        Pod victim = test.shop.draft("victim", "", test.spec("4"));
        victim.getMetadata().getFinalizers().add("example.com/slow");
        bed.client().resource(victim).create();
        test.shop.bound("victim", 1);
        Wait.patiently("the priority class")
                .ignoreExceptions()
                .until(() ->
                        test.shop.createPod("preemptor", "", test.spec("6") + ", priorityClassName: urgent") != null);
        Wait.patiently("the nomination")
                .until(() -> test.shop.pod("preemptor").getStatus().getNominatedNodeName() != null);

        Wait.patiently("no hint")
                .untilAsserted(() -> assertThat(Shop.reason(test.trial("3"))).contains("1 short of CPU"));
        test.shop.createPod("late", "", test.spec("3"));
        Pod judged = Wait.patiently("the scheduler's verdict")
                .until(
                        () -> test.shop.pod("late"),
                        pod -> !pod.getStatus().getConditions().isEmpty());
        assertThat(judged.getSpec().getNodeName()).isNull();
    }

    @Test
    void whenTheFirstChoiceIsOutTheSecondBeatsAThirdWithFewerRequests() {
        var test = new Case("order", 0, 20, 40);
        var plain = new Shop(bed, "order-plain", false);
        plain.createPod("filler", "", "nodeName: order-1, " + test.spec("7"));
        Pod hinted = test.trial("100m");
        assertThat(Shop.hinted(hinted)).containsExactly("order-0", "order-1", "order-2");
        Pod pod = plain.draft(
                "second",
                "",
                test.spec("100m")
                        + ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
                        + " [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [order-0]}]}]}}}");
        pod.getSpec()
                .getAffinity()
                .getNodeAffinity()
                .setPreferredDuringSchedulingIgnoredDuringExecution(preferred(hinted));

        bed.client().resource(pod).create();

        assertThat(byNode(plain.bound("second", 1))).containsOnlyKeys("order-1");
    }

    @Test
    void aResizeThatTheKubeletRefusedTakesNoRoom() {
        assumeTrue(
                Integer.parseInt(bed.client().getKubernetesVersion().getMinor().replace("+", "")) >= 33,
                "Resizing is on from 1.33");
        var test = new Case("resize", 0);
        test.place("grown", test.spec("7"));
        Wait.patiently("the pod to run")
                .until(() -> "Running".equals(test.shop.pod("grown").getStatus().getPhase()));
        test.patchStatus("grown", """
                conditions: [{type: PodResizePending, status: "True", reason: Infeasible}]
                containerStatuses:
                - {name: main, image: none, imageID: "", ready: true, restartCount: 0, state: {running: {}},
                   allocatedResources: {cpu: "1"}, resources: {requests: {cpu: "1"}}}
                """);

        Wait.patiently("a hint")
                .untilAsserted(() -> assertThat(Shop.hinted(test.trial("6"))).containsExactly("resize-0"));
        assertThat(test.place("next", test.spec("6"))).isEqualTo("resize-0");
    }

    @Test
    void creationsThatAQuotaRefusesAddNoLoad() {
        var test = new Case("quota", 10);
        bed.apply(
                "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: none, namespace: quota}, spec: {hard: {pods: 0}}}");
        var quota = bed.client().resourceQuotas().inNamespace("quota").withName("none");
        Wait.patiently("the quota")
                .until(() -> quota.require().getStatus().getUsed().containsKey("pods"));
        var onlooker = bed.client()
                .resource(any.shop.draft("onlooker", "", test.spec("100m")))
                .dryRun();
        Wait.patiently("the operator to know the quota").untilAsserted(() -> {
            assertThatThrownBy(() -> test.shop.createPod("refused", "", test.spec("100m")))
                    .hasMessageContaining("exceeded quota");
            assertThat(Shop.reason(onlooker.create())).doesNotContain("new pod");
        });

        bed.apply(
                "---\n{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: quota}, spec: {replicas: 20,"
                        + " selector: {matchLabels: {app: web}}, template: {%s}}}"
                                .formatted(Shop.template("web", "", test.spec("100m"))));
        Wait.patiently("several refusals")
                .until(() -> bed.client()
                                .v1()
                                .events()
                                .inNamespace("quota")
                                .withField("reason", "FailedCreate")
                                .list()
                                .getItems()
                                .size()
                        >= 5);

        assertThat(Shop.reason(onlooker.create())).contains("Prefers quota-0").doesNotContain("new pod");
    }

    @Test
    void preferFirstMovesOnBeforeTheNodeIsOverloaded() {
        var test = new Case("first", 5, 5);
        test.annotateNamespace(Keys.STRATEGY + "=prefer-first", "by prefer-first");
        test.annotateNamespace(Keys.EXPECTED_CPU + "=401m", "use 401m");

        // Sixteen pods bring a node to 85%, and one more to 90%.
        assertThat(byNode(test.shop.job("work", 24, test.spec("10m"))))
                .isEqualTo(Map.of("first-0", 16L, "first-1", 8L));
    }

    @Test
    void aLaterWebhooksNodeSelectorIsFollowedAndThePodCountsOnce() {
        var test = new Case("later", 0, 50);
        bed.own(new LaterWebhook(bed, "later", """
                [{"op": "add", "path": "/spec/nodeSelector/kubernetes.io~1hostname", "value": "later-1"}]"""));
        test.awaitReason("Prefers later-1");

        assertThat(Shop.steeredTo(test.shop.job("work", 1, test.spec("100m")).get(0)))
                .containsExactly("later-1");
        test.awaitReason("with 1 new pod and this pod");
        assertThat(Shop.reason(bed.client()
                        .resource(any.shop.draft("onlooker", "", test.spec("100m")))
                        .dryRun()
                        .create()))
                .contains("Prefers later-0")
                .doesNotContain("new pod");
    }

    @Test
    void aDebugCopyGetsNewTermsInPlaceOfTheOld() {
        var test = new Case("debug", 0, 40);
        test.place("original", test.spec("100m"));
        test.pool.report(0, 70);
        test.awaitReason("Prefers debug-1");

        bed.kubectl()
                .run("debug", "original", "--namespace=debug", "--copy-to=copy", "--image=none", "--profile=general");

        assertThat(preferred(test.shop.pod("copy")))
                .extracting(term -> term.getPreference().getMatchExpressions().stream()
                        .flatMap(rule -> rule.getValues().stream())
                        .toList())
                .containsExactly(List.of(), List.of("debug-1"), List.of("debug-1", "debug-0"));
    }

    @Test
    void onlyPodsThatAListedSchedulerWillPlaceNowGetTerms() {
        Pod gated = any.shop.createPod("gated", "", IN_ANY + "schedulingGates: [{name: example.com/queue}]");
        Pod foreign = any.shop.createPod("foreign", "", IN_ANY + "schedulerName: volcano");

        assertThat(List.of(gated, foreign)).allMatch(pod -> pod.getSpec().getAffinity() == null);
        assertThat(Shop.reason(gated)).contains("scheduling gate");
        assertThat(Shop.reason(foreign)).contains("hints.schedulers");
        assertThat(Shop.steeredTo(any.shop.createPod("listed", "", IN_ANY + "schedulerName: second")))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBarePodCanBeAppliedAgain(boolean serverSide) {
        var specs = List.of(
                OWN_PREFERENCE.formatted("kubernetes.io/hostname"),
                OWN_PREFERENCE.formatted(Keys.NODE),
                "affinity: {}",
                "affinity: null");
        String manifests = IntStream.range(0, specs.size())
                .mapToObj(i -> "---\n{apiVersion: v1, kind: Pod, %s}\n"
                        .formatted(Shop.template(
                                "applied", "name: applied-%s-%d".formatted(serverSide, i), IN_ANY + specs.get(i))))
                .collect(Collectors.joining());

        for (int time = 0; time < 2; time++) {
            bed.kubectl().pipe(manifests, "apply", "--namespace=any", "--server-side=" + serverSide, "-f-");
        }

        Pod fond = any.shop.pod("applied-" + serverSide + "-0");
        assertThat(preferred(fond)).hasSize(1);
        assertThat(Shop.reason(fond)).contains("has no controller");
        assertThat(Shop.steeredTo(any.shop.pod("applied-" + serverSide + "-2"))).isNotEmpty();
    }

    @Test
    void aPodWithAnnotationsJustUnderTheLimitIsCreated() {
        Pod pod = any.shop.draft("large", "", IN_ANY);
        pod.getMetadata().getAnnotations().put("big", "x".repeat((256 << 10) - 10));

        bed.client().resource(pod).create();

        assertThat(any.shop.bound("large", 1).get(0).getMetadata().getAnnotations())
                .containsOnlyKeys("big");
    }

    private static List<PreferredSchedulingTerm> preferred(Pod pod) {
        return pod.getSpec().getAffinity().getNodeAffinity().getPreferredDuringSchedulingIgnoredDuringExecution();
    }

    private static Map<String, Long> byNode(List<Pod> pods) {
        return pods.stream().collect(Collectors.groupingBy(pod -> pod.getSpec().getNodeName(), Collectors.counting()));
    }

    /** An opted-in namespace and a pool of nodes, of one name. */
    private final class Case {
        private final Pool pool;
        private final Shop shop;

        /** Returns once the webhook knows every node's load. */
        Case(String name, int... cpuPercents) {
            pool = new Pool(bed, name).withNodesAt(cpuPercents);
            shop = new Shop(bed, name, true);
            for (int i = 0; i < cpuPercents.length; i++) {
                int index = i;
                Wait.patiently(pool.node(index) + " to be judged")
                        .until(() -> bed.node(pool.node(index))
                                .getMetadata()
                                .getLabels()
                                .keySet()
                                .containsAll(List.of(Keys.NODE, Keys.LOAD)));
            }
            awaitReason("Prefers " + name);
        }

        String spec(String cpuRequest) {
            return "nodeSelector: {pool: %s}, containers: [{name: main, image: none, resources: {requests: {cpu: %s}}}]"
                    .formatted(pool.name(), cpuRequest);
        }

        Pod trial(String cpuRequest) {
            return bed.client()
                    .resource(shop.draft("trial", "", spec(cpuRequest)))
                    .dryRun()
                    .create();
        }

        void awaitReason(String words) {
            shop.awaitReason(spec("100m"), words);
        }

        void annotateNamespace(String annotation, String wordsInReason) {
            bed.kubectl().run("annotate", "namespace", pool.name(), annotation);
            awaitReason(wordsInReason);
        }

        /** Creates a pod, and returns the node that the scheduler binds it to. */
        String place(String name, String spec) {
            shop.createPod(name, "", spec);
            return shop.bound(name, 1).get(0).getSpec().getNodeName();
        }

        void patchStatus(String pod, String yaml) {
            Object status = bed.client().getKubernetesSerialization().unmarshal("---\n" + yaml, JsonNode.class);
            MergePatch.send(
                    bed.client(),
                    "/api/v1/namespaces/%s/pods/%s/status".formatted(pool.name(), pod),
                    Map.of("status", status));
        }
    }
}
