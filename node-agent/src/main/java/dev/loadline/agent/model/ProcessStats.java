package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/** A process outside any pod: load that Kubernetes cannot see. */
public record ProcessStats(
        int pid,
        String name,
        @Nullable Double usedCores,
        @Nullable Long rssBytes,
        @Nullable Long swapBytes,
        long majorFaults) {}
