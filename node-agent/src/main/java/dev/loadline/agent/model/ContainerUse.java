package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/**
 * What a running container uses at one moment. A restart brings a new id.
 *
 * @param peakBytes its working set, or its limit if one of its processes has just been killed for memory
 */
public record ContainerUse(
        String id,
        String name,
        @Nullable Double usedCores,
        @Nullable Long workingSetBytes,
        @Nullable Long peakBytes,
        @Nullable Double throttledPercent) {

    public static ContainerUse of(String id, String name, double usedCores, long workingSetBytes) {
        return new ContainerUse(id, name, usedCores, workingSetBytes, workingSetBytes, null);
    }
}
