package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreferenceScorerTest {
    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void oneCoolZoneAndTwoWarm() {
        scene.node("a1").zone("a").cores(64).report();
        scene.node("a2").zone("a").cores(64).cpu(20).report();
        scene.node("b1").zone("b").cpu(60).report();
        scene.node("c1").zone("c").cpu(70).report();
    }

    @Test
    void aWeightOfOneWinsOverLoad() {
        assertThat(scene.ranked(pod("""
                affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference:
                  {matchExpressions: [{key: topology.kubernetes.io/zone, operator: NotIn, values: [a]}]}}]}}
                """))).containsExactly("b1", "c1");
    }

    @Test
    void preferredAntiAffinityWinsOverLoad() {
        TestPod web = pod("""
                affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm:
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}]}}
                """).label("app", "web");

        assertThat(scene.burst(web, 4)).isEqualTo(Map.of("a1", 1, "a2", 1, "b1", 1, "c1", 1));
    }

    @Test
    void aSoftSpreadComesOutEven() {
        assertThat(scene.burst(spread("ScheduleAnyway", "maxSkew: 1"), 9)).isEqualTo(Map.of("a1", 3, "b1", 3, "c1", 3));
    }

    @Test
    void aHardSpreadLeavesItsSkewToLoad() {
        assertThat(scene.burst(spread("DoNotSchedule", "maxSkew: 3").uses("10m"), 9))
                .isEqualTo(Map.of("a1", 4, "b1", 4, "c1", 1));
    }

    @Test
    void withTooFewDomainsEachTakesOnlyTheSkew() {
        TestPod web = spread("DoNotSchedule", "maxSkew: 1, minDomains: 4");
        scene.burst(web, 3);

        assertThat(scene.ranked(web)).isEmpty();
    }

    @Test
    void theFirstThreeReplicasGoToThreeNodesAndZones() {
        assertThat(scene.burst(pod().ofDeployment("web", "aaa"), 3)).containsOnlyKeys("a1", "b1", "c1");
        assertThat(scene.burst(pod().ownedBy("StatefulSet", "db"), 3)).containsOnlyKeys("a1", "b1", "c1");
        assertThat(scene.burst(pod().ownedBy("Job", "batch"), 3)).containsOnlyKeys("a1");
    }

    @Test
    void laterReplicasPutAtMostAThirdOnANodeAndHalfInAZone() {
        var landed = scene.burst(pod().ofDeployment("web", "aaa").uses("10m"), 30);

        assertThat(landed.get("a1")).isEqualTo(10);
        assertThat(landed.get("a1") + landed.get("a2")).isEqualTo(15);
    }

    @Test
    void aRolloutSpreadsItsOwnPodsWhateverTheOldOnesDo() {
        scene.running(pod().ofDeployment("web", "old"), "a1");

        assertThat(scene.burst(pod().ofDeployment("web", "new"), 3)).containsOnlyKeys("a1", "b1", "c1");
    }

    @Test
    void anOverloadedNodeIsNoRoomForAReplica() {
        scene.node("c1").zone("c").cpu(95).overloaded().report();

        assertThat(scene.burst(pod().ofDeployment("web", "aaa"), 3)).containsOnlyKeys("a1", "a2", "b1");
    }

    @Test
    void aSoftTaintOutweighsOneKindOfWishButNotTwo() {
        scene.node("b1").zone("b").taint("spot", "PreferNoSchedule").report();
        Stream.of("a1", "c1").forEach(node -> scene.running(pod().label("app", "web"), node));
        String wantsB = """
                affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference:
                  {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}}]}}
                """;
        String spreads = """
                topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1,
                  whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]
                """;

        assertThat(scene.ranked(pod(wantsB))).containsExactly("a1", "a2", "c1");
        assertThat(scene.ranked(pod(spreads))).containsExactly("a1", "a2", "c1");
        assertThat(scene.ranked(pod(wantsB + spreads))).containsExactly("b1");
    }

    @Test
    void whereEveryNodeHasItsShareOfTheReplicasTheyTakeTurns() {
        var pair = new TestCluster();
        pair.nodes(0, 60);

        assertThat(pair.burst(pod().ofDeployment("web", "aaa").uses("10m"), 10)).isEqualTo(Map.of("n0", 5, "n1", 5));
    }

    private static TestPod spread(String when, String fields) {
        return pod("topologySpreadConstraints: [{topologyKey: %s, whenUnsatisfiable: %s, labelSelector: {matchLabels: {app: web}}, %s}]"
                        .formatted(TestCluster.ZONE, when, fields))
                .label("app", "web");
    }
}
