package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EndToEnd
@StartsEarly
class DemoIT {
    @Test
    void onceShowsABurstBothWaysAndLeavesNoProcess(@TempDir Path dir) {
        try (var demo = new DemoRun(dir, Map.of(), "--once")) {
            assertThat(demo.awaitExit()).as(demo.script().log()).isZero();

            assertThat(demo.script().log())
                    .contains("kubectl get noderesourcestats", "loadline.dev/overloaded=cpu:PreferNoSchedule")
                    .containsPattern("(?m)^local +(low|medium|high) ")
                    .containsPattern("simulated-6 \\| \\d+% +\\| +[1-9] pods, +\\d+% +\\| +0 pods")
                    .containsPattern("shop +deployment-checkout +2 +100m +[6-9][0-9]{2}m ")
                    .containsPattern("Deployment/reports +main +1 +2000m +50m +1[0-9]{2}m +4096Mi +200Mi +4[0-9]{2}Mi ")
                    .containsPattern("shop +deployment-reports +1 +2000m +[0-9]{1,2}m ")
                    .containsPattern("after the move +\\| 2 pods, [67]\\d% CPU +\\| 1 pods")
                    .containsPattern(
                            "Moved: Evicted to move moves/search-.* from moves-1 \\(CPU 9\\d% to .* to moves-2")
                    .containsPattern(
                            "(?s)Moved: .*At least 3 of its 3 pods.*MoveUndone: .*violates PodSecurity.*At least 3 of its 3 pods")
                    .contains("loadline.dev/preferred-nodes: simulated-1");
            if (System.getenv()
                    .getOrDefault("LOADLINE_KUBERNETES", "")
                    .matches(SizingAtAdmissionIT.NO_RESIZE_IN_PLACE)) {
                assertThat(demo.script().log()).doesNotContain("A pool shrinks");
            } else {
                assertThat(demo.script().log())
                        .containsPattern("two nodes drained +\\| 1 +\\| 6 +\\| 12 cores +\\| [23]");
            }
            assertThat(demo.descendants()).hasSizeGreaterThanOrEqualTo(6);
            assertThat(demo.survivors()).isEmpty();
        }
    }

    @Test
    void helmValuesReachTheOperator(@TempDir Path dir) {
        String[] args = {"--once", "--no-local", "--nodes=2", "--set", "mode=observe", "--set=hints.enabled=false"};
        try (var demo = new DemoRun(dir, Map.of(), args)) {
            assertThat(demo.awaitExit()).as(demo.script().log()).isZero();

            assertThat(demo.script().log())
                    .containsPattern("(?m)^simulated-2 +high ")
                    .contains("With mode=observe", "With hints.enabled=false")
                    .doesNotContain("WITH LOADLINE");
        }
    }

    @Test
    void aValueThatTheChartLacksIsRefusedBeforeAnythingStarts(@TempDir Path dir) {
        try (var demo = new DemoRun(dir, Map.of(), "--once", "--set", "hints.scoop=all")) {
            assertThat(demo.awaitExit()).isEqualTo(2);
            assertThat(demo.script().log()).contains("scoop", "docs/values.md").doesNotContain("Starting etcd");
        }
    }

    @Test
    void anEmptyDemoTakesOtherPeoplesNodesUntilItIsStopped(@TempDir Path dir) {
        try (var demo = new DemoRun(dir, Map.of(), "--nodes", "0", "--no-local")) {
            demo.awaitReady();
            assertThat(demo.script().log())
                    .contains("Ready: export KUBECONFIG=" + dir.resolve("kubeconfig"))
                    .containsPattern("export PATH=.*/cli/target:");
            int dashboardPort = Integer.parseInt(
                    demo.script().log().replaceFirst("(?s).*Dashboard: http://127.0.0.1:(\\d+)\n.*", "$1"));
            assertThat(Loopback.get(dashboardPort, "/").body()).contains("Loadline");
            var config = Config.fromKubeconfig(Disk.read(dir.resolve("kubeconfig")));
            try (var client = new KubernetesClientBuilder().withConfig(config).build();
                    var stats = new RawStats(client)) {
                assertThat(client.nodes().list().getItems()).isEmpty();
                var node = FakeNode.named("theirs");
                client.resource(node.toNode()).create();
                stats.report(node, 80, 10);
                Wait.patiently("a label")
                        .until(() -> LabelsAndTaints.on(
                                        client.nodes().withName("theirs").get())
                                .load()
                                .equals("high"));
            }

            try (var second = new DemoRun(dir, Map.of(), "--once")) {
                assertThat(second.awaitExit()).isOne();
                assertThat(second.script().log()).contains("Another demo");
            }

            demo.script().terminate();
            assertThat(demo.survivors()).isEmpty();
        }
    }
}
