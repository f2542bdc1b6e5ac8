package dev.loadline.core.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.StatsView;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeCacheTest {
    private Instant now = Instant.EPOCH;
    private final NodeCache cluster = new NodeCache(
            new InstallOptions(false, false, false, Duration.ofSeconds(30)),
            ((InstantSource) () -> now).withZone(ZoneOffset.UTC));

    @Test
    void aLateWatchEventDoesNotUndoTheReplyToAWrite() {
        cluster.putNode(node("first", "98"));
        cluster.refreshNode(node("first", "100"));
        cluster.putNode(node("first", "99"));

        assertThat(cluster.node("a").orElseThrow().node().resourceVersion()).isEqualTo("100");
    }

    @Test
    void aLateReplyDoesNotUndoAWatchEvent() {
        cluster.putNode(node("first", "100"));
        cluster.refreshNode(node("first", "99"));

        assertThat(cluster.node("a").orElseThrow().node().resourceVersion()).isEqualTo("100");
    }

    @Test
    void afterARestoreOfEtcdTheOlderVersionHolds() {
        cluster.putNode(node("first", "98"));
        cluster.refreshNode(node("first", "100"));
        cluster.putNode(node("first", "100"));

        cluster.putNode(node("first", "7"));

        assertThat(cluster.node("a").orElseThrow().node().resourceVersion()).isEqualTo("7");
    }

    @Test
    void aReplyWhoseEventNeverCameDoesNotOutlastARestore() {
        cluster.putNode(node("first", "98"));
        cluster.refreshNode(node("first", "100"));
        now = now.plusSeconds(10);

        cluster.putNode(node("first", "99"));

        assertThat(cluster.node("a").orElseThrow().node().resourceVersion()).isEqualTo("99");
    }

    @Test
    void aLateReplyDoesNotBringBackADeletedNode() {
        cluster.putNode(node("first", "1"));
        cluster.removeNode("a");
        cluster.refreshNode(node("first", "2"));

        assertThat(cluster.nodes()).isEmpty();
    }

    @Test
    void aFilteredViewFollowsNodesInAndOut() {
        cluster.putNode(node("first", "1"));
        var odd = cluster.nodesWhere(state -> Integer.parseInt(state.node().resourceVersion()) % 2 == 1);
        assertThat(odd).extracting(state -> state.node().resourceVersion()).containsExactly("1");

        cluster.putNode(node("first", "3"));
        assertThat(odd).extracting(state -> state.node().resourceVersion()).containsExactly("3");

        cluster.putNode(node("first", "4"));
        assertThat(odd).isEmpty();

        cluster.putNode(node("first", "5"));
        assertThat(odd).hasSize(1);

        cluster.removeNode("a");
        assertThat(odd).isEmpty();
    }

    @Test
    void countsFollowNodesFromKeyToKey() {
        cluster.putNode(node("first", "1"));
        var counts = cluster.nodeCountsBy(state -> Integer.parseInt(state.node().resourceVersion()) % 2);
        assertThat(counts).hasSize(1).containsEntry(1, 1);

        cluster.putNode(node("first", "3"));
        assertThat(counts).hasSize(1).containsEntry(1, 1);

        cluster.putNode(node("first", "4"));
        assertThat(counts).hasSize(1).containsEntry(0, 1);

        cluster.removeNode("a");
        assertThat(counts).isEmpty();
    }

    @Test
    void aNewNodeDoesNotInheritTheStatsOfItsNamesake() {
        cluster.putNode(node("first", "1"));
        cluster.putStats(new GenericKubernetesResourceBuilder()
                .withNewMetadata()
                .withName("a")
                .addNewOwnerReference()
                .withKind("Node")
                .withUid("first")
                .endOwnerReference()
                .endMetadata()
                .build());
        assertThat(cluster.orphan("a")).isEmpty();

        cluster.putNode(node("second", "2"));

        assertThat(cluster.node("a").orElseThrow().stats()).isNull();
        assertThat(cluster.orphan("a")).map(StatsView::name).contains("a");
    }

    @Test
    void anUnreadablePolicySaysWhyAndGovernsNoNode() {
        cluster.putNode(node("first", "1"));
        cluster.putPolicy(new GenericKubernetesResourceBuilder()
                .withNewMetadata()
                .withName("p")
                .endMetadata()
                .addToAdditionalProperties("spec", Map.of("cpu", Map.of("high", "lots")))
                .build());

        assertThat(cluster.policy("p").orElseThrow().problems())
                .singleElement()
                .asString()
                .startsWith("spec.cpu.high has the wrong type");
        assertThat(cluster.node("a").orElseThrow().policy().name()).isEqualTo("default");
    }

    private static Node node(String uid, String version) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName("a")
                .withUid(uid)
                .withResourceVersion(version)
                .endMetadata()
                .build();
    }

    @Test
    void aNewMonitorDisplacesNoOlderOneWhateverItsName() {
        var fresh = new StagedCluster();
        fresh.node("a", "uid: a", "");
        for (int i = 0; i <= 32; i++) {
            fresh.cluster.putMonitor(new KubernetesSerialization()
                    .unmarshal(
                            "---\n{metadata: {name: m%02d, creationTimestamp: '%s'}, spec: {source: {file: /proc/loadavg}}}"
                                    .formatted(32 - i, StagedCluster.START.plusSeconds(i)),
                            GenericKubernetesResource.class));
        }

        assertThat(fresh.cluster.node("a").orElseThrow().assignment().monitorsLeftOut())
                .containsOnlyKeys("m00");
    }
}
