package dev.loadline.testbed.bench.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.testbed.bench.Heap;
import dev.loadline.testbed.bench.Report;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Heap, webhook time and work per update, at sizes that a small machine's API server cannot hold. */
final class InProcessScale {
    private static final int SMALL_NODES = 500;
    private static final int LARGE_NODES = 5_000;
    private static final int REVIEWS = 2_000;
    private static final int ROUNDS = 5;
    private static final int UPDATES_PER_ROUND = 1_000;
    /** Agents report once a minute and the leader sweeps once a second. */
    private static final int SWEEPS_PER_UPDATE = 60;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private record Figures(
            double heapMib, double updateMicros, double sweepMillis, double p50Millis, double p99Millis) {
        double workMicros(int nodes) {
            return updateMicros + sweepMillis * 1000 * SWEEPS_PER_UPDATE / nodes;
        }
    }

    private InProcessScale() {}

    static void measure(Report report) {
        // The first run only warms the compiler, which would otherwise make the small size look slow.
        measure(SMALL_NODES, report, "warm-up, ");
        Figures small = measure(SMALL_NODES, report, "");
        Figures large = measure(LARGE_NODES, report, "");
        report.atMost("In process: live heap at 5,000 nodes and 150,000 pods", large.heapMib(), 400, "MiB");
        report.atMost(
                "In process: growth of the heap for ten times the size", large.heapMib() / small.heapMib(), 11, "x");
        report.atMost("In process: time in the webhook at 5,000 nodes, p99", large.p99Millis(), 20, "ms");
        report.atMost(
                "In process: growth of the work per stats update",
                large.workMicros(LARGE_NODES) / small.workMicros(SMALL_NODES),
                Math.log(LARGE_NODES) / Math.log(SMALL_NODES),
                "x");
    }

    private static Figures measure(int nodes, Report report, String stage) {

        var operator = new FedOperator();
        var cluster = new FedCluster(operator, nodes);
        double heapMib = Heap.liveBytes() / (1024.0 * 1024);
        double updateMicros = Double.MAX_VALUE;
        double sweepMillis = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            updateMicros = Math.min(updateMicros, updateMicros(operator, cluster, round));
            for (int i = 0; i < 10; i++) {
                sweepMillis = Math.min(sweepMillis, cpuNanos(operator::sweep) / 1e6);
            }
        }
        double[] millis = reviewMillis(operator, cluster);
        var figures = new Figures(heapMib, updateMicros, sweepMillis, millis[REVIEWS / 2], millis[REVIEWS * 99 / 100]);
        report.note(
                String.format(
                        Locale.ROOT,
                        "In process, %s%,d nodes and %,d pods",
                        stage,
                        nodes,
                        nodes * FedCluster.PODS_PER_NODE),
                String.format(
                        Locale.ROOT,
                        "heap %.0f MiB; a stats update %.0f us; a sweep %.1f ms; webhook p50 %.1f ms, p99 %.1f ms",
                        heapMib,
                        updateMicros,
                        sweepMillis,
                        figures.p50Millis(),
                        figures.p99Millis()));
        if (nodes == LARGE_NODES) {
            report.atMost(
                    "In process: the cluster page at 5,000 nodes is usable after",
                    operator.timeUntilClusterPageIsUsable().toMillis() / 1000.0,
                    2,
                    "s");
        }
        return figures;
    }

    private static double updateMicros(FedOperator operator, FedCluster cluster, int round) {
        long nanos = 0;
        for (int i = round * UPDATES_PER_ROUND; i < (round + 1) * UPDATES_PER_ROUND; i++) {
            operator.advance(Duration.ofMinutes(1).dividedBy(cluster.nodes()));
            GenericKubernetesResource stats = cluster.stats(i % cluster.nodes());
            nanos += cpuNanos(() -> operator.put(stats));
        }
        return nanos / 1e3 / UPDATES_PER_ROUND;
    }

    /** Sorted. Pods come at 50 a second in rollouts of ten, are bound where they were sent, and stats keep arriving. */
    private static double[] reviewMillis(FedOperator operator, FedCluster cluster) {
        double[] millis = new double[REVIEWS];
        int updates = 0;
        for (int i = 0; i < REVIEWS; i++) {
            operator.advance(Duration.ofMillis(20));
            for (; updates < i * 20L * cluster.nodes() / 60_000; updates++) {
                operator.put(cluster.stats(updates));
            }
            int workload = i / 10 * 7 % cluster.workloads();
            int id = cluster.nodes() * FedCluster.PODS_PER_NODE + i;
            Pod pod = Population.unborn(Population.pod(workload, id, "none", operator.now()));
            var request = Map.of(
                    "uid",
                    "review-" + i,
                    "operation",
                    "CREATE",
                    "namespace",
                    pod.getMetadata().getNamespace(),
                    "object",
                    pod);
            byte[] body = Population.JSON.asJson(Map.of("request", request)).getBytes(StandardCharsets.UTF_8);
            long start = System.nanoTime();
            byte[] answer = operator.review(body);
            millis[i] = (System.nanoTime() - start) / 1e6;
            Map<String, String> hint = annotationsIn(answer);
            Pod bound = Population.pod(
                    workload,
                    id,
                    Objects.requireNonNull(hint.get(Keys.PREFERRED_NODES), "no hint")
                            .split(",", -1)[0],
                    operator.now());
            bound.getMetadata().getAnnotations().putAll(hint);
            operator.put(bound);
        }
        Arrays.sort(millis);
        return millis;
    }

    private static Map<String, String> annotationsIn(byte[] answer) {
        String patch = Population.JSON
                .unmarshal(new String(answer, StandardCharsets.UTF_8), JsonNode.class)
                .at("/response/patch")
                .asText();
        Map<String, String> annotations = new HashMap<>();
        for (JsonNode operation : Population.JSON.unmarshal(
                "---\n" + new String(Base64.getDecoder().decode(patch), StandardCharsets.UTF_8), JsonNode.class)) {
            String path = operation.path("path").asText();
            if (path.startsWith("/metadata/annotations/")) {
                annotations.put(
                        path.substring(path.lastIndexOf('/') + 1).replace("~1", "/"),
                        operation.path("value").asText());
            }
        }
        return annotations;
    }

    private static long cpuNanos(Runnable work) {
        long start = THREADS.getCurrentThreadCpuTime();
        work.run();
        return THREADS.getCurrentThreadCpuTime() - start;
    }
}
