package dev.loadline.testbed.demo;

import dev.loadline.api.Defaults;
import dev.loadline.api.Keys;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.cluster.AppPods;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A Deployment whose three pods share a node and then get busy, beside a node that has room. */
final class DemoMove {
    private static final int REPLICAS = 3;
    private static final double QUIET_CORES = 0.8;
    private static final double BUSY_CORES = 2.5;
    private static final String MANIFESTS = """
            apiVersion: loadline.dev/v1alpha1
            kind: LoadPolicy
            metadata: {name: %1$s}
            spec:
              nodeSelector: {matchLabels: {pool: %1$s}}
              rebalance: {action: Evict, after: 2s}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %2$s, namespace: %1$s}
            spec:
              replicas: 3
              selector: {matchLabels: {app: %2$s}}
              template:
                metadata: {labels: {app: %2$s}}
                spec:
                  nodeSelector: {pool: %1$s}
                  containers: [{name: main, image: never-pulled, resources: {requests: {cpu: 500m, memory: 256Mi}}}]
            """;

    private final Testbed bed;
    private final String namespace;
    private final String app;
    private final FakeNode hot;
    private final FakeNode cool;
    private final Table table;
    private volatile double podCores = QUIET_CORES;

    DemoMove(Testbed bed, String namespace, String app) {
        this.bed = bed;
        this.namespace = namespace;
        this.app = app;
        hot = FakeNode.named(namespace + "-1").withLabel("pool", namespace);
        cool = FakeNode.named(namespace + "-2").withLabel("pool", namespace);
        table = new Table("WHEN", hot.name(), cool.name());
    }

    /** Absent for other pods. */
    Optional<ResourceUsage> realUse(Pod pod) {
        return namespace.equals(pod.getMetadata().getNamespace())
                ? Optional.of(new ResourceUsage(podCores, 200L << 20))
                : Optional.empty();
    }

    /** Returns what happened, once the node has cooled. */
    String showMove(Simulation simulation) {
        try (AppPods pods = start(simulation)) {
            heat();
            await("the replacement", "replacement Ready", () -> !running(cool).isEmpty());
            await(
                    "a move to cool the node",
                    "after the move",
                    () -> running(hot).size() < REPLICAS && cpuPercent(hot) < Defaults.CPU_HIGH_PERCENT);
            return """
                    The pods of a Deployment get busy, and overload their node. Its policy has rebalance: {action: Evict, after: 2s}.
                    %s
                    %s""".formatted(table, outcome("Moved", pods));
        }
    }

    /** Returns what happened, once the move is undone. */
    String showUndoneMove(Simulation simulation) {
        try (AppPods pods = start(simulation)) {
            bed.kubectl().run("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
            heat();
            return "The same, where Pod Security was enforced after the pods had started, and refuses the replacement.\n"
                    + outcome("MoveUndone", pods);
        }
    }

    private AppPods start(Simulation simulation) {
        bed.addNamespace(namespace, Map.of(Keys.HINTS, "enabled"));
        bed.add(hot);
        bed.apply(MANIFESTS.formatted(namespace, app));
        Wait.patiently("the pods of " + app).until(() -> running(hot).size() == REPLICAS);
        // A pod in its warm-up is not moved, and the demo cannot wait for that.
        running(hot).forEach(bed.kubelet()::backdate);
        bed.add(cool);
        List.of(hot, cool).forEach(node -> simulation.start(node, 5, 20));
        await("the first stats", "quiet", () -> cpuPercent(hot) > 0 && cpuPercent(cool) > 0);
        return new AppPods(bed.client(), app);
    }

    private void heat() {
        podCores = BUSY_CORES;
        await(
                "the node to heat",
                "busy",
                () -> cpuPercent(hot) >= Defaults.CPU_OVERLOADED_PERCENT
                        || !running(cool).isEmpty());
    }

    private String outcome(String reason, AppPods pods) {
        var events = bed.client().v1().events().inNamespace(namespace).withField("reason", reason);
        String message = Wait.patiently("the event " + reason)
                .until(() -> events.list().getItems(), found -> !found.isEmpty())
                .get(0)
                .getMessage();
        return "%s: %s%nAt least %d of its %d pods were Ready all the time.%n"
                .formatted(reason, message, pods.fewestReady(), REPLICAS);
    }

    private void await(String what, String when, Callable<Boolean> condition) {
        Wait.patiently(what).until(condition);
        table.add(when, cell(hot), cell(cool));
    }

    private String cell(FakeNode node) {
        return "%d pods, %2d%% CPU".formatted(running(node).size(), cpuPercent(node));
    }

    /** Zero until its agent has reported. */
    private int cpuPercent(FakeNode node) {
        return Optional.ofNullable(bed.client()
                        .resources(NodeResourceStats.class)
                        .withName(node.name())
                        .get())
                .map(NodeResourceStats::getStatus)
                .map(status -> status.cpu)
                .map(cpu -> cpu.percent)
                .orElse(0);
    }

    private List<Pod> running(FakeNode node) {
        return bed.kubelet().podsOn(node.name()).stream()
                .filter(pod -> realUse(pod).isPresent()
                        && !pod.isMarkedForDeletion()
                        && "Running".equals(pod.getStatus().getPhase()))
                .toList();
    }
}
