package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.agent.MadeUpHost;
import dev.loadline.testbed.bench.agent.MadeUpPod;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged agent, with the chart's service account, over made-up files and with no operator. */
@EndToEnd
class AgentIT {
    private static final String NODE = "a";

    private Testbed bed;
    private MadeUpHost host;
    private AgentProcess agent;

    @BeforeAll
    void start(Testbed testbed) {
        bed = testbed;
        bed.install();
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
