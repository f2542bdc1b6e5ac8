package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What pods truly use. Only the simulated nodes read it: the operator sees what their agents report, and as late. */
final class TrueUse implements Simulation.PodUse {
    private static final Duration IDLE_TIME = Duration.ofSeconds(60);
    private static final ResourceUsage IDLE = new ResourceUsage(0.01, 10 << 20);

    private final Map<String, Workload> workloads = new ConcurrentHashMap<>();
    private final Map<String, ResourceUsage> residents = new ConcurrentHashMap<>();

    /** {@code revised} says which of a Deployment's two templates it is about. */
    void put(String namespace, Workload version, boolean revised) {
        workloads.put(key(namespace, version.name(), revised), version);
    }

    void addResident(String nodeName, ResourceUsage use) {
        residents.put(nodeName, use);
    }

    /** Absent for a resident pod. */
    Optional<Workload> versionOf(Pod pod) {
        var meta = pod.getMetadata();
        return Optional.ofNullable(workloads.get(key(
                meta.getNamespace(),
                meta.getLabels().getOrDefault(PodTemplates.WORKLOAD, ""),
                meta.getLabels().containsKey(PodTemplates.REVISED))));
    }

    @Override
    public ResourceUsage of(Pod pod, Duration age) {
        var meta = pod.getMetadata();
        Workload workload = workloads.get(key(
                meta.getNamespace(),
                meta.getLabels().getOrDefault(PodTemplates.WORKLOAD, ""),
                meta.getLabels().containsKey(PodTemplates.REVISED)));
        if (workload == null) {
            return residents.getOrDefault(pod.getSpec().getNodeName(), ResourceUsage.NONE);
        }
        return workload.quirk() == Workload.Quirk.IDLES_FIRST && age.compareTo(IDLE_TIME) < 0 ? IDLE : workload.use();
    }

    private static String key(String namespace, String workload, boolean revised) {
        return namespace + "/" + workload + "/" + revised;
    }
}
