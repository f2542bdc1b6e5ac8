package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.policy.InstallOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MonitorNodeCountsTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final NodeCache cluster =
            new NodeCache(new InstallOptions(false, false, false, Duration.ofSeconds(30)), Clock.systemUTC());

    @Test
    void countsOnlySelectedNodesWithFreshResults() {
        cluster.putMonitor(object("m", "spec: {expression: '1', nodeSelector: {matchLabels: {pool: web}}}"));
        cluster.putMonitor(object("everywhere", "spec: {expression: '1'}"));
        report("works", "web", "monitors: [{name: m, value: '7'}]");
        report("fails-2", "web", "monitors: [{name: m, error: second}]");
        report("fails-1", "web", "monitors: [{name: m, error: first}]");
        report("waits", "web", "monitors: [{name: m}]");
        report("unaware", "web", "monitors: []");
        report("unselected", "batch", "monitors: [{name: m, value: '7'}]");
        report(
                "stale",
                "web",
                "monitors: [{name: m, value: '7'}], assessment: {load: unknown, cpu: unknown, memory: unknown, "
                        + "policy: default, since: '2026-01-05T10:03:00Z', staleSample: '2026-01-05T10:00:00Z'}");
        addNode("no-agent", "web");

        assertThat(MonitorNodeCounts.of("m", cluster.nodes()))
                .isEqualTo(new MonitorNodeCounts(6, 1, 2, "fails-1: first"));
    }

    @Test
    void aNodeThatLeavesItOutFailsWhateverItLastReported() {
        cluster.putMonitor(object("m", "spec: {source: {command: [date]}}"));
        report("a", "web", "monitors: [{name: m, value: '7'}]");

        MonitorNodeCounts counts = MonitorNodeCounts.of("m", cluster.nodes());

        assertThat(counts.working()).isZero();
        assertThat(counts.failing()).isEqualTo(1);
        assertThat(counts.sampleError()).startsWith("a: commands are off");
    }

    private void report(String node, String pool, String fields) {
        addNode(node, pool);
        cluster.putStats(object(
                node,
                "status: {sampledAt: '2026-01-05T10:00:00Z', cpu: {cores: 1, percent: 1}, "
                        + "memory: {total: 1Gi, percent: 1}, " + fields + "}"));
    }

    private void addNode(String name, String pool) {
        cluster.putNode(new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(name)
                .withResourceVersion("1")
                .addToLabels("pool", pool)
                .endMetadata()
                .build());
    }

    private static GenericKubernetesResource object(String name, String body) {
        return YAML.unmarshal(
                "metadata: {name: " + name + ", uid: u, resourceVersion: '1'}\n" + body,
                GenericKubernetesResource.class);
    }
}
