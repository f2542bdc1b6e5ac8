package dev.loadline.core.placement;

import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The workloads with a replica that was too large for a hint and is on its way to a node. It may land on any, so a hint
 * could send the next replica to the same one. The scheduler will know where it went, and keeps them apart.
 */
final class UnhintedReplicas {
    private static final Duration TIME_TO_BIND = Duration.ofSeconds(5);
    private static final int REMEMBERED_WORKLOADS = 256;

    private final Map<WorkloadId, Instant> boundBy = new LruMap<>(REMEMBERED_WORKLOADS);

    synchronized void add(PodView pod, Instant now) {
        boundBy.put(WorkloadId.orNamespace(pod), now.plus(TIME_TO_BIND));
    }

    /** Why the pod must get no terms; absent if it may have them. */
    synchronized Optional<String> obstacle(PodView pod, Instant now) {
        return Optional.ofNullable(boundBy.get(WorkloadId.orNamespace(pod)))
                .filter(now::isBefore)
                .map(time -> "another replica was too large for a hint, and its node is not yet known");
    }
}
