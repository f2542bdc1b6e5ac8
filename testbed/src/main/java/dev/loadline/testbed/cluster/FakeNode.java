package dev.loadline.testbed.cluster;

import com.sun.management.OperatingSystemMXBean;
import dev.loadline.testbed.process.Disk;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A Ready node with no machine behind it, and no address that anything could dial. */
public record FakeNode(String name, int cores, int memoryGib, int maxPods, Map<String, String> labels) {

    /** 8 cores, 32 GiB and room for 110 pods. */
    public static FakeNode named(String name) {
        var labels = Map.of("kubernetes.io/hostname", name, "kubernetes.io/os", "linux", "kubernetes.io/arch", "amd64");
        return new FakeNode(name, 8, 32, 110, labels);
    }

    /** The size of this machine, for the real agent to report on. */
    public static FakeNode local() {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // The agent counts every core of the host, however few this JVM may use.
        long cores = Disk.read(Path.of("/proc/stat"))
                .lines()
                .filter(line -> line.matches("cpu\\d+ .*"))
                .count();
        return named("local").withCores((int) cores).withMemoryGib((int)
                Math.max(1, system.getTotalMemorySize() >> 30));
    }

    public FakeNode withCores(int count) {
        return new FakeNode(name, count, memoryGib, maxPods, labels);
    }

    public FakeNode withMemoryGib(int gib) {
        return new FakeNode(name, cores, gib, maxPods, labels);
    }

    public FakeNode withMaxPods(int count) {
        return new FakeNode(name, cores, memoryGib, count, labels);
    }

    public FakeNode withLabel(String key, String value) {
        var more = new HashMap<>(labels);
        more.put(key, value);
        return new FakeNode(name, cores, memoryGib, maxPods, Map.copyOf(more));
    }

    public FakeNode inZone(String zone) {
        return withLabel("topology.kubernetes.io/zone", zone);
    }

    public long memoryBytes() {
        return (long) memoryGib << 30;
    }

    public Node toNode() {
        var size = Map.of(
                "cpu", new Quantity(Integer.toString(cores)),
                "memory", new Quantity(memoryGib + "Gi"),
                "pods", new Quantity(Integer.toString(maxPods)));
        return new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .withNewStatus()
                .withCapacity(size)
                .withAllocatable(size)
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .withReason("Fake")
                .endCondition()
                .endStatus()
                .build();
    }
}
