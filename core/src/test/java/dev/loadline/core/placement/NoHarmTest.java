package dev.loadline.core.placement;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.score.LeavingPods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ordinary situations in which a hint could place worse than the scheduler alone. Nodes have 8 cores and 32Gi. */
class NoHarmTest {
    private final TestCluster scene = new TestCluster();

    private static TestPod web(String revision) {
        return pod().label("app", "web").ofDeployment("web", revision).uses("4400m");
    }

    /** Two replicas take 55% of n0 and n1, and a database 40% of n2. */
    private List<Pod> heavyReplicasBesideADatabase() {
        scene.nodes(55, 55, 40);
        List<Pod> old = List.of(scene.running(web("old"), "n0"), scene.running(web("old"), "n1"));
        scene.pass(1);
        scene.node("n0").cpu(55).lists(old.get(0), "4400m").report();
        scene.node("n1").cpu(55).lists(old.get(1), "4400m").report();
        return old;
    }

    @Test
    void aRolloutsNewPodsTakeThePlacesOfItsOldOnes() {
        List<Pod> old = heavyReplicasBesideADatabase();

        assertThat(scene.burst(web("new"), 1)).containsOnlyKeys("n0");
        scene.delete(old.get(0));

        assertThat(scene.burst(web("new"), 1)).containsOnlyKeys("n1");
        assertThat(scene.forecast("n0")).isCloseTo(55, within(0.1));
    }

    @Test
    void aScaleUpReplacesNothing() {
        heavyReplicasBesideADatabase();

        assertThat(scene.ranked(web("old"))).startsWith("n2");
    }

    @Test
    void aPodOfTheRevisionThatIsGoingTakesNoNewOnesPlace() {
        heavyReplicasBesideADatabase();
        scene.burst(web("new"), 1);

        Snapshot state = scene.placement.snapshot(scene.now);
        PodView late = PodViews.of(web("old").build());

        assertThat(LeavingPods.before(late, state.relatedTo(late)).byNode()).isEmpty();
    }

    @Test
    void whatASampleHoldsOfAPodThatHasGoneIsFreeUntilTheNextSample() {
        Pod gone = heavyReplicasBesideADatabase().get(0);

        scene.delete(gone);
        assertThat(scene.forecast("n0")).isCloseTo(0, within(0.1));

        scene.pass(1);
        scene.node("n0").cpu(30).report();
        assertThat(scene.forecast("n0")).isCloseTo(30, within(0.1));
    }

    @ParameterizedTest
    @CsvSource({"least-loaded, 40, n1", "least-loaded, 70, n0", "pack, 0, n0"})
    void theLastTenthStaysFreeWhileANodeThatWouldNotBeHighHasRoom(String strategy, int otherPercent, String first) {
        scene.nodes(10, otherPercent);
        scene.running(pod().requests("cpu", "7"), "n0");

        assertThat(scene.ranked(pod().requests("cpu", "500m").uses("500m").by(strategy)))
                .startsWith(first);
    }

    @Test
    void podsThatRequestMuchAndUseLittleLeaveTheCoolNodesToThoseThatWork() {
        scene.nodes(5, 5, 5, 70);

        Map<String, Integer> idle =
                scene.burst(pod().ownedBy("Job", "idle").requests("cpu", "1").uses("20m"), 16);
        Map<String, Integer> busy =
                scene.burst(pod().ownedBy("Job", "busy").requests("cpu", "1").uses("1"), 12);

        // The scheduler alone gives the hot node a quarter of each.
        assertThat(idle.get("n3")).isGreaterThanOrEqualTo(1);
        assertThat(busy.getOrDefault("n3", 0)).isLessThan(3);
    }

    @Test
    void aPodThatUsesWhatItRequestsGoesByLoadAlone() {
        scene.nodes(10, 40);
        scene.running(pod().requests("cpu", "5"), "n0");

        assertThat(scene.ranked(pod().requests("cpu", "1").uses("1"))).startsWith("n0");
        assertThat(scene.rank(pod().requests("cpu", "2").uses("20m")).named()).startsWith("n1");
    }

    @Test
    void whereEveryNodeIsOverloadedAPodGoesWhereItsMemoryFits() {
        scene.node("memory").cpu(10).memory("percent", 91).overloaded().report();
        scene.node("cpu").cpu(100).memory("percent", 60).overloaded().report();

        assertThat(scene.ranked(pod().requests("memory", "4Gi"))).containsExactly("cpu");
    }

    @Test
    void aThirdReplicaTakesTheOnlyNodeThatKeepsItApartThoughThatHasAGpu() {
        scene.nodes(10, 10);
        scene.node("gpu").offers("example.com/gpu", "1").report();
        scene.running(pod().requests("cpu", "4"), "gpu");
        TestPod replica = pod().ofDeployment("web", "aaa");
        scene.running(replica, "n0");
        scene.running(replica, "n1");

        assertThat(scene.ranked(replica)).containsExactly("gpu");
    }

    @ParameterizedTest
    @CsvSource({"20, n0", "60, dedicated"})
    void aPodThatOnlyToleratesATaintLeavesThatNodeFreeWhileAnotherIsCool(int othersPercent, String first) {
        scene.nodes(othersPercent, othersPercent);
        List.of("n0", "n1").forEach(node -> scene.running(pod().requests("cpu", "1"), node));
        scene.node("dedicated").taint("team", "NoSchedule").report();

        assertThat(scene.ranked(pod("tolerations: [{operator: Exists}]"))).startsWith(first);
    }

    @Test
    void anotherPodsAffinityDoesNotDrawEveryReplicaToOneNode() {
        scene.nodes(10, 10, 10);
        TestPod fond = pod(
                "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}]}}");
        scene.running(fond, "n0");
        scene.running(fond, "n0");
        scene.running(fond, "n1");

        assertThat(scene.burst(
                        pod().label("app", "web").ofDeployment("web", "aaa").uses("10m"), 12))
                .containsKeys("n0", "n1");
    }

    @Test
    void aLargeNewPodGoesToASmallEmptyNodeAsItWouldByItsRequests() {
        scene.node("small").cores(4).report();
        scene.node("large").cores(16).cpu(45).report();

        assertThat(scene.ranked(pod().ofDeployment("web", "aaa").requests("cpu", "2")))
                .startsWith("small");
    }

    @Test
    void whileAReplicaWithNoTermsIsOnItsWayOnlyTheSchedulerCanKeepTheNextApart() {
        scene.nodes(10, 20, 30);
        TestPod replica = pod().ofDeployment("web", "aaa");
        Pod missed = scene.stored(replica.build());
        scene.see(missed);

        assertThat(scene.placement
                        .admit(PodViews.of(replica.build()), "next", true, scene.now)
                        .whyNoDestination())
                .contains("on its way with no hint");

        scene.bind(missed, "n0");
        assertThat(scene.placement
                        .admit(PodViews.of(replica.build()), "next", true, scene.now)
                        .destination())
                .map(Ranking.Ranked::name)
                .contains("n1");
    }
}
