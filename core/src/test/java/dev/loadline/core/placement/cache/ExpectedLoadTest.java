package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Every node here has 8 cores, so one core is 12.5%. */
class ExpectedLoadTest {
    private final TestCluster scene = new TestCluster();

    @Test
    void aBurstFillsTheCoolNodesToOneLevel() {
        scene.nodes(5, 15, 25, 35, 45, 55, 65, 75, 85, 90);

        var landed = scene.burst(pod().uses("100m"), 60);

        // Six cores bring the four coolest to 38.75%.
        assertThat(landed).isEqualTo(Map.of("n0", 27, "n1", 19, "n2", 11, "n3", 3));
    }

    @Test
    void aWorkloadOfWhichNothingIsKnownIsSpreadMoreThinlyThanItsGuessAsks() {
        scene.nodes(0, 30);
        var sure = new TestCluster();
        sure.nodes(0, 30);
        TestPod job = pod().ownedBy("Job", "new");

        assertThat(scene.burst(job, 5)).isEqualTo(Map.of("n0", 4, "n1", 1));
        assertThat(sure.burst(job.uses("500m"), 5)).isEqualTo(Map.of("n0", 5));
    }

    @Test
    void theCountFollowsAPodToWhereItWasBound() {
        scene.nodes(0, 10);
        Pod pod = scene.admit(pod().uses("2"));
        assertThat(scene.forecast("n0")).isEqualTo(25);

        scene.see(pod);
        assertThat(scene.forecast("n0")).isEqualTo(25);

        scene.bind(pod, "n1");
        assertThat(scene.forecast("n0")).isZero();
        assertThat(scene.forecast("n1")).isCloseTo(35, within(0.01));
    }

    @Test
    void aPodThatIsDeletedOrFinishedStopsCounting() {
        scene.nodes(0);
        Pod deleted = scene.bind(scene.admit(pod().uses("1")), "n0");
        Pod finished = scene.bind(scene.admit(pod().uses("2")), "n0");

        scene.delete(deleted);
        assertThat(scene.forecast("n0")).isEqualTo(25);
        scene.phase(finished, "Succeeded");
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aPodThatNeverAppearsLapses() {
        scene.nodes(0);
        scene.admit(pod().uses("2"));

        scene.pass(29);
        assertThat(scene.forecast("n0")).isEqualTo(25);
        scene.pass(1);
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aPodThatIsNotBoundInTimeStopsCountingUntilItIs() {
        scene.nodes(0);
        Pod pod = scene.admit(pod().uses("2"));
        scene.see(pod);

        scene.pass(31);
        assertThat(scene.forecast("n0")).isZero();
        scene.see(pod);
        assertThat(scene.forecast("n0")).isZero();

        scene.pass(600);
        scene.bind(pod, "n0");
        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void aNewPodCountsAsTheLargerOfExpectedAndMeasuredUntilItIsWarm() {
        TestNode node = scene.node("n0").report();
        Pod pod = scene.bind(scene.admit(pod().uses("4")), "n0");

        scene.pass(20);
        node.cpu(25).lists(pod, "2").report();
        assertThat(scene.forecast("n0")).isEqualTo(50);

        scene.pass(20);
        node.cpu(75).lists(pod, "6").report();
        assertThat(scene.forecast("n0")).isEqualTo(75);

        scene.pass(20);
        node.cpu(25).lists(pod, "2").report();
        scene.pass(60);
        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void warmUpStartsWhenTheImageHasBeenPulled() {
        TestNode node = scene.node("n0").report();
        Pod pod = scene.admit(pod().uses("2"));
        pod.getSpec().setNodeName("n0");
        scene.see(pod);

        scene.pass(100);
        scene.phase(pod, "Running");
        scene.pass(100);
        node.report();

        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void aPodCountsWhileItsImageIsPulledHoweverLongThatTakes() {
        TestNode node = scene.node("n0").report();
        Pod pod = scene.admit(pod().uses("2"));
        pod.getSpec().setNodeName("n0");
        scene.see(pod);

        scene.pass(1800);
        node.report();
        assertThat(scene.forecast("n0")).isEqualTo(25);

        scene.phase(pod, "Running");
        scene.pass(120);
        node.report();
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aWorkloadsMeanStandsForAsManyUnlistedPodsAsItCovers() {
        TestNode node = scene.node("n0").report();
        scene.burst(pod().ownedBy("Job", "crunch").uses("1"), 3);

        scene.pass(20);
        node.cpu(25).workload("Job/crunch", 2, "1").report();

        assertThat(scene.forecast("n0")).isEqualTo(37.5);
    }

    @Test
    void theCountIsRebuiltFromThePodsAfterARestart() {
        scene.nodes(0);
        Pod bound = scene.bind(scene.admit(pod().uses("2")), "n0");
        Pod waiting = scene.admit(pod().uses("1"));

        var restarted = new TestCluster();
        restarted.pass(10);
        restarted.see(bound);
        restarted.see(waiting);
        restarted.nodes(0);

        assertThat(restarted.forecast("n0")).isEqualTo(37.5);
    }

    @Test
    void whatANamespaceOnlyClaimsCountsForOthersAsAQuarterOfANode() {
        scene.nodes(0, 30);
        for (int i = 0; i < 5; i++) {
            scene.bind(scene.admit(pod().in("greedy").uses("1000")), "n0");
        }

        assertThat(scene.forecast("n0", "shop")).isEqualTo(25);
        assertThat(scene.ranked(pod())).startsWith("n0");
        assertThat(scene.ranked(pod().in("greedy"))).startsWith("n1");
    }

    @Test
    void requestsOfPodsThatNeverAppearDoNotCloseANodeToOtherNamespaces() {
        scene.nodes(0);
        scene.admit(pod().in("greedy").requests("cpu", "8"));

        assertThat(scene.ranked(pod().requests("cpu", "6"))).containsExactly("n0");
        assertThat(scene.ranked(pod().in("greedy").requests("cpu", "1"))).isEmpty();
    }

    @Test
    void theGuessIsTheRequestsRaisedToAFloorAndLimitsCapEverything() {
        scene.nodes(0);
        String limited = "containers: [{resources: {requests: {cpu: 10m}, limits: {cpu: 200m}}}]";

        assertThat(scene.rank(pod()).reason()).endsWith("expected to use 500m and 200Mi (a guess).");
        assertThat(scene.rank(pod().requests("cpu", "2")).reason()).contains("use 2000m and 200Mi");
        assertThat(scene.rank(pod(limited)).reason()).contains("use 200m and");
        assertThat(scene.rank(pod(limited).uses("3")).reason()).contains("use 200m (as annotated)");
        assertThat(scene.rank(pod().uses("300")).reason()).contains("use 8000m (as annotated)");
    }

    @Test
    void thereIsNoHintIfNoNodeHasFreshStats() {
        scene.node("silent").stale().report();

        assertThat(scene.rank(pod()).reason()).isEqualTo("No hint: no node has fresh stats.");
    }

    @Test
    void anExplanationChangesNothingAndDoesNotCountThePodAgainstItself() {
        TestNode home = scene.node("home").report();
        scene.node("other").cpu(20).report();
        scene.node("closed").taint("gpu", "NoSchedule").report();
        Pod pod = scene.bind(scene.admit(pod().requests("cpu", "6").uses("2")), "home");
        scene.pass(20);
        home.cpu(25).lists(pod, "2").report();

        Ranking ranking = scene.placement.explain(PodViews.of(pod), scene.now).ranking();

        assertThat(ranking.named()).containsExactly("home", "other");
        assertThat(ranking.nodes().get(0).cpuPercent()).isEqualTo(25);
        assertThat(ranking.ruledOut())
                .containsExactly(new Ranking.RuledOut("closed", "has the taint gpu, which the pod does not tolerate"));
        assertThat(scene.ranked(pod().requests("cpu", "6"))).containsExactly("other");
    }
}
