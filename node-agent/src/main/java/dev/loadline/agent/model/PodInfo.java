package dev.loadline.agent.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The little that the agent keeps of a pod object.
 *
 * @param staticHash what a static pod's cgroup is named after
 * @param ended whether it has succeeded, failed or been deleted
 *
 * @param containers each life that the status lists, the previous one included
 * @param endpoint null while it has no address
 */
public record PodInfo(
        PodIdentity identity,
        @Nullable String staticHash,
        @Nullable String nodeName,
        @Nullable String qos,
        boolean ended,
        PodStage stage,
        Resources resources,
        List<Container> containers,
        @Nullable Endpoint endpoint) {

    public PodInfo deleted() {
        return new PodInfo(identity, staticHash, nodeName, qos, true, PodStage.RUNNING, resources, containers, null);
    }

    /** Whether some container has yet to start, or to start again. */
    public boolean starting() {
        return stage != PodStage.RUNNING;
    }

    public @Nullable Container container(String id) {
        for (Container container : containers) {
            if (container.id.equals(id)) {
                return container;
            }
        }
        return null;
    }

    /** What a monitor needs to find an exporter's pod. */
    public record Endpoint(String address, Map<String, String> labels, boolean ready, boolean terminating) {}

    /** {@code memoryShared} is true of a pod that requests memory as a whole, for its containers to share. */
    public record Resources(
            @Nullable Double requestCores,
            @Nullable Long requestBytes,
            @Nullable Double limitCores,
            @Nullable Long limitBytes,
            boolean memoryShared) {
        public static final Resources NONE = new Resources(null, null, null, null, false);
    }

    public record Container(
            String id,
            String name,
            Resources resources,
            @Nullable Instant startedAt,
            @Nullable Double launchSeconds,
            @Nullable Double prepareSeconds,
            @Nullable Exit exit) {}

    public record Exit(@Nullable Instant at, @Nullable Integer code, boolean outOfMemory) {}
}
