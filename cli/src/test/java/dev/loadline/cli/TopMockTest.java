package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopMockTest extends WithFakeCluster {
    private static final String REQUESTED = "podCount: 3, requested: {cpu: 2, memory: 4Gi}, ";

    @Test
    void listsEveryNodeAndSortsThoseWithNoFreshFiguresLast() {
        List.of("cool", "hot", "new", "silent").forEach(cluster::node);
        cluster.install();
        cluster.stats("cool", 10, Duration.ZERO, REQUESTED + assessment("low"));
        cluster.stats("hot", 95, Duration.ZERO, REQUESTED + assessment("high"));
        cluster.stats("silent", 99, Duration.ofMinutes(10), REQUESTED + assessment("high"));
        cluster.deployment("web", 1, "new");

        assertThat(cluster.run("top", "nodes", "--sort-by", "GAP").lines())
                .containsExactly(
                        "NAME LOAD CPU% CPU-USED CPU-REQUEST GAP MEMORY% MEM-USED MEM-REQUEST PODS STATUS",
                        "hot high 95% 7600m 2000m 70 25% 8192Mi 4096Mi 3 -",
                        "cool low 10% 800m 2000m -15 25% 8192Mi 4096Mi 3 -",
                        "new unknown - - 500m - - - 1024Mi 1 no-stats",
                        "silent unknown - - 0m - - - 0Mi 0 stale");
    }

    @Test
    void anAgentWhoseClockIsWrongIsNotTakenForSilent() {
        cluster.node("a");
        cluster.install();
        cluster.stats("a", 40, Duration.ofHours(1), REQUESTED)
                .withObjectProperty("metadata")
                .putArray("managedFields")
                .add(FakeCluster.yaml(
                        "time: '%s', fieldsV1: {'f:status': {'f:sampledAt': {}}}".formatted(Instant.now())));

        assertThat(cluster.run("top", "nodes", "-o", "json")
                        .json()
                        .at("/items/0/cpuPercent")
                        .asInt())
                .isEqualTo(40);
    }

    @Test
    void withNoInstallTheFiguresAndLevelsComeFromTheMetricsApi() {
        cluster.node("a", 7.6);
        cluster.deployment("web", 1.5, "a", "a");

        var nodes = cluster.run("top", "nodes", "-ocsv");

        assertThat(nodes.lines()).element(1).isEqualTo("a,high,95,7.6,1,82.5,25,8589934592,2147483648,2,overloaded");
        assertThat(nodes.err()).contains("Loadline is not installed, so the figures are from metrics.k8s.io");
        assertThat(cluster.run("top", "pod").lines())
                .element(1)
                .isEqualTo("web-1-0 1500m 500m 1024Mi 1024Mi - a unknown");
        assertThat(cluster.run("top", "workloads", "web").lines())
                .element(1)
                .isEqualTo("Deployment/web 2 1500m - 500m 1024Mi - 1024Mi");
    }

    @Test
    void saysThatAListOfPodsIsPartial() {
        cluster.install();
        cluster.deployment("web", 1, "a", "a");
        cluster.stats(
                "a",
                60,
                Duration.ZERO,
                "pods: [{namespace: shop, name: web-1-1, cpu: 410m, memory: 700Mi, throttledPercent: 12}], "
                        + assessment("medium"));

        var run = cluster.run("top", "pods", "-A", "--sort-by=cpu");

        assertThat(run.lines())
                .endsWith(
                        "shop web-1-1 410m 500m 700Mi 1024Mi 12% a medium", "shop web-1-0 - 500m - 1024Mi - a medium");
        assertThat(run.err()).contains("partial, with no figures for 1 of 2 pods");
    }

    @Test
    void workloadsShowWhatWasLearnedBesideTheirPodsNow() {
        cluster.install();
        cluster.deployment("web", 1, "a", "a", "a");
        cluster.add(FakeCluster.LOADLINE + "/workloadresourcestats", """
                metadata: {name: deployment-web, namespace: shop},
                status: {workload: {kind: Deployment, name: web}, pods: 6, cpu: {request: 100m, mean: 410m, p95: 900m}, memory: {mean: 300Mi}}
                """);
        cluster.add(FakeCluster.LOADLINE + "/workloadresourcestats", "metadata: {name: broken, namespace: shop}");

        var run = cluster.run("top", "workloads");

        assertThat(run.lines()).element(1).isEqualTo("Deployment/web 3 410m 900m 500m 300Mi - 1024Mi");
        assertThat(run.err()).contains("cannot be read: broken");
    }

    @Test
    void withoutTheRightToListNodesTheStatsStillAnswer() {
        cluster.install();
        cluster.stats("a", 40, Duration.ZERO, REQUESTED);
        cluster.forbidden.add("/api/v1/nodes");

        var run = cluster.run("top", "nodes");

        assertThat(run.lines()).element(1).asString().startsWith("a low 40% 3200m 2000m");
        assertThat(run.err()).contains("you may not list nodes, so nodes with no stats are missing");
        assertThat(run.exitCode()).isZero();
    }

    @Test
    void anEmptyClusterGetsOneLine() {
        cluster.run("top", "nodes").isOneErrorLine(1, "the cluster has no nodes");
        cluster.run("top", "pods").isOneErrorLine(1, "found no running pods in the namespace shop");
        cluster.run("top", "workloads", "-A").isOneErrorLine(1, "found no workloads");
        cluster.run("report").isOneErrorLine(1, "the cluster has no nodes");
    }

    @Test
    void colourLeavesTheColumnsAligned() {
        cluster.node("a", 7.6);
        cluster.node("b", 5);
        String plain = cluster.run("top", "nodes").out();
        cluster.colour = true;

        String coloured = cluster.run("top", "nodes").out();

        assertThat(coloured).contains("\033[31mhigh\033[0m");
        assertThat(coloured.replaceAll("\033\\[[0-9]+m", "")).isEqualTo(plain);
        assertThat(cluster.run("top", "nodes", "-o", "csv").out()).doesNotContain("\033");
    }

    @Test
    void aNameFromTheClusterStaysText() {
        cluster.node("a", 4);
        cluster.deployment("web", 3, "a")
                .get(0)
                .withObject("/metadata/ownerReferences/0")
                .put("kind", "=1+1,\"\033[2J\u009b\u202e\n<script>");

        assertThat(cluster.run("top", "workloads").lines())
                .hasSize(2)
                .element(1)
                .asString()
                .startsWith("=1+1,\"?[2J?? <script>/web-1 1 ");
        assertThat(cluster.run("top", "workloads", "-o", "csv").out())
                .contains("shop,\"'=1+1,\"\"?[2J?? <script>/web-1\",1,");
        assertThat(cluster.run("top", "workloads", "-o", "json").out()).matches("[\n -~]*");
        assertThat(cluster.run("report", "-o", "html").out())
                .contains("=1+1,&quot;?[2J?? &lt;script&gt;")
                .doesNotContain("<script");
    }

    private static String assessment(String level) {
        return "assessment: {cpu: %s, memory: low, since: '2020-01-01T00:00:00Z'}".formatted(level);
    }

    @Test
    void oneLongNamePadsNoOtherRow() {
        cluster.node("short-1", 1);
        cluster.node("short-2", 1);
        int before = cluster.run("top", "nodes")
                .out()
                .lines()
                .findFirst()
                .orElseThrow()
                .length();
        cluster.node("n".repeat(200), 1);

        assertThat(cluster.run("top", "nodes").out().lines().findFirst().orElseThrow())
                .hasSize(before);
    }
}
