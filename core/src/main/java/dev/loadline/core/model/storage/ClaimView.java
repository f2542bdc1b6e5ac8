package dev.loadline.core.model.storage;

import org.jspecify.annotations.Nullable;

/**
 * What Loadline keeps of a PersistentVolumeClaim.
 *
 * @param selectedNode where the scheduler has already asked for the volume to be made
 * @param manyNodes whether several nodes can mount it at once
 */
public record ClaimView(
        String namespace,
        String name,
        @Nullable String volumeName,
        @Nullable String storageClass,
        @Nullable String selectedNode,
        boolean manyNodes) {}
