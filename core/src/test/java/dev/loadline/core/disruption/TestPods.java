package dev.loadline.core.disruption;

import dev.loadline.core.common.Stubs;
import dev.loadline.core.model.pod.PodOrigin;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Map;

/** Views of pods with only what an eviction looks at. */
public final class TestPods {
    private TestPods() {}

    public static PodView view(
            String uid,
            String namespace,
            String name,
            String node,
            Map<String, String> labels,
            String controllerKind,
            String workload,
            boolean mirror,
            int priority,
            Instant createdAt,
            boolean deleting) {
        PodView blank = PodViews.of(Stubs.named(new Pod(), namespace, name));
        return new PodView(
                uid,
                namespace,
                name,
                node,
                null,
                labels,
                new PodOrigin(controllerKind, null, workload, workload, "", mirror, priority, true, Map.of()),
                PodPhase.RUNNING,
                deleting,
                false,
                false,
                createdAt,
                createdAt,
                blank.health(),
                blank.resources(),
                blank.sizing(),
                blank.constraints(),
                blank.volumes(),
                blank.options(),
                blank.disruption(),
                null);
    }
}
