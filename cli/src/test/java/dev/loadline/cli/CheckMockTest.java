package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckMockTest extends WithFakeCluster {
    @BeforeEach
    void install() {
        cluster.install();
        cluster.forbidden.add("/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
        cluster.node("a");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "15 | 0 | Leader ok pod-1 holds the lease",
                "15 | 300 | Leader FAILED no live leader: pod-1 last renewed its lease",
                "1 | 0 | Leader FAILED no live leader: no replica holds the lease loadline-system/loadline-operator"
            })
    void judgesTheLease(int durationSeconds, int ageSeconds, String line) {
        // A test that is starved for a while must still find a fresh lease.
        cluster.beforeAnswer = path -> {
            if (path.contains("/leases/")) {
                cluster.add("/apis/coordination.k8s.io/v1/leases", """
                        metadata: {name: loadline-operator, namespace: loadline-system},
                        spec: {holderIdentity: pod-1_x, leaseDurationSeconds: %d, renewTime: "%s"}
                        """.formatted(
                                durationSeconds, Instant.now().minusSeconds(ageSeconds)));
            }
        };

        assertThat(cluster.run("check").lines()).anyMatch(printed -> printed.startsWith(line));
    }

    @Test
    void nodesThatCanHaveNoAgentOrAreDownAreNoFailure() {
        cluster.stats("a", 10, Duration.ZERO, "");
        cluster.node("fargate").withObject("/metadata/labels").put("eks.amazonaws.com/compute-type", "fargate");
        cluster.node("virtual").withObject("/metadata/labels").put("type", "virtual-kubelet");
        cluster.node("down").withObject("/status/conditions/0").put("status", "Unknown");

        assertThat(cluster.run("check").lines())
                .filteredOn(line -> line.startsWith("Agents"))
                .containsExactly(
                        "Agents ok 1 of 2 nodes send stats; 2 more can have no agent, being Fargate, virtual or Windows",
                        "Agents note no stats from down: not Ready");
    }

    @Test
    void namesTheStateOfAnAgentThatDoesNotRun() {
        cluster.add("/api/v1/pods", """
                metadata: {name: agent, namespace: loadline-system}, spec: {nodeName: a},
                status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ImagePullBackOff}}}]}
                """);

        var run = cluster.run("check");

        assertThat(run.lines()).contains("Agents FAILED no agent on a: its pod is ImagePullBackOff", "What to do");
        assertThat(run.exitCode()).isEqualTo(1);
    }

    @Test
    void aMonitorThatFailsOnSomeNodesIsOnlyANote() {
        cluster.node("b");
        cluster.add(
                FakeCluster.LOADLINE + "/nodemonitors",
                "metadata: {name: files}, spec: {source: {file: /proc/sys/fs/file-nr}}");
        cluster.stats("a", 10, Duration.ZERO, "monitors: [{name: files, value: '1'}]");
        cluster.stats("b", 10, Duration.ZERO, "monitors: [{name: files, error: no such file}]");

        assertThat(cluster.run("check").lines())
                .contains("Monitors note NodeMonitor files fails on 1 of 2 nodes, as on b: no such file");
    }

    @ParameterizedTest
    @CsvSource({
        "LOADLINE_READ_ONLY, true, readOnly=true",
        "LOADLINE_MODE, observe, mode=observe",
        "LOADLINE_HINTS_ENABLED, false, turned off"
    })
    void anInstallThatNeedsNoWebhookGetsANote(String variable, String value, String words) {
        cluster.add("/apis/apps/v1/deployments", """
                metadata: {name: operator, namespace: ops}, spec: {template: {spec: {containers: [{env: [{name: %s, value: "%s"}]}]}}}
                """.formatted(variable, value));

        assertThat(cluster.run("check").lines())
                .anyMatch(line -> line.startsWith("Webhook note") && line.contains(words));
    }

    @Test
    void namesThePortThatTheKubeletHoldsOnFargate() {
        cluster.add(
                "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
                "metadata: {name: loadline-webhook}");
        cluster.add("/api/v1/pods", """
   metadata: {name: operator, namespace: loadline-system, labels: {eks.amazonaws.com/fargate-profile: default}},
   spec: {containers: [{ports: [{containerPort: 10250}]}]}
   """);

        cluster.allowsDryRuns = true;

        assertThat(cluster.run("check").out()).contains("the kubelet holds port 10250", "webhook.port=10260");
    }
}
