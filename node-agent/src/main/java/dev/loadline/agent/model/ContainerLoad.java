package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/** What the guards need to know of a running container. A restart brings a new id. */
public record ContainerLoad(
        String id,
        String name,
        @Nullable Long requestBytes,
        @Nullable Long rssBytes,
        @Nullable Long swapBytes,
        @Nullable Long swapLimitBytes,
        @Nullable Long swapEntitlementBytes,
        @Nullable Long majorFaults) {}
