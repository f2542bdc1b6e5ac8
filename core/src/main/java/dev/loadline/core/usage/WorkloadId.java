package dev.loadline.core.usage;

import dev.loadline.core.model.pod.PodView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A workload's key, with the namespace in which it is unique. */
public record WorkloadId(String namespace, String name) {

    public static @Nullable WorkloadId of(PodView pod) {
        String workload = pod.workload();
        return workload == null ? null : new WorkloadId(pod.namespace(), workload);
    }

    /** Pods with no workload share their namespace's. */
    public static WorkloadId orNamespace(PodView pod) {
        return new WorkloadId(pod.namespace(), Objects.requireNonNullElse(pod.workload(), ""));
    }
}
