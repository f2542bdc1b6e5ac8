package dev.loadline.testbed.bench.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Defaults;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Wait;
import java.time.Duration;
import java.util.List;

/** What it costs to learn and store 10,000 workloads, each of one pod with two containers, on 1,000 nodes. */
final class WorkloadsRun {
    private static final ClusterSize SIZE = new ClusterSize(1_000, 10);
    private static final String PLURAL = "workloadresourcestats";

    /** Until every pod is past its start and an agent has said so. Only then does its workload have sketches. */
    private static final Duration LEARNING = Duration.ofSeconds(Defaults.STARTUP_SECONDS + 70);

    private static final Duration WRITES_WINDOW = Duration.ofMinutes(2);

    /** Long enough for every agent to report to the new leader. */
    private static final Duration AFTER_RESTART = Duration.ofSeconds(70);

    private WorkloadsRun() {}

    static void measure(Report report, List<String> values) {
        try (var cluster = new ScaleCluster(SIZE, 1, values)) {
            // Only the first writes could go this fast, and they just set the scene.
            var launch = cluster.bed().release().operator().withEnv("LOADLINE_WRITES_PER_SECOND", 500);
            var operator = new MeasuredOperator(cluster, Checkout.operatorJar(), launch);
            cluster.reportPods(false);
            cluster.startAgents();
            operator.awaitEveryNodeAssessed();
            double heapWithNone = operator.liveHeapMib();

            cluster.reportPods(true);
            Wait.pause(LEARNING);
            awaitEveryObject(operator);
            double writes = cluster.writesOf(PLURAL);
            Wait.pause(WRITES_WINDOW);
            double rewrites = cluster.writesOf(PLURAL) - writes;
            double heap = operator.liveHeapMib();

            report.section("10,000 workloads");
            report.note("live heap before any is reported, median", heapWithNone, "MiB");
            report.atMost("more live heap once all are stored, median", heap - heapWithNone, 70, "MiB");
            report.note("writes until all are stored", writes / SIZE.pods(), "a workload");
            report.atMost(
                    "writes after that, too early for the periodic ones",
                    60 * rewrites / SIZE.pods() / WRITES_WINDOW.toMinutes(),
                    2,
                    "a workload an hour");
            report.atMost("the largest object, with its managed fields", largestObjectBytes(cluster), 8192, "bytes");

            operator.replica().process().terminate();
            writes = cluster.writesOf(PLURAL);
            var successor = new MeasuredOperator(
                    cluster, Checkout.operatorJar(), cluster.bed().release().operator());
            awaitEveryObject(successor);
            Wait.pause(AFTER_RESTART);
            report.atMost("writes after a restart", cluster.writesOf(PLURAL) - writes, 0, "");
            report.atMost("more live heap after a restart, median", successor.liveHeapMib() - heapWithNone, 70, "MiB");
        }
    }

    private static void awaitEveryObject(MeasuredOperator operator) {
        Wait.upTo(Duration.ofMinutes(10), "every workload to be stored")
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> operator.replica().metrics().sum("loadline_workload_stats_objects") >= SIZE.pods());
    }

    private static int largestObjectBytes(ScaleCluster cluster) {
        var client = cluster.bed().client();
        String list = client.raw("/apis/loadline.dev/v1alpha1/" + PLURAL);
        int largest = 0;
        for (JsonNode item : client.getKubernetesSerialization()
                .unmarshal(list, ObjectNode.class)
                .path("items")) {
            largest = Math.max(largest, item.toString().length());
        }
        return largest;
    }
}
