package dev.loadline.core.model.pod;

import org.jspecify.annotations.Nullable;

/**
 * Who made a pod, and how much it matters.
 *
 * @param shape empty unless the pods of its workload can be unlike each other
 */
public record PodOrigin(
        @Nullable String controllerKind,
        @Nullable String controllerName,
        @Nullable String workload,
        String shape,
        boolean mirror,
        int priority) {

    /** Replicas of a service, which should not fail together. */
    public boolean replicated() {
        return "ReplicaSet".equals(controllerKind)
                || "StatefulSet".equals(controllerKind)
                || "ReplicationController".equals(controllerKind);
    }
}
