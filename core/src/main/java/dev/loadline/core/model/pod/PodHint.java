package dev.loadline.core.model.pod;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline wrote on a pod.
 *
 * @param id present if the webhook saw the pod
 * @param nodes best first; empty if the reason says why there is no hint
 * @param applied whether the pod carries the matching affinity
 * @param placedBecause the first reason that it was given
 * @param firstNodes the nodes of its first hint, present only while {@code nodes} and {@code reason} are advice
 */
public record PodHint(
        @Nullable String id,
        List<String> nodes,
        String reason,
        boolean applied,
        @Nullable String placedBecause,
        @Nullable List<String> firstNodes) {
    /** How many nodes a hint names. */
    public static final int MAX_NODES = 3;
}
