package dev.loadline.testbed.sim;

import dev.loadline.api.Quantities;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.Pod;

/** An amount of CPU and memory. */
public record Use(double cores, long bytes) {
    public static final Use NONE = new Use(0, 0);

    public static Use percentOf(FakeNode node, double cpuPercent, double memoryPercent) {
        return new Use(node.cores() * cpuPercent / 100, Math.round(node.memoryBytes() * memoryPercent / 100));
    }

    public static Use requestedBy(Pod pod) {
        return new Use(requested(pod, "cpu"), Math.round(requested(pod, "memory")));
    }

    public Use plus(Use other) {
        return new Use(cores + other.cores, bytes + other.bytes);
    }

    public double cpuPercentOf(FakeNode node) {
        return 100 * cores / node.cores();
    }

    private static double requested(Pod pod, String resource) {
        return pod.getSpec().getContainers().stream()
                .filter(container -> container.getResources() != null)
                .mapToDouble(container -> Quantities.value(
                                container.getResources().getRequests().get(resource))
                        .orElse(0))
                .sum();
    }
}
