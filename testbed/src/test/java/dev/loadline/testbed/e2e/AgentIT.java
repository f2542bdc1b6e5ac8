package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.agent.MadeUpHost;
import dev.loadline.testbed.bench.agent.MadeUpPod;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged agent, with the chart's service account, over made-up files and with no operator. */
@EndToEnd
@StartsEarly
class AgentIT {
    private static final String NODE = "a";

    private Testbed bed;
    private MadeUpHost host;
    private AgentProcess agent;

    @BeforeAll
    void start(Testbed testbed) {
        bed = testbed;
        bed.install();
        // These pods bring their own status, and one of them is more than the testbed's informer can read.
        bed.kubelet().close();
        bed.add(FakeNode.named(NODE));
        host = new MadeUpHost(Disk.newDirectory(bed.dir(), "host"));
        host.add(MadeUpPod.numbered(0).createOn(bed, NODE));
        bed.own(host.keepTicking());
        agent = bed.startAgent(
                bed.release().agent(NODE).withOption("--root", host.root()).withOption("--breach-after", "2s"));
    }

    @Test
    void namesAPodThatComesAfterItHasStarted() {
        MadeUpPod pod = MadeUpPod.numbered(30).createOn(bed, NODE);
        host.add(pod);

        awaitStatus(
                "the new pod",
                status -> assertThat(status.workloads)
                        .extracting(workload -> workload.name)
                        .contains("Group/checkout-service-10"));
        assertThat(agent.stats()).contains(pod.ids().get(0));
    }

    @Test
    void takesUpItsSpecAndClearsWhatNoLongerHolds() {
        awaitStatus("the first stats", status -> assertThat(status.cpu.cores).isEqualTo(16));
        patchSpec("{\"cpuTotalMHz\": 100, \"guards\": {\"memory\": {\"action\": \"Report\"}}}");
        awaitStatus("a breach", status -> {
            assertThat(status.breaches).extracting(breach -> breach.reason).contains("ExceededShareSize");
            assertThat(status.cpu.totalMHz).isEqualTo(100);
        });

        patchSpec("{\"guards\": {\"memory\": {\"action\": \"Ignore\"}}}");

        awaitStatus("its end", status -> assertThat(status.breaches).isNull());
    }

    @Test
    void createsItsObjectAgainWhenThatIsDeleted() {
        awaitStatus("the first stats", status -> assertThat(status.sampledAt).isNotNull());
        String uid = stats().getMetadata().getUid();

        bed.kubectl().run("delete", "noderesourcestats", NODE, "--wait=false");

        awaitStatus(
                "a new object",
                status -> assertThat(stats().getMetadata().getUid()).isNotEqualTo(uid));
    }

    @Test
    void keepsSamplingWhileTheApiServerIsAwayAndCatchesUpAfterwards() {
        bed.controlPlane().stopApiServer();
        try {
            host.setBusyPercent(95);
            Wait.patiently("a failed write")
                    .until(() -> agent.metrics().sum("loadline_agent_status_writes_total", "failure") > 0);
            Wait.patiently("fresh figures").until(() -> agent.metrics().sum("loadline_host_cpu_busy_ratio") == 0.95);
            assertThat(agent.isReady()).isTrue();
        } finally {
            bed.controlPlane().startApiServer();
        }
        host.add(MadeUpPod.numbered(60).createOn(bed, NODE));
        Wait.patiently("the watch").until(() -> agent.stats().contains("checkout-service-20"));

        awaitStatus("the new load", status -> assertThat(status.cpu.percent).isGreaterThanOrEqualTo(90));
    }

    @Test
    void readsAPodWithAVeryLongVariableNameAndThoseAfterIt() {
        String pod = """
                {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "long-name"}, "spec": {"nodeName": "%s", "containers": [
                  {"name": "app", "image": "none", "env": [{"name": "%s"}], "resources": {"requests": {"cpu": "100"}}}]}}
                """.formatted(NODE, "N".repeat(60_000));
        bed.kubectl().pipe(pod, "create", "--filename=-");
        try {
            host.add(MadeUpPod.numbered(90).createOn(bed, NODE));

            Wait.patiently("the next pod").until(() -> agent.stats().contains("checkout-service-30"));
            assertThat(agent.metrics().sum("loadline_host_pods_cpu_request_cores"))
                    .isGreaterThan(100);
        } finally {
            bed.kubectl().run("delete", "pod", "long-name", "--grace-period=0", "--force");
        }
    }

    @Test
    void followsTheClusterBackInTimeWhenEtcdIsRestored() {
        awaitStatus("the first stats", status -> assertThat(status.sampledAt).isNotNull());
        bed.controlPlane().backUpEtcd();
        // So many writes that the restored cluster does not soon reach the versions that the agent has seen.
        var nodeLabels = IntStream.range(0, 500).mapToObj(count -> Map.of("labels", Map.of("count", "" + count)));
        nodeLabels.forEach(
                labels -> MergePatch.send(bed.client(), "/api/v1/nodes/" + NODE, Map.of("metadata", labels)));
        bed.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: lost}
                spec: {nodeName: %s, containers: [{name: app, image: none, resources: {requests: {cpu: "1000"}}}]}
                """.formatted(NODE));
        patchSpec("{\"cpuTotalMHz\": 111}");
        awaitMetric("loadline_host_pods_cpu_request_cores", cores -> cores > 1000);
        awaitMetric("loadline_host_cpu_capacity_hertz", hertz -> hertz == 111e6);

        bed.controlPlane().restoreEtcd();
        host.add(MadeUpPod.numbered(120).createOn(bed, NODE));
        patchSpec("{\"cpuTotalMHz\": 222}");

        Wait.patiently("the new pod").until(() -> agent.stats().contains("checkout-service-40"));
        awaitMetric("loadline_host_pods_cpu_request_cores", cores -> cores < 1000);
        awaitMetric("loadline_host_cpu_capacity_hertz", hertz -> hertz == 222e6);
    }

    private void awaitMetric(String name, DoublePredicate wanted) {
        Wait.patiently(name).until(() -> agent.metrics().sum(name), wanted::test);
    }

    private void patchSpec(String spec) {
        bed.kubectl().run("patch", "noderesourcestats", NODE, "--type=merge", "--patch={\"spec\": " + spec + "}");
    }

    private void awaitStatus(String what, Consumer<NodeResourceStatsStatus> check) {
        Wait.patiently(what)
                .untilAsserted(() -> assertThat(stats())
                        .isNotNull()
                        .extracting(NodeResourceStats::getStatus)
                        .isNotNull()
                        .satisfies(check));
    }

    private NodeResourceStats stats() {
        return bed.client().resources(NodeResourceStats.class).withName(NODE).get();
    }
}
