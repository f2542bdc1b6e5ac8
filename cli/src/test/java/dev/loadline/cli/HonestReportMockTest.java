package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nodes have 8 cores and 32 GiB. A pod requests 500m and 1Gi unless it is told otherwise. */
class HonestReportMockTest extends WithFakeCluster {
    private static final String REQUESTS = "/spec/containers/0/resources/requests";

    @Test
    void packFreesNoNodeThatKeepsAReplicaApartAndIsNotCreditedWithEmptyOnes() {
        List.of("a", "b", "c").forEach(node -> cluster.node(node, 1));
        cluster.node("spare", 0);
        cluster.deployment("web", 1, "a", "b", "c");

        assertThat(cluster.run("report").lines())
                .containsSubsequence("The strategy pack could free no node.", "Empty already, and not counted: spare.");
    }

    @Test
    void aPodThatMayNotBeEvictedHoldsItsNodeInEveryCount() {
        onePodOnEach(4, "500m")
                .forEach(pod -> pod.withObject("/metadata/annotations").put("karpenter.sh/do-not-disrupt", "true"));

        assertThat(report().path("nodesFreedByPack").asInt()).isZero();
        assertThat(pool()).isEqualTo("4 4 pods that may not be evicted");
    }

    @Test
    void aPoolIsBoundByTheResourceThatRunsOutWithItsDaemonSetsCounted() {
        onePodOnEach(6, "2");
        assertThat(pool()).isEqualTo("6 2 CPU");

        List<ObjectNode> daemons = cluster.deployment("logs", 0.1, "n0", "n1", "n2", "n3", "n4", "n5");
        daemons.forEach(pod -> pod.withObject("/metadata/ownerReferences/0").put("kind", "DaemonSet"));
        daemons.forEach(pod -> pod.withObject(REQUESTS).put("cpu", "3"));
        assertThat(pool()).isEqualTo("6 3 CPU");

        cluster.list("/api/v1/nodes")
                .forEach(node -> node.withObject("/status/allocatable").put("pods", "2"));
        assertThat(pool()).isEqualTo("6 6 the pod limit");
    }

    @Test
    void antiAffinityHoldsANodeForEachReplica() {
        onePodOnEach(5, "500m");
        cluster.deployment("db", 0.1, "n0", "n1", "n2")
                .forEach(
                        pod -> pod.withObjectProperty("spec")
                                .setAll(
                                        FakeCluster.yaml(
                                                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}")));

        assertThat(pool()).isEqualTo("5 3 placement constraints");
    }

    @Test
    void unlikeNodesArePoolsOfTheirOwn() {
        onePodOnEach(5, "500m");
        cluster.list("/api/v1/nodes")
                .subList(0, 2)
                .forEach(node -> node.withObject("/metadata/labels").put("karpenter.sh/nodepool", "batch"));

        assertThat(cluster.run("report").lines())
                .containsSubsequence("nodes 8 cores, 32Gi 3 1 CPU - - 3 0 -", "batch 8 cores, 32Gi 2 1 CPU - - 2 0 -");
    }

    @ParameterizedTest
    @CsvSource({"1, 1Gi, '', 1 CPU", "1, 9Gi, '', 3 memory", "1, 20Gi, '', 8 memory", "1, 1Gi, 'averageValue: 2', 4 CPU"
    })
    void theAdviceCanFreeNodesOrNeedMore(String cpu, String memory, String more, String advised) {
        cluster.install();
        for (int i = 0; i < 4; i++) {
            cluster.node("n" + i, 1);
        }
        cluster.deployment("web", 0.5, "n0", "n0", "n1", "n1", "n2", "n2", "n3", "n3")
                .forEach(pod -> pod.withObject(REQUESTS).put("cpu", "4"));
        cluster.advice(
                "web", 8, "cpu: {recommended: '%s', %s}, memory: {recommended: %s}".formatted(cpu, more, memory));

        JsonNode pool = report().at("/pools/0");

        assertThat(pool()).isEqualTo("4 4 CPU");
        assertThat(pool.path("advisedNodes").asText() + " "
                        + pool.path("advisedBoundBy").asText())
                .isEqualTo(advised);
        assertThat(pool.path("observedSeconds").asInt()).isEqualTo(3 * 86_400);
    }

    @Test
    void everyWorkloadAndResourceIsListedAndAddedUpByWhatItsRunningPodRequests() {
        for (ObjectNode pod : onePodOnEach(7, "2")) {
            pod.withObject(REQUESTS).put("memory", "5Gi");
            pod.withArray("/spec/initContainers").add(FakeCluster.yaml("name: setup, resources: {requests: {cpu: 6}}"));
        }

        assertThat(report().path("underRequests")).hasSize(7);
        assertThat(cluster.run("report").lines())
                .contains(
                        "shop Deployment/on-n6 1 CPU 2000m 1000m -1 core once",
                        "shop Deployment/on-n6 1 memory 5120Mi 1024Mi -4096Mi once",
                        "Pods leave 7 of 14 cores and 28 GiB of 35 GiB that they request unused.",
                        "namespace shop 7 14000m 7000m 0m 35.0Gi 28.0Gi 0Mi once");
        assertThat(pool()).isEqualTo("7 7 CPU");
    }

    @Test
    void threeMinutesOfLearningAreCalledThreeMinutes() {
        cluster.install();
        onePodOnEach(1, "2");
        cluster.advice("on-n0", 1, "")
                .withObjectProperty("status")
                .put("observedSince", Instant.now().minusSeconds(190).toString());

        assertThat(cluster.run("report").lines()).contains("shop Deployment/on-n0 1 CPU 2000m 300m -1.7 cores 3m");
    }

    @Test
    void overloadedNodesAreCountedAsTopCountsThem() {
        cluster.install();
        List.of("monitored", "settling", "unassessed", "calm").forEach(cluster::node);
        String verdict = "assessment: {overloaded: true, overloadedBy: [%s], since: '2020-01-01T00:00:00Z'}";
        cluster.stats("monitored", 10, Duration.ZERO, verdict.formatted("queue"));
        cluster.stats("settling", 40, Duration.ZERO, verdict.formatted("cpu"));
        cluster.stats("unassessed", 97, Duration.ZERO, "");
        cluster.stats("calm", 10, Duration.ZERO, "");

        assertThat(cluster.run("top", "nodes").lines())
                .filteredOn(line -> line.contains("overloaded"))
                .hasSize(3);
        assertThat(report().path("overloadedNodes").asInt()).isEqualTo(3);
        assertThat(cluster.run("report").out())
                .contains("3 nodes are overloaded", "by the monitor queue", "Its load has fallen");
    }

    @Test
    void samplingDoesNotAverageAwayANodeThatIsHotHalfOfTheTime() {
        cluster.node("a", 0);
        var readings = new AtomicInteger();
        ObjectNode usage = cluster.list(FakeCluster.METRICS + "/nodes").get(0).withObjectProperty("usage");
        cluster.beforeAnswer = path -> {
            if (path.equals(FakeCluster.METRICS + "/nodes")) {
                usage.put("cpu", readings.incrementAndGet() == 1 ? "7520m" : "1");
            }
        };

        assertThat(cluster.run("report", "--for", "1ms").out())
                .contains(
                        "1 node was overloaded in some readings (0 in the last)",
                        "overloaded in 1 of 2 readings, at up to 94%");
    }

    private List<ObjectNode> onePodOnEach(int nodes, String requestedCpu) {
        var pods = new ArrayList<ObjectNode>();
        for (int i = 0; i < nodes; i++) {
            cluster.node("n" + i, 1);
            pods.addAll(cluster.deployment("on-n" + i, 1, "n" + i));
        }
        pods.forEach(pod -> pod.withObject(REQUESTS).put("cpu", requestedCpu));
        return pods;
    }

    private JsonNode report() {
        return cluster.run("report", "-o", "json").json();
    }

    /** Its nodes now, its nodes once packed, and what binds them. */
    private String pool() {
        JsonNode pool = report().at("/pools/0");
        return Stream.of("nodes", "packedNodes", "packedBoundBy")
                .map(key -> pool.path(key).asText())
                .collect(Collectors.joining(" "));
    }
}
