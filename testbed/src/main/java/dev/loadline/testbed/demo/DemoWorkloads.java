package dev.loadline.testbed.demo;

import dev.loadline.api.Quantities;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.store.ContainerParser;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.ResourceUsage;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Two Deployments with wrong requests: one uses far more, and the other far less. */
final class DemoWorkloads {
    private static final String NAMESPACE = "shop";
    private static final long MIB = 1 << 20;
    private static final Workload CHECKOUT =
            new Workload("checkout", 2, "100m", "128Mi", new ResourceUsage(0.9, 600 * MIB));
    private static final Workload REPORTS = new Workload("reports", 1, "2", "4Gi", new ResourceUsage(0.05, 200 * MIB));

    private static final List<Workload> WORKLOADS = List.of(REPORTS, CHECKOUT);

    private record Workload(String name, int replicas, String cpuRequest, String memoryRequest, ResourceUsage use) {}

    private DemoWorkloads() {}

    /** Absent for other pods. */
    static Optional<ResourceUsage> realUse(Pod pod) {
        return WORKLOADS.stream()
                .filter(workload -> NAMESPACE.equals(pod.getMetadata().getNamespace())
                        && workload.name().equals(pod.getMetadata().getLabels().get("app")))
                .map(Workload::use)
                .findFirst();
    }

    /** Runs them on that node, and gives the tables once the operator has stored their use. A restart of the agent spares the wait for their starts. */
    static String show(Testbed bed, String node, Runnable restartAgent) {
        bed.addNamespace(NAMESPACE, Map.of());
        for (Workload workload : WORKLOADS) {
            bed.apply("""
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata: {name: %1$s, namespace: %2$s}
                    spec:
                      replicas: %3$d
                      selector: {matchLabels: {app: %1$s}}
                      template:
                        metadata: {labels: {app: %1$s}}
                        spec:
                          nodeName: %4$s
                          containers: [{name: main, image: never-pulled, resources: {requests: {cpu: "%5$s", memory: %6$s}}}]
                    """.formatted(
                            workload.name(),
                            NAMESPACE,
                            workload.replicas(),
                            node,
                            workload.cpuRequest(),
                            workload.memoryRequest()));
        }
        int pods = WORKLOADS.stream().mapToInt(Workload::replicas).sum();
        Wait.patiently("their pods")
                .until(() -> bed.kubelet().podsOn(node).stream()
                                .filter(pod -> realUse(pod).isPresent()
                                        && "Running".equals(pod.getStatus().getPhase()))
                                .count()
                        == pods);
        restartAgent.run();
        WORKLOADS.forEach(
                workload -> Wait.patiently("the stats of " + workload.name()).until(() -> isMeasured(bed, workload)));
        return """
                What one pod of each workload uses. Checkout is far over its request, and reports far under.
                $ kubectl get wrs -A
                %s
                What they should request. The demo does not wait a day for this, so the margin is at its widest.
                $ kubectl loadline recommend -n shop
                %s""".formatted(
                        bed.kubectl().run("get", "wrs", "-A"),
                        Plugin.kubectl(bed).run("loadline", "recommend", "-n", NAMESPACE));
    }

    /** A pod's first few seconds give too low a mean. */
    private static boolean isMeasured(Testbed bed, Workload workload) {
        WorkloadResourceStats stats = bed.client()
                .resources(WorkloadResourceStats.class)
                .inNamespace(NAMESPACE)
                .withName("deployment-" + workload.name())
                .get();
        return stats != null
                && stats.getStatus().cpu != null
                && ContainerParser.advice(stats.getStatus().containers).stream()
                        .anyMatch(container -> container.cpu().use() != null)
                && Quantities.value(stats.getStatus().cpu.mean).orElse(-1)
                        >= 0.8 * workload.use().cores() - 0.05;
    }
}
