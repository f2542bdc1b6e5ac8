package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportMockTest extends WithFakeCluster {
    /** The node hot is at 95%: 2 cores for web, 3 for api and 2.6 for no pod. */
    private List<ObjectNode> oneHotNode() {
        cluster.node("hot", 7.6);
        cluster.node("warm", 5);
        cluster.node("cool", 0.8);
        cluster.deployment("api", 3, "hot", "warm");
        cluster.deployment("idle", 0.05, "warm", "cool");
        return cluster.deployment("web", 2, "hot", "warm");
    }

    @Test
    void namesTheLightestPodThatCoolsTheNodeWithTheLoadBeforeAndAfter() {
        oneHotNode();

        assertThat(cluster.run("report").lines())
                .containsSubsequence(
                        "One reading of metrics.k8s.io: 3 nodes and 6 pods.",
                        "The nodes use from 10% to 95% of their CPU and 25% of their memory.",
                        "CPU used 10% 63% 95% 35",
                        "Workloads furthest over their requests",
                        "shop Deployment/api 2 CPU 500m 3000m +5 cores once",
                        "shop Deployment/web 2 CPU 500m 2000m +3 cores once",
                        "Workloads furthest under their requests",
                        "shop Deployment/idle 2 CPU 500m 50m -0.9 cores once",
                        "What Loadline can do by itself",
                        "1 node is overloaded. Moving 1 pod would cool it, and the busiest node would go from 95% to 70%.",
                        "shop/web-1-0 hot CPU 95% -> 70% cool CPU 10% -> 35% no",
                        "Moves are only reported. To make them, set rebalance.action: Evict in a LoadPolicy, and the Helm value rebalance.allowEviction=true.",
                        "These figures are from one reading, and load varies. --for 10m samples for longer.",
                        "Some moves need namespaces that have not opted in to hints: shop.",
                        "Every pod could be judged.");
    }

    @Test
    void aPodThatMayNotMoveIsPassedOverAndABudgetHoldsTheRest() {
        oneHotNode().get(0).withObject("/metadata/annotations").put("loadline.dev/move", "never");

        assertThat(cluster.run("report", "-o", "json").json().at("/moves/0/pod").asText())
                .isEqualTo("api-1-0");

        cluster.add(
                "/apis/policy/v1/poddisruptionbudgets",
                "metadata: {name: all, namespace: shop}, spec: {selector: {}}, status: {disruptionsAllowed: 0}");

        assertThat(cluster.run("report").out())
                .contains(
                        "1 node is overloaded, and no move would help.",
                        "hot stays at 95% CPU and 25% memory. Would move shop/");
    }

    @Test
    void countsThePodsThatItCannotJudge() {
        List<ObjectNode> web = oneHotNode();
        web.get(0)
                .withObjectProperty("spec")
                .putArray("volumes")
                .add(FakeCluster.yaml("name: data, persistentVolumeClaim: {claimName: data}"));
        web.get(1).withObjectProperty("spec").put("schedulerName", "volcano");
        cluster.list(FakeCluster.METRICS + "/pods").remove(2);
        cluster.forbidden.add("/api/v1/persistentvolumes");
        cluster.node("unmeasured");

        var run = cluster.run("report");

        assertThat(run.lines())
                .contains(
                        "3 pods could not be judged, and would not be moved: 1 of another scheduler, 1 with a volume whose place is not known, 1 with no figures.",
                        "Left out for want of figures: 1 node.");
        assertThat(run.err())
                .contains("you may not list persistentvolumes, so pods with such volumes cannot be judged");
    }

    /** Each node has 1.6 cores in use, and 65% of one is 5.2 cores: three nodes' pods fit on one, and not four. */
    private List<ObjectNode> sixLightNodes() {
        return Stream.of("a", "b", "c", "d", "e", "f")
                .map(node -> {
                    cluster.node(node, 1.6);
                    return cluster.deployment("on-" + node, 1.6, node).get(0);
                })
                .toList();
    }

    @Test
    void packFreesTheNodesWhosePodsFitUnderItsLimit() {
        sixLightNodes();

        assertThat(cluster.run("report").out())
                .contains(
                        "pack could free 4 of 6 nodes (32 cores, 128.0Gi) as pods are replaced, filling no other past 65%.");
    }

    @Test
    void packFreesAsManyWhereTheAgentsListPodsOfWhichNothingIsLearned() {
        cluster.install();
        for (String node : List.of("a", "b", "c", "d", "e", "f")) {
            cluster.node(node);
            cluster.deployment("on-" + node, 1.6, node);
            cluster.stats(
                    node,
                    20,
                    Duration.ZERO,
                    "pods: [{namespace: shop, name: on-%s-1-0, cpu: 1600m, memory: 1Gi}]".formatted(node));
        }
        cluster.list(FakeCluster.METRICS + "/pods").clear();

        assertThat(cluster.run("report").out()).contains("pack could free 4 of 6 nodes");
    }

    @Test
    void packKeepsTheRoomThatAnOverfullNodeNeeds() {
        cluster.node("hot", 7.8);
        cluster.deployment("web", 1.3, "hot", "hot", "hot", "hot", "hot", "hot");
        cluster.node("empty", 0);

        assertThat(cluster.run("report").out()).contains("The strategy pack could free no node.");
    }

    @Test
    void packKeepsToRequests() {
        sixLightNodes()
                .forEach(pod ->
                        pod.withObject("/spec/containers/0/resources/requests").put("cpu", "4"));

        assertThat(cluster.run("report", "-o", "json")
                        .json()
                        .path("nodesFreedByPack")
                        .asInt())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {}}]}}}",
                "metadata: {ownerReferences: []}",
                "metadata: {labels: {loadline.dev/hints: disabled}}"
            })
    void packFreesNoNodeWhosePodCouldNotGoElsewhere(String change) {
        sixLightNodes()
                .forEach(pod -> FakeCluster.yaml(change)
                        .properties()
                        .forEach(part -> pod.withObjectProperty(part.getKey()).setAll((ObjectNode) part.getValue())));

        assertThat(cluster.run("report").out()).contains("The strategy pack could free no node.");
    }

    @Test
    void samplingGivesTheMeanOfTheReadings() {
        cluster.node("a", 0);
        var readings = new AtomicInteger();
        ObjectNode usage = cluster.list(FakeCluster.METRICS + "/nodes").get(0).withObjectProperty("usage");
        cluster.beforeAnswer = path -> {
            if (path.equals(FakeCluster.METRICS + "/nodes")) {
                usage.put("cpu", readings.incrementAndGet() == 1 ? "2" : "6");
            }
        };

        var run = cluster.run("report", "--for", "300ms");

        assertThat(run.out())
                .contains("The mean of 2 readings of metrics.k8s.io over 300ms", "use 50% of their CPU")
                .doesNotContain("one reading");
        assertThat(run.err()).contains("Sampling for 300ms");
    }

    @Test
    void samplingAveragesTheAgentsFiguresToo() {
        cluster.node("a");
        cluster.install();
        var readings = new AtomicInteger();
        ObjectNode cpu = cluster.stats("a", 0, Duration.ZERO, "assessment: {cpu: high, since: '2020-01-01T00:00:00Z'}")
                .withObject("/status/cpu");
        cluster.beforeAnswer = path -> {
            if (path.endsWith("/noderesourcestats")) {
                cpu.put("percent", readings.incrementAndGet() == 1 ? 100 : 84);
            }
        };

        assertThat(cluster.run("report", "--for=1ms").out())
                .contains(
                        "2 readings of Loadline's agents",
                        "use 92% of their CPU",
                        "1 node was overloaded in some readings");
    }

    @Test
    void withNeitherAgentsNorMetricsItSaysWhatIsNeededAtOnce() {
        cluster.node("a");

        cluster.run("report", "--for", "1h")
                .isOneErrorLine(1, "Loadline is not installed, and the cluster has no metrics.k8s.io");
    }

    @Test
    void thePageHasChartsAndFetchesNothing() {
        oneHotNode();

        assertThat(cluster.run("report", "-o", "HTML").out())
                .contains(
                        "<title>Load report for prod</title>",
                        "<b>95% → 70%</b>",
                        "<title>hot: 95%</title>",
                        "<title>hot: 70%</title>")
                .doesNotContain("<script", "src=", "href=", "url(", "NaN");
    }

    @Test
    void whySaysWhereThePodWouldGoAndWhyItIsNotMoved() {
        ObjectNode pod = oneHotNode().get(0);
        pod.withObject("/metadata/labels").put("loadline.dev/hints", "enabled");
        pod.withObject("/metadata/annotations")
                .put("loadline.dev/reason", "Advice")
                .put("loadline.dev/placed-because", "Prefers hot.");
        cluster.node("closed", 0).putObject("spec").put("unschedulable", true);

        var run = cluster.run("why", "pod/web-1-0");

        assertThat(run.lines())
                .containsSubsequence(
                        "shop/web-1-0 is on hot, whose load is high: 95% CPU and 25% memory.",
                        "At creation", "Prefers hot.", "cool 35% 28% -", "closed cordoned", "Moves");
        assertThat(run.out())
                .contains("Prefers cool by least-loaded", "It is to move: shop/web-1-0", "Moves are only reported");
        assertThat(run.err()).contains("still in flight");
        assertThat(cluster.run("why", "shop/api-1-1", "-n", "other").out())
                .contains("It cannot be moved: it is not opted in", "warm is not overloaded");
    }

    @Test
    void whyDoesNotSayThatAPodIsNotOptedInWhenItMayNotReadItsNamespace() {
        oneHotNode();
        cluster.forbidden.addAll(List.of("/api/v1/namespaces", "/api/v1/namespaces/shop"));

        assertThat(cluster.run("why", "web-1-0").out())
                .contains("Whether it is opted in to hints is not known")
                .doesNotContain("not opted in");
    }

    @Test
    void whyGivesWhatItCanWithTheRightsOfOneNamespace() {
        oneHotNode().get(0).withObject("/metadata/annotations").put("loadline.dev/reason", "Prefers hot.");
        cluster.forbidden.add("/api/v1/nodes");

        var run = cluster.run("why", "pod", "web-1-0");

        assertThat(run.out()).contains("Prefers hot.");
        assertThat(run.err()).contains("you may not list nodes, so there is no ranking");
        assertThat(run.exitCode()).isZero();
    }

    @Test
    void whyGivesNoRankingForADaemonSetsPodOrOneThatIsNotThere() {
        oneHotNode().get(0).withObject("/metadata/ownerReferences/0").put("kind", "DaemonSet");

        assertThat(cluster.run("why", "web-1-0").out())
                .contains("never hinted: it belongs to a DaemonSet")
                .doesNotContain("cool");
        cluster.run("why", "web-1-0", "-n", "other").isOneErrorLine(1, "no pod web-1-0 in the namespace other");
        cluster.run("why", "../secrets").isOneErrorLine(1, "names no pod");
    }

    @Test
    void whyKnowsOfImagesAndDevicesAsTheOperatorDoes() {
        cluster.node("home", 7);
        cluster.node("cold", 1);
        cluster.node("gpu", 0);
        cluster.node("warm", 2)
                .withArray("/status/images")
                .add(FakeCluster.yaml("names: ['model:1'], sizeBytes: 5000000000"));
        cluster.add(
                "/apis/resource.k8s.io/v1/resourceslices",
                "metadata: {name: a}, spec: {driver: gpu.example.com, nodeName: gpu, devices: [{name: a}]}");
        cluster.deployment("web", 0.1, "home")
                .get(0)
                .withObject("/spec/containers/0")
                .put("image", "model:1");

        assertThat(cluster.run("why", "web-1-0").out()).contains("would prefer warm", "devices of gpu.example.com");
    }
}
