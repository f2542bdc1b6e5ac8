package dev.loadline.core.sizing;

import static dev.loadline.core.sizing.AdviceScene.web;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Advice is only as good as what it takes for one workload, one shape and one template. */
class WorkloadIdentityTest {
    private static final String APP = "containers: [{name: app, resources: {requests: {cpu: 1}}}]";

    private final AdviceScene scene = new AdviceScene();

    @ParameterizedTest
    @CsvSource({
        "Job, by-hand, CronJob, cronjob-report",
        "Job, report-29970000, CronJob, cronjob-report",
        "Job, report-x7k2p, ScaledJob, scaledjob-report",
        "Job, backup-20260105, , job-backup-20260105",
        "Job, report-workers-0, JobSet, job-report-workers-0",
        "ReplicaSet, report-blue, Canary, canary-report",
        "ReplicaSet, report-v2, , replicaset-report-v2"
    })
    void aWorkloadGoesByOwnersEvenIfItsPodIsSeenFirst(String kind, String name, String ownerKind, String object) {
        scene.add(TestCluster.pod(APP).ownedBy(kind, name));
        controller(kind, name, ownerKind);
        scene.reportedAs = kind + "/" + name;
        scene.run(ofMinutes(5), 300, 500);

        assertThat(scene.objects).containsOnlyKeys(object);
        assertThat(scene.status().pods).isOne();
        assertThat(scene.app().cpu().use()).isEqualTo(0.3);
    }

    @Test
    void aRunByHandIsExpectedToUseWhatItsCronJobsRunsDo() {
        controller("Job", "report-29970000", "CronJob");
        scene.add(TestCluster.pod().ownedBy("Job", "report-29970000"));
        scene.reportedAs = "Job/report-29970000";
        scene.run(ofHours(1), 100, 100);
        controller("Job", "by-hand", "CronJob");

        double learned = scene.cluster
                .rank(TestCluster.pod().ownedBy("Job", "by-hand"))
                .nodes()
                .get(0)
                .cpuPercent();
        double guessed = scene.cluster
                .rank(TestCluster.pod().ownedBy("Job", "other"))
                .nodes()
                .get(0)
                .cpuPercent();

        assertThat(List.of(learned, guessed)).containsExactly(1.25, 6.25);
    }

    @ParameterizedTest
    @CsvSource({", 0", "CronJob, 1"})
    void aOneOffJobGoesAnHourAfterItDoes(String ownerKind, int left) {
        controller("Job", "once", ownerKind);
        Pod pod = scene.add(TestCluster.pod(APP).ownedBy("Job", "once"));
        scene.reportedAs = "Job/once";
        scene.run(ofMinutes(10), 300, 500);
        scene.cluster.phase(pod, "Succeeded");
        pass(ofHours(5));
        scene.cluster.delete(pod);
        scene.cluster.state.pods().owners().remove("Job", "shop/once");
        pass(ofMinutes(59));
        assertThat(scene.objects).hasSize(1);

        pass(ofMinutes(2));

        assertThat(scene.objects).hasSize(left);
        assertThat(scene.cluster.usage.size()).isEqualTo(left);
    }

    @Test
    void aPodThatIsResizedInPlaceKeepsItsShapeAndItsTemplatesRequestThroughARestart() {
        Pod pod = scene.add(TestCluster.pod(APP).ownedBy("SparkApplication", "etl"));
        scene.reportedAs = "SparkApplication/etl";
        scene.run(ofHours(1), 300, 500);
        String shape = scene.status().shape;

        pod.getSpec().getContainers().get(0).getResources().getRequests().put("cpu", new Quantity("700m"));
        scene.cluster.see(pod);
        scene.run(ofMinutes(10), 300, 500);
        scene.restartAfter(ofMinutes(1));
        scene.run(ofHours(1), 300, 500);

        assertThat(scene.status()).extracting("shape", "otherShapes", "pods").containsExactly(shape, null, 1);
        assertThat(scene.app().cpu().request()).isEqualTo(1);
    }

    @Test
    void aContainerThatTheTemplateHasLostGoesAfterAnHour() {
        Pod old = scene.add(
                TestCluster.pod("containers: [{name: app}, {name: log}]").ofDeployment("web", "old"));
        scene.run(ofHours(1), "{name: app, cpu: 1}, {name: log, cpu: 1}");
        scene.cluster.delete(old);
        scene.pods.clear();
        scene.add(web("requests: {cpu: 3}"));
        scene.run(ofMinutes(70), 1000, 500);

        assertThat(scene.status().containers)
                .extracting(entry -> entry.name + " " + entry.cpu.request)
                .containsExactly("app 3000m");
    }

    @Test
    void theMeanOfAnAgentThatHasJustStartedIsNotBelievedOfPodsInBackOff() {
        Pod pod = scene.add(web(""));
        scene.kill(pod);
        scene.cluster
                .node("n0")
                .status("workloads", List.of(Map.of("namespace", "shop", "name", "Deployment/web", "memory", "1Mi")))
                .report();
        scene.store();

        assertThat(scene.objects).isEmpty();
    }

    private void pass(Duration time) {
        scene.cluster.pass((int) time.toSeconds());
        scene.store();
    }

    private void controller(String kind, String name, String ownerKind) {
        String owner = ownerKind == null ? "" : "{kind: %s, name: report, controller: true}".formatted(ownerKind);
        scene.cluster
                .state
                .pods()
                .owners()
                .put(
                        kind,
                        TestCluster.parse(
                                "{namespace: shop, name: %s, ownerReferences: [%s]}".formatted(name, owner),
                                ObjectMeta.class));
    }
}
