package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.PodBurst;
import dev.loadline.testbed.cluster.SkewedLeader;
import dev.loadline.testbed.net.ApiProxy;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One replica lives through each fault that could leave it Ready and doing nothing. It starts among the first two. */
@EndToEnd
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SilentStopsIT {
    private static final String LEASE = "loadline-operator";
    private static final String MONITORS = "view=\"nodemonitors\"";
    private static final FakeNode NODE = FakeNode.named("a");

    private Testbed bed;
    private ApiProxy proxy;
    private OperatorProcess operator;

    @BeforeAll
    void startWithNoSecretAndWithoutTwoCrds(Testbed testbed) {
        bed = testbed;
        bed.install(Shop.PATIENT_WEBHOOK);
        bed.kubectl().run("delete", "secret", "loadline-webhook", "--namespace=" + Release.NAMESPACE);
        bed.kubectl().run("delete", "crd", "nodemonitors.loadline.dev", "loadpolicies.loadline.dev");
        bed.stats().report(bed.add(NODE), 10, 10);
        proxy = bed.own(bed.controlPlane().newProxy());
        operator = bed.startOperator(bed.release().operator().through(proxy.url()));
    }

    @Test
    @Order(1)
    void aReplicaThatStartsWithoutThemAppliesNothingAndSaysWhatIsMissing() {
        awaitTrialReason("Dry run, so not applied");
        awaitAssessment("the LoadPolicy CRD is missing");
        assertThat(bed.node("a").getMetadata().getLabels()).doesNotContainKeys(Keys.LOAD, Keys.NODE);

        assertThat(operator.metrics().sum("loadline_view_crd_missing")).isEqualTo(2);
        assertThat(dashboard()).contains("loadpolicies, nodemonitors");
        assertThat(bed.client()
                        .secrets()
                        .inNamespace(Release.NAMESPACE)
                        .withName("loadline-webhook")
                        .require()
                        .getMetadata()
                        .getAnnotations())
                .containsEntry("meta.helm.sh/release-name", Release.NAME);
    }

    @Test
    @Order(2)
    void aCrdIsFollowedOnceItIsThereAndLabelsAndHintsGoOnWhenItIsDeleted() {
        bed.install(Shop.PATIENT_WEBHOOK);
        Wait.patiently("the CRD").ignoreExceptions().untilAsserted(() -> bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: NodeMonitor
                metadata: {name: cores}
                spec: {expression: host.cpu.cores}
                """));
        Wait.patiently("the monitor's status")
                .until(() -> bed.kubectl()
                        .run("get", "nodemonitor", "cores", "-o=jsonpath={.status.nodes}")
                        .equals("1"));

        bed.kubectl().run("delete", "crd", "nodemonitors.loadline.dev");

        Wait.patiently("the metric").until(() -> operator.metrics().sum("loadline_view_crd_missing", MONITORS) == 1);
        bed.stats().report(NODE, 60, 10);
        awaitLabel("a", Keys.CPU, "medium");
        awaitTrialReason("Prefers a");
    }

    @Test
    @Order(3)
    void aViewThatHasStoppedShowsEverywhereGivesNoHintsAndHeals() {
        proxy.throttle(head -> head.path().equals("/api/v1/pods"));
        proxy.dropConnections();

        awaitTrialReason("No hint: the operator has stopped following pods");
        assertThat(operator.metrics().sum("loadline_view_stopped", "view=\"pods\""))
                .isEqualTo(1);
        assertThat(dashboard()).contains("stopped following");
        Wait.patiently("the Lease to say so")
                .until(() -> stoppedViewsOnTheLease().equals("pods"));

        proxy.throttle(head -> false);

        awaitTrialReason("Prefers a");
        Wait.patiently("no trace of it").untilAsserted(() -> {
            assertThat(operator.metrics().sum("loadline_view_stopped")).isZero();
            assertThat(dashboard()).doesNotContain("stopped following");
            assertThat(stoppedViewsOnTheLease()).isEmpty();
        });
    }

    @Test
    @Order(4)
    void aDryRunOutlivesTheCrdOfItsPolicy() {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: dry}
                spec: {dryRun: true}
                """);
        Wait.patiently("no label")
                .until(() -> !bed.node("a").getMetadata().getLabels().containsKey(Keys.NODE));
        long version = versionOf("a");

        bed.kubectl().run("delete", "crd", "loadpolicies.loadline.dev");

        awaitAssessment("the LoadPolicy CRD is missing");
        awaitTrialReason("Dry run, so not applied");
        assertThat(versionOf("a")).isEqualTo(version);
        bed.install(Shop.PATIENT_WEBHOOK);
        awaitLabel("a", Keys.CPU, "medium");
    }

    @Test
    @Order(6)
    void aLeaderWhoseClockIsAMinuteBehindKeepsItsLease() {
        var other = new SkewedLeader(bed.client(), Release.NAMESPACE, LEASE, Duration.ofMinutes(-1));

        // A standby tries at least every 5 s, after up to 3 s to find that it no longer leads.
        assertThat(other.holdFor(Duration.ofSeconds(9))).isZero();
        Wait.patiently("the replica to stand by").until(() -> operator.metrics().sum("loadline_leader") == 0);
    }

    /** Late, since the scheduler and the testbed's watches do not notice the restore. */
    @Test
    @Order(7)
    void afterARestoreOfEtcdTheOlderObjectsHoldAndNewEventsCount() {
        bed.kubectl().run("delete", "lease", LEASE, "--namespace=" + Release.NAMESPACE);
        bed.controlPlane().backUpEtcd();
        bed.stats().report(bed.add(FakeNode.named("after-backup")), 1, 1);
        bed.stats().silence("after-backup");
        bed.kubectl().run("cordon", "a");
        awaitTrialReason("Prefers after-backup");
        long versionBefore = versionOf("a");

        bed.controlPlane().restoreEtcd();

        assertThat(versionOf("a")).isLessThan(versionBefore);
        awaitTrialReason("Prefers a by");
        bed.stats().report(NODE, 80, 10);
        awaitLabel("a", Keys.CPU, "high");
    }

    /** Or the next leader would wait for it to run out. */
    @Test
    @Order(8)
    void aLeaderThatIsStoppedGivesTheLeaseBack() {
        Wait.patiently("a leader").until(() -> operator.metrics().sum("loadline_leader") == 1);

        operator.process().terminate();

        var lease = bed.client().leases().inNamespace(Release.NAMESPACE).withName(LEASE);
        // Fabric8 releases with a merge patch, which shortens the lease and cannot clear its holder.
        assertThat(lease.require().getSpec().getLeaseDurationSeconds()).isEqualTo(1);
    }

    private void awaitAssessment(String start) {
        Wait.patiently(start)
                .untilAsserted(() -> assertThat(
                                bed.kubectl().run("get", "nrs", "a", "-o=jsonpath={.status.assessment.message}"))
                        .startsWith(start));
    }

    private long versionOf(String node) {
        return Long.parseLong(bed.node(node).getMetadata().getResourceVersion());
    }

    private String dashboard() {
        return Loopback.get(operator.dashboardPort(), "/").body();
    }

    private String stoppedViewsOnTheLease() {
        var lease = bed.client().leases().inNamespace(Release.NAMESPACE).withName(LEASE);
        return lease.require().getMetadata().getAnnotations().getOrDefault(Keys.STOPPED_VIEWS, "absent");
    }

    private void awaitLabel(String node, String key, String value) {
        Wait.patiently(key + "=" + value)
                .untilAsserted(() ->
                        assertThat(bed.node(node).getMetadata().getLabels()).containsEntry(key, value));
    }

    private void awaitTrialReason(String start) {
        Wait.patiently(start)
                .ignoreExceptionsInstanceOf(KubernetesClientException.class)
                .untilAsserted(() -> assertThat(new PodBurst(bed.client(), "trial").trialReason())
                        .startsWith(start));
    }
}
