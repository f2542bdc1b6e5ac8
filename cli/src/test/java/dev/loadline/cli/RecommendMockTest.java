package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecommendMockTest extends WithFakeCluster {

    @BeforeEach
    void threeWorkloads() {
        cluster.install();
        cluster.advice("short", 1, "cpu: {request: 100m, recommended: 600m}, memory: {request: 1Gi, recommended: 2Gi}");
        cluster.advice("young", 1, "cpu: {request: '1'}, note: '=There is no advice yet.'");
        cluster.advice(
                "web",
                3,
                "cpu: {request: '2', mean: 310m, recommended: 400m}, memory: {request: 2Gi, peak: 510Mi, recommended: 640Mi}");
    }

    @Test
    void theLargestGainComesFirstAndTheTotalsCountWhatNeedsMore() {
        assertThat(cluster.run("recommend").lines())
                .containsExactly(
                        "WORKLOAD CONTAINER PODS CPU-REQUEST CPU-MEAN CPU-ADVICE MEM-REQUEST MEM-PEAK MEM-ADVICE OBSERVED NOTE",
                        "Deployment/web main 3 2000m 310m 400m 2048Mi 510Mi 640Mi 3d -",
                        "Deployment/young main 1 1000m - - - - - 3d =There is no advice yet.",
                        "Deployment/short main 1 100m - 600m 1024Mi - 2048Mi 3d -",
                        "",
                        "CPU: 7.1 cores requested and 2.8 cores advised. Some containers would free 4.8 cores, and others need 0.5 cores more.",
                        "Memory: 7 GiB requested and 3.88 GiB advised. Some containers would free 4.13 GiB, and others need 1 GiB more.",
                        "There is no advice yet for 1 container of 3, whose requests count as they are.");
    }

    @Test
    void programsGetCoresAndBytesAndTextThatStaysText() {
        JsonNode json = cluster.run("recommend", "-A", "-o", "json").json();

        assertThat(json.at("/items/0/memoryRecommendedBytes").asLong()).isEqualTo(640 << 20);
        assertThat(json.at("/items/1/cpuRecommendedCores").isMissingNode()).isTrue();
        assertThat(json.at("/totals/addedCores").asDouble()).isEqualTo(0.5);
        assertThat(cluster.run("recommend", "-o", "csv").lines())
                .hasSize(4)
                .anyMatch(line -> line.contains(",'=There is"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"web", "deployment/web", "Deployment/web", "deployment.apps/web"})
    void aPatchIsOfTheTemplateAndItsRemarksStayComments(String typed) {
        cluster.list(FakeCluster.LOADLINE + "/workloadresourcestats")
                .get(2)
                .withObject("/status/containers/0")
                .put("note", "a\nkind: Secret");
        cluster.add(
                "/apis/apps/v1/deployments",
                "metadata: {name: web, namespace: shop}, spec: {template: {spec: {containers: [{name: 'no'}, {name: main, resources: {requests: {cpu: 2}}}]}}}");

        assertThat(cluster.run("recommend", typed, "-o", "patch").out()).isEqualTo("""
                ---
                # Observed for 3d.
                # main: a kind: Secret
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: "web"
                  namespace: "shop"
                spec:
                  template:
                    spec:
                      containers:
                      - name: "no"
                      - name: "main"
                        resources:
                          requests:
                            cpu: 400m
                            memory: 640Mi
                """);
    }

    @Test
    void thereIsNoPatchWithoutTheHpas() {
        cluster.forbidden.add("/apis/autoscaling/v2/horizontalpodautoscalers");

        cluster.run("recommend", "-o", "patch").isOneErrorLine(1, "you may not list horizontalpodautoscalers");
        assertThat(cluster.run("recommend").exitCode()).isZero();
    }

    @Test
    void oneObjectThatMakesNoSenseStopsNoOther() {
        cluster.add(
                FakeCluster.LOADLINE + "/workloadresourcestats", "metadata: {name: odd, namespace: shop}, status: {}");

        var run = cluster.run("recommend");

        assertThat(run.out()).contains("Deployment/web");
        assertThat(run.err()).contains("cannot be read: odd");
    }

    @Test
    void itSaysWhatIsMissing() {
        new FakeCluster().run("recommend").isOneErrorLine(1, "advice needs history, and Loadline is not installed");
        cluster.run("recommend", "-n", "other").isOneErrorLine(1, "no workload in the namespace other");
        cluster.run("recommend", "-o", "html").isOneErrorLine(2, "only report has -o html");
        cluster.run("report", "-o", "patch").isOneErrorLine(2, "only recommend has -o patch");
    }
}
