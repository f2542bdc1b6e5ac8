package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A pod of 2 cores is 25% of the one node, by whichever ways the engine hears of it. */
class CountedOnceTest {
    private final TestCluster scene = new TestCluster();
    private final TestNode node = scene.node("n0").report();

    @Test
    void aNamedPodThatIsAdmittedTwiceAndThenAppears() {
        Pod pod = pod().uses("2").build();
        pod.getMetadata().setName("db-0");
        scene.placement.admit(PodViews.of(pod), "first", false, scene.now);
        scene.placement.admit(PodViews.of(pod), "second", false, scene.now);
        assertThat(scene.forecast("n0")).isEqualTo(25);

        pod.getMetadata().setUid("uid");
        pod.getMetadata().getAnnotations().putAll(Map.of(Keys.HINT_ID, "second", Keys.PREFERRED_NODES, "n0"));
        scene.bind(pod, "n0");

        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void aWaitingPodThatIsExplainedStillCountsAndStillLapses() {
        Pod pod = scene.admit(pod().uses("2"));
        scene.see(pod);
        scene.pass(29);

        scene.placement.explain(PodViews.of(pod), scene.now).ranking();

        assertThat(scene.forecast("n0")).isEqualTo(25);
        scene.pass(1);
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aPodThatMissedTheWebhookCountsFromWhenItIsAdvised() {
        Pod pod = pod().uses("2").build();
        pod.getMetadata().setUid("uid");
        scene.see(pod);
        assertThat(scene.forecast("n0")).isZero();

        Ranking ranking = scene.placement.advise(PodViews.of(pod), scene.now);

        assertThat(ranking.reasonNotApplied("it came late"))
                .startsWith("Hint not applied, as it came late: would prefer n0");
        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void anUpdateOfARunningPodDoesNotStartItsWarmUpAgain() {
        Pod pod = scene.bind(scene.admit(pod().uses("2")), "n0");
        scene.pass(100);
        scene.see(pod);
        scene.pass(20);
        node.report();

        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aWarmPodCountsUntilASampleHasComeThatCanHoldIt() {
        scene.pass(1);
        scene.bind(scene.admit(pod().uses("2")), "n0");
        scene.pass(150);
        assertThat(scene.forecast("n0")).isEqualTo(25);

        node.cpu(25).report();

        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void onASilentNodeItCountsAsExpectedBeforeAndAfterItsWarmUp() {
        scene.node("other").report();
        node.stale().report();
        scene.bind(scene.admit(pod().requests("cpu", "1").uses("2")), "n0");
        assertThat(scene.forecast("n0")).isEqualTo(25);

        scene.pass(120);

        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void whatAListedPodUsesIsTakenOutOfItsWorkloadsMean() {
        TestPod job = pod().ownedBy("Job", "crunch").uses("2");
        Pod heavy = scene.bind(scene.admit(job), "n0");
        scene.burst(job, 2);
        scene.pass(20);

        node.cpu(75).lists(heavy, "3").workload("Job/crunch", 3, "2").report();

        // The other two use 1.5 cores each, so one core in all is still to come.
        assertThat(scene.forecast("n0")).isEqualTo(87.5);
    }
}
