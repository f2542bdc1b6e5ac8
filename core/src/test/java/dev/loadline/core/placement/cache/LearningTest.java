package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LearningTest {
    private static final int DAY_SECONDS = 86_400;

    private final TestCluster scene = new TestCluster();
    private final TestNode node = scene.node("n0").report();

    @Test
    void aRolloutInheritsWhatTheOldPodsUsed() {
        Pod old = scene.running(pod().ofDeployment("web", "aaa"), "n0");
        scene.pass(1);
        node.workload(PodViews.of(old).workload(), 1, "1500m").report();

        assertThat(reason(pod().ofDeployment("web", "bbb")))
                .contains("1500m (as its workload does) and 200Mi (a guess)");
        assertThat(reason(pod().ofDeployment("web", "bbb").in("elsewhere"))).contains("500m and 200Mi (a guess)");
        assertThat(reason(pod().ofDeployment("web", "bbb").uses("1"))).contains("1000m (as annotated)");
    }

    @Test
    void aWorkloadScaledToZeroIsRememberedForEightDays() {
        scene.pass(60);
        node.workload("Deployment/web", 20, "40m").report();

        scene.pass(8 * DAY_SECONDS);
        assertThat(reason(pod().ofDeployment("web", "aaa"))).contains("use 40m");
        scene.pass(1);
        assertThat(reason(pod().ofDeployment("web", "aaa"))).contains("use 500m");
    }

    @Test
    void aCronJobsShortRunsTeachTheNext() {
        for (int i = 0; i <= 5; i++) {
            String job =
                    "{namespace: shop, name: report-2946000%d, ownerReferences: [{kind: CronJob, name: report, controller: true}]}";
            scene.state.pods().owners().put("Job", TestCluster.parse(job.formatted(i), ObjectMeta.class));
        }
        for (int i = 0; i < 5; i++) {
            Pod run = scene.bind(scene.admit(pod().ownedBy("Job", "report-2946000" + i)), "n0");
            scene.pass(20);
            node.workload(PodViews.of(run).workload(), 1, "100m").report();
            scene.phase(run, "Succeeded");
            scene.pass(300);
        }

        assertThat(reason(pod().ownedBy("Job", "report-29460005"))).contains("use 100m");
    }

    @Test
    void oneOffJobsShareWhatTheirGroupUses() {
        Pod first = scene.bind(scene.admit(pod().ownedBy("Job", "build-1").annotate(Keys.WORKLOAD, "ci")), "n0");
        scene.pass(20);
        node.workload(PodViews.of(first).workload(), 1, "3").report();

        assertThat(reason(pod().ownedBy("Job", "build-2").annotate(Keys.WORKLOAD, "ci")))
                .contains("use 3000m");
        assertThat(reason(pod().ownedBy("Job", "build-2"))).contains("use 500m");
    }

    @Test
    void podsThatAreStillIdleDoNotTeachThatTheWorkloadIsLight() {
        TestPod job = pod().ownedBy("Job", "slow");
        scene.burst(job, 2);
        scene.pass(30);
        node.workload("Job/slow", 2, "1m").report();

        assertThat(reason(job)).contains("use 500m");
    }

    @Test
    void whatIsLearnedOnOneNodeRaisesWhatIsExpectedOnAnother() {
        scene.node("n1").report();
        scene.bind(scene.admit(pod().ownedBy("Job", "heavy")), "n1");
        assertThat(scene.forecast("n1")).isEqualTo(6.25);

        scene.pass(1);
        node.workload("Job/heavy", 1, "4").report();

        assertThat(scene.forecast("n1", "another")).isEqualTo(50);
    }

    @Test
    void recentReadingsOutweighOldOnes() {
        for (int minute = 0; minute < 120; minute++) {
            scene.pass(60);
            node.workload("Job/steps", 1, minute < 60 ? "4" : "1").report();
        }

        assertThat(reason(pod().ownedBy("Job", "steps"))).contains("use 1000m");
    }

    @Test
    void memoryIsLearnedLikeCpuAndCountsInFullForOtherNamespaces() {
        TestPod job = pod().ownedBy("Job", "big");
        scene.pass(1);
        node.status("workloads", List.of(Map.of("namespace", "shop", "name", "Job/big", "pods", 1, "memory", "16Gi")))
                .report();
        assertThat(reason(job)).contains("500m (a guess) and 16Gi (as its workload does)");

        scene.admit(job);

        assertThat(reason(pod().in("another").annotate(Keys.EXPECTED_MEMORY, "8Gi")))
                .contains("75% memory with 1 new pod and this pod");
    }

    @Test
    void anEntryThatNamesNoWorkloadOrNoValidNamespaceTeachesNothing() {
        scene.pass(1);
        node.status(
                        "workloads",
                        List.of(
                                Map.of("namespace", "../nodes", "name", "Job/x", "cpu", "1"),
                                Map.of("name", "Job/x", "cpu", "1"),
                                Map.of("namespace", "shop", "name", "x", "cpu", "1")))
                .report();

        assertThat(scene.usage.size()).isZero();
    }

    private String reason(TestPod pod) {
        return scene.rank(pod).reason();
    }
}
