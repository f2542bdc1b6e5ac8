package dev.loadline.core.model.pod;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who made a pod, and how much it matters. A detached pod keeps its controller here.
 *
 * @param reportedAs its workload as far as the pod itself shows it, which is what its agent calls it
 * @param shape empty unless the pods of its workload can be unlike each other
 * @param quotaScopes the scopes of a ResourceQuota that it is in, with the name of its class for {@code PriorityClass}
 */
public record PodOrigin(
        @Nullable String controllerKind,
        @Nullable String controllerName,
        @Nullable String workload,
        @Nullable String reportedAs,
        String shape,
        boolean mirror,
        int priority,
        boolean preempts,
        Map<String, String> quotaScopes) {

    PodOrigin partOf(@Nullable String other) {
        return new PodOrigin(
                controllerKind, controllerName, other, reportedAs, shape, mirror, priority, preempts, quotaScopes);
    }

    /** Replicas of a service, which should not fail together. */
    public boolean replicated() {
        return "ReplicaSet".equals(controllerKind)
                || "StatefulSet".equals(controllerKind)
                || "ReplicationController".equals(controllerKind);
    }
}
