package dev.loadline.core.model.pod;

import org.jspecify.annotations.Nullable;

/** A volume that may tie a pod to some nodes. */
public sealed interface PodVolume {

    /** An existing PersistentVolumeClaim. */
    record Claimed(String claimName) implements PodVolume {}

    /** A claim that will be made with the pod; of the default class if it names none. */
    record Ephemeral(@Nullable String storageClass) implements PodVolume {}
}
