package dev.loadline.operator.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline wrote on a pod.
 *
 * @param id present if the webhook saw the pod
 * @param nodes best first; empty if the reason says why there is no hint
 * @param applied whether the pod carries the matching affinity
 */
public record PodHint(@Nullable String id, List<String> nodes, String reason, boolean applied) {}
