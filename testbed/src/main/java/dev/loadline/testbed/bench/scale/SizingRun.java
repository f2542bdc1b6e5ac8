package dev.loadline.testbed.bench.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.store.ContainerParser;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Launch;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What it costs to size 10,000 pods on 1,000 nodes. The operator leads the same cluster with resizing off, and then with it on. */
final class SizingRun {
    private static final ClusterSize SIZE = new ClusterSize(1_000, 10);
    private static final Duration STEADY_WINDOW = Duration.ofMinutes(2);
    private static final String SWITCH = "LOADLINE_SIZING_ALLOW_RESIZE";

    private SizingRun() {}

    static void measure(Report report, List<String> values) {
        List<String> all = Stream.concat(Stream.of("sizing.allowResize=true", "sizing.minHistory=1s"), values.stream())
                .toList();
        try (var cluster = new ScaleCluster(SIZE, all)) {
            report.section("Sizing 10,000 pods");
            Launch launch = cluster.bed().release().operator();
            // This one only sets the scene, so it may write faster than the chart allows.
            var first = new MeasuredOperator(
                    cluster, Checkout.operatorJar(), launch.withEnv("LOADLINE_WRITES_PER_SECOND", 500));
            cluster.startAgents();
            first.awaitEveryNodeAssessed();
            List<ContainerAdvice> advice = awaitAdvice(cluster);
            first.replica().process().terminate();

            MeasuredOperator without =
                    steady(cluster, cluster.bed().release().operator().withEnv(SWITCH, false));
            report.note(
                    "with resizing off: time in the webhook, p99, within",
                    Rollouts.run(cluster, without.replica()).p99BoundMillis(),
                    "ms");
            double residentWithout = without.peakResidentMib();
            report.note("with resizing off: peak resident", residentWithout, "MiB");
            report.note("with resizing off: CPU", without.medianMillicores(), "millicores");
            without.replica().process().terminate();

            cluster.sizePods(pod -> size(pod, advice));
            MeasuredOperator with = steady(cluster, cluster.bed().release().operator());
            report.exactly("sized pods", (int) with.replica().metrics().sum("loadline_resize_sized_pods"), SIZE.pods());
            report.atMost(
                    "resizes under steady load", with.replica().metrics().sum("loadline_resize_resizes_total"), 0, "");
            report.atMost(
                    "time in the webhook, p99, within",
                    Rollouts.run(cluster, with.replica()).p99BoundMillis(),
                    20,
                    "ms");
            report.note("CPU", with.medianMillicores(), "millicores");
            report.atMost(
                    "peak resident, over that with resizing off", with.peakResidentMib() / residentWithout, 1.1, "x");
        }
    }

    private static MeasuredOperator steady(ScaleCluster cluster, Launch launch) {
        var operator = new MeasuredOperator(cluster, Checkout.operatorJar(), launch);
        operator.awaitEveryNodeAssessed();
        Wait.pause(STEADY_WINDOW.dividedBy(2));
        operator.markCpu();
        Wait.pause(STEADY_WINDOW.dividedBy(2));
        operator.markCpu();
        return operator;
    }

    /** Every pod uses the same, so every workload gets the same. */
    private static List<ContainerAdvice> awaitAdvice(ScaleCluster cluster) {
        var stats =
                cluster.bed().client().resources(WorkloadResourceStats.class).inAnyNamespace();
        List<WorkloadResourceStats> stored = Wait.upTo(Duration.ofMinutes(10), "advice for every workload")
                .pollInterval(Duration.ofSeconds(5))
                .until(
                        () -> stats.list().getItems(),
                        found -> found.size() >= cluster.workloads()
                                && found.stream()
                                        .allMatch(each ->
                                                Objects.requireNonNull(each.getStatus().cpu).recommended != null));
        return ContainerParser.advice(stored.get(0).getStatus().containers);
    }

    private static void size(ObjectNode pod, List<ContainerAdvice> advice) {
        ObjectNode original = pod.objectNode();
        for (JsonNode container : pod.at("/spec/containers")) {
            String name = container.path("name").asText();
            ObjectNode requests = container.withObject("/resources/requests");
            original.set(name, requests.deepCopy());
            for (ResourceName resource : ResourceName.values()) {
                Double advised = ContainerAdvice.named(name, advice)
                        .orElseThrow()
                        .of(resource)
                        .recommended();
                requests.put(
                        resource.key(),
                        resource.quantity(Objects.requireNonNull(advised)).toString());
            }
            pod.at("/status/containerStatuses")
                    .valueStream()
                    .filter(status -> status.path("name").asText().equals(name))
                    .forEach(status -> ((ObjectNode) status).set("resources", container.get("resources")));
        }
        pod.withObject("/metadata/annotations").put(Keys.ORIGINAL_REQUESTS, original.toString());
    }
}
