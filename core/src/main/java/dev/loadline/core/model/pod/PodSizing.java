package dev.loadline.core.model.pod;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What bears on changing a pod's requests.
 *
 * @param original what the template asked, of the containers that Loadline has sized
 * @param written the pod's resources with those; absent if it has not been sized
 * @param slots of the containers that run for as long as the pod, by name
 * @param fixedBecause what in the pod itself keeps all its requests as they are written, as a clause
 * @param least what its annotations ask for each container
 */
public record PodSizing(
        Map<String, CpuAndMemory> original,
        @Nullable PodResources written,
        Map<String, Slot> slots,
        @Nullable String fixedBecause,
        CpuAndMemory least,
        Resize resize) {

    /**
     * One container.
     *
     * @param path to it in the pod, as a JSON pointer
     * @param read the requests that the pod reads through the downward API
     * @param restarts those whose change in place would restart it
     */
    public record Slot(String path, Set<ResourceName> read, Set<ResourceName> restarts) {}

    /** What its kubelet says of changes in place. */
    public enum Resize {
        /** It does not run yet, or its kubelet cannot resize. */
        UNSUPPORTED,
        POSSIBLE,
        /** A rise waits for room. */
        DEFERRED,
        /** A rise has been refused for good. */
        INFEASIBLE
    }

    public boolean isSized() {
        return !original.isEmpty();
    }

    PodSizing keeping(Map<String, CpuAndMemory> requests, @Nullable PodResources resources) {
        return new PodSizing(requests, resources, slots, fixedBecause, least, resize);
    }
}
