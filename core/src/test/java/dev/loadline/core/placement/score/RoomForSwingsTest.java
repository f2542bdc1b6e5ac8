package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import dev.loadline.core.placement.cache.PlacementSettings;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The node "asleep" is at 5% and holds a pod of the workload "bursty". The node "steady" is at 30%. */
class RoomForSwingsTest {
    private static final TestPod BURSTY = pod().ownedBy("Job", "bursty");

    @Test
    void aBurstyPodKeepsAwayFromAnotherThatIsAsleep() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS, "3175m");

        assertThat(scene.ranked(BURSTY)).containsExactly("steady", "asleep");
        assertThat(scene.rank(BURSTY).reason()).contains("31% CPU", "(88% CPU with 4500m of room for swings)");
    }

    @Test
    void packCountsTheSwingWithNoMargin() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS, "3175m");

        assertThat(scene.rank(pod().ownedBy("Job", "bursty").by("pack")).nodes())
                .extracting(node -> node.name() + ": " + node.figure())
                .anyMatch(line -> line.startsWith("steady: ") && line.contains("3000m of room for swings"));
    }

    @Test
    void withTheSwitchOffOnlyThePresentLoadCounts() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS.withRoomForSwings(false), "3175m");

        assertThat(scene.ranked(BURSTY)).containsExactly("asleep", "steady");
        assertThat(scene.rank(BURSTY).reason()).doesNotContain("swings");
    }

    @Test
    void steadyLoadIsPlacedJustAsWithTheSwitchOff() {
        TestCluster on = cluster(PlacementSettings.DEFAULTS, "170m");
        TestCluster off = cluster(PlacementSettings.DEFAULTS.withRoomForSwings(false), "170m");

        assertThat(on.rank(BURSTY)).isEqualTo(off.rank(BURSTY));
        assertThat(on.burst(BURSTY, 50)).isEqualTo(off.burst(BURSTY, 50)).containsOnlyKeys("asleep", "steady");
    }

    @Test
    void aLimitBoundsTheSwing() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS, "3175m");
        TestPod limited = pod("containers: [{resources: {requests: {cpu: 10m}, limits: {cpu: 600m}}}]")
                .ownedBy("Job", "bursty");

        assertThat(scene.rank(limited).reason()).contains("750m of room for swings");
    }

    /** Two swings of 3 cores at once are 6, and the pod that is there brings 3 of doubt: 1.5 x root of (36 + 9). */
    @Test
    void replicasAreTakenToBurstTogether() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS, "3175m");

        assertThat(scene.rank(BURSTY).nodes().get(1).figure()).contains("10062m of room for swings");
    }

    /** One pod of two swings by 3 cores, so each is doubted by the root of 4.5, and its node leaves 1.5 times that. */
    @Test
    void aPodThatHasNotYetSwungIsDoubtedWhereOthersDo() {
        TestCluster scene = cluster(PlacementSettings.DEFAULTS, "3175m");
        scene.running(pod().ownedBy("Job", "quiet"), "steady");

        assertThat(scene.rank(pod().ownedBy("Job", "new")).reason()).contains("steady", "3182m of room for swings");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 30})
    void oneHotReplicaOfThirtyIsNoSwing(int nodes) {
        TestCluster scene = thirtyReplicas(nodes, (minute, replica) -> replica == 0 ? 3 : 0.1);

        assertThat(scene.usage.estimate(PodViews.of(BURSTY.build()), scene.now).swingCores())
                .isLessThan(0.01);
        assertThat(scene.ranked(BURSTY).get(0)).isNotIn("busy", "n0");
    }

    @Test
    void replicasOfWhichAThirdBurstSwingByAThird() {
        TestCluster scene = thirtyReplicas(30, (minute, replica) -> minute == 10 && replica < 10 ? 3.1 : 0.1);

        assertThat(scene.usage.estimate(PodViews.of(BURSTY.build()), scene.now).swingCores())
                .isBetween(0.8, 1.0);
    }

    @Test
    void replicasThatBurstTogetherKeepTheirSwingWhichStillSendsNoPodToABusyNode() {
        TestCluster scene = thirtyReplicas(5, (minute, replica) -> minute == 10 ? 1.2 : 0.1);

        assertThat(scene.usage.estimate(PodViews.of(BURSTY.build()), scene.now).swingCores())
                .isBetween(0.9, 1.1);
        assertThat(scene.ranked(BURSTY)).hasSize(6).endsWith("busy");
    }

    /** Twenty minutes of them, beside a node at 85% that has none. */
    private static TestCluster thirtyReplicas(int count, ToDoubleBiFunction<Integer, Integer> coresByMinuteAndReplica) {
        var scene = new TestCluster();
        int each = 30 / count;
        TestNode busy = scene.node("busy").cpu(85).report();
        List<TestNode> nodes = IntStream.range(0, count)
                .mapToObj(node -> scene.node("n" + node).report())
                .toList();
        IntStream.range(0, 30).forEach(replica -> scene.running(BURSTY, "n" + replica / each));
        for (int minute = 0; minute < 20; minute++) {
            for (int node = 0; node < count; node++) {
                scene.pass(60 / count);
                var cores = new DoubleSummaryStatistics();
                for (int replica = node * each; replica < (node + 1) * each; replica++) {
                    cores.accept(coresByMinuteAndReplica.applyAsDouble(minute, replica));
                }
                nodes.get(node)
                        .cpu((int) (100 * cores.getSum() / 8))
                        .status(
                                "workloads",
                                List.of(entry(each, cores.getAverage() + "", 60 * each, cores.getMax() + "")))
                        .report();
            }
            busy.report();
        }
        return scene;
    }

    private static Map<String, Object> entry(int pods, String cpu, int podSeconds, String peak) {
        return Map.of(
                "namespace",
                "shop",
                "name",
                "Job/bursty",
                "pods",
                pods,
                "cpu",
                cpu,
                "podSeconds",
                podSeconds,
                "peakCpu",
                peak);
    }

    private static TestCluster cluster(PlacementSettings settings, String peak) {
        var scene = new TestCluster(settings);
        scene.node("steady").cpu(30).report();
        TestNode asleep = scene.node("asleep").cpu(5).report();
        scene.running(BURSTY, "asleep");
        scene.pass(60);
        asleep.status("workloads", List.of(entry(1, "100m", 3600, peak))).report();
        return scene;
    }
}
