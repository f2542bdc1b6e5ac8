package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/** Who a pod is. Until the API server lists it, only the UID is known. */
public record PodIdentity(
        String uid,
        @Nullable String namespace,
        @Nullable String name,
        @Nullable String workload) {}
