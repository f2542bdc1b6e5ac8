package dev.loadline.testbed.bench.planning;

import dev.loadline.api.Keys;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Whether planning moves for 250 hot nodes of 5,000 delays the webhook or the labels. Planning takes their lock only
 * for a snapshot, but shares the cores with them. The core's classes run in this process. They plan without a break, which the operator never does.
 */
public final class PlanningBench {
    private static final int NODES = 5000;
    private static final int HOT_EVERY = 20;
    private static final int PODS_PER_NODE = 10;
    private static final int REPLICAS = 5;
    private static final int ROUNDS = 1500;
    private static final Duration ROUND = Duration.ofMillis(20);

    private final Clock clock = Clock.systemUTC();
    private final ClusterState cluster = ClusterState.of(
            new InstallOptions(false, false, false, Duration.ofSeconds(30)),
            PlacementSettings.DEFAULTS,
            new HintScope(true, "loadline-system"),
            WorkloadSettings.storing(0),
            clock);
    private final NodeCache nodes = cluster.nodes();
    private final PodCache pods = cluster.pods();
    private final AtomicInteger plannedNodes = new AtomicInteger();
    private volatile boolean planning;

    private record Latencies(double admissionMillis, double statsMillis) {}

    public static void main(String[] args) {
        var report = new Report("Planning for 250 hot nodes of 5,000, with 50,000 pods");
        new PlanningBench().measure(report);
        report.printAndExit();
    }

    private void measure(Report report) {
        fill();
        var unused = timeRounds();
        report.section("No planning");
        Latencies quiet = timeRounds();
        report.note("ranking for an admission, p99", quiet.admissionMillis(), "ms");
        report.note("taking in a node's stats, p99", quiet.statsMillis(), "ms");

        report.section("While planning");
        planning = true;
        var planner = CompletableFuture.runAsync(this::planOverAndOver);
        Latencies busy = timeRounds();
        planning = false;
        planner.join();
        report.atMost("ranking for an admission, p99", busy.admissionMillis(), 20, "ms");
        report.atMost("taking in a node's stats, p99", busy.statsMillis(), 20, "ms");
        report.atLeast("nodes that got a plan meanwhile", plannedNodes.get(), 1, "");
    }

    private void planOverAndOver() {
        while (planning) {
            var planner =
                    new MovePlanner(new MoveFacts(cluster, id -> Optional.of(ControllerState.ofDeployment(REPLICAS))));
            for (int node = 0; node < NODES && planning; node += HOT_EVERY) {
                plannedNodes.addAndGet(
                        planner.plan(nodes.node(name(node)).orElseThrow())
                                        .moves()
                                        .isEmpty()
                                ? 0
                                : 1);
            }
        }
    }

    /** Fifty admissions and fifty reports a second. */
    private Latencies timeRounds() {
        double[] admissions = new double[ROUNDS];
        double[] reports = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            PodView pod = pods.onNode(name(i)).get(0).replacement(clock.instant());
            admissions[i] = millis(() -> cluster.placement().admit(pod, "trial", true, clock.instant()));
            Wait.pause(ROUND.dividedBy(2));
            GenericKubernetesResource stats = stats(i);
            reports[i] = millis(() -> nodes.putStats(stats));
            Wait.pause(ROUND.dividedBy(2));
        }
        return new Latencies(p99(admissions), p99(reports));
    }

    private void fill() {
        cluster.follow();
        for (int node = 0; node < NODES; node++) {
            nodes.putNode(FakeNode.named(name(node)).toNode());
            for (int slot = 0; slot < PODS_PER_NODE; slot++) {
                pods.put(pod(node, slot));
            }
            nodes.putStats(stats(node));
        }
    }

    private Pod pod(int node, int slot) {
        int group = node / REPLICAS;
        String app = "app-%d-%d".formatted(group, slot);
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("team-" + group % 100)
                .withName(app + "-" + node)
                .withUid(app + "-" + node)
                .withCreationTimestamp(clock.instant().minus(Duration.ofDays(1)).toString())
                .withLabels(Map.of("app", app, Keys.POD_TEMPLATE_HASH, "abc"))
                .addNewOwnerReference()
                .withKind("ReplicaSet")
                .withName(app + "-abc")
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .withNewSpec()
                .withNodeName(name(node))
                .addNewContainer()
                .withName("app")
                .endContainer()
                .endSpec()
                .withNewStatus()
                .withPhase("Running")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .endStatus()
                .build();
    }

    /** The pods share the node's load evenly, so a hot node takes three moves. */
    private GenericKubernetesResource stats(int node) {
        FakeNode size = FakeNode.named(name(node));
        int percent = node % HOT_EVERY == 0 ? 95 : 20 + node % 41;
        Map<String, Object> status = RawStats.status(size, percent, 30);
        String each = size.cores() * percent * 10 / PODS_PER_NODE + "m";
        status.put("sampledAt", clock.instant().toString());
        status.put(
                "pods",
                pods.onNode(size.name()).stream()
                        .map(pod -> Map.of(
                                "namespace", pod.namespace(), "name", pod.name(), "cpu", each, "memory", "500Mi"))
                        .toList());
        var stats = Stubs.named(new GenericKubernetesResource(), null, size.name());
        stats.setAdditionalProperty("status", status);
        return stats;
    }

    private static String name(int node) {
        return "node-" + node;
    }

    private static double millis(Runnable task) {
        long start = System.nanoTime();
        task.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double p99(double[] values) {
        Arrays.sort(values);
        return values[values.length * 99 / 100];
    }
}
