package dev.loadline.agent.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pod. Its own figures are absent once only finished containers are left of it. */
public record PodStats(
        String uid,
        @Nullable String namespace,
        @Nullable String name,
        @Nullable String qos,
        @Nullable Cpu cpu,
        @Nullable Memory memory,
        @Nullable Pressure pressure,
        List<Container> containers) {

    public record Container(
            String id,
            @Nullable String name,
            Cpu cpu,
            Memory memory,
            @Nullable Pressure pressure,
            Lifetime lifetime) {}

    /** A percent of 100 is one core. */
    public record Cpu(
            @Nullable Double usedCores,
            @Nullable Double percent,
            @Nullable Double usedMHz,
            @Nullable Double usageSeconds,
            @Nullable Double userSeconds,
            @Nullable Double systemSeconds,
            @Nullable Double requestCores,
            @Nullable Double requestMHz,
            @Nullable Double limitCores,
            @Nullable Long weight,
            @Nullable Long periods,
            @Nullable Long throttledPeriods,
            @Nullable Double throttledSeconds,
            @Nullable Double throttledPercent) {}

    public record Memory(
            @Nullable Long usageBytes,
            @Nullable Long workingSetBytes,
            @Nullable Long rssBytes,
            @Nullable Long cacheBytes,
            @Nullable Long swapBytes,
            @Nullable Long majorFaults,
            @Nullable Long oomKills,
            @Nullable Long requestBytes,
            @Nullable Long limitBytes,
            @Nullable Long swapLimitBytes,
            @Nullable Long swapEntitlementBytes) {}

    /** The figures count from the first sample, which is later than the start if the agent came later. */
    public record Lifetime(
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            @Nullable Integer exitCode,
            @Nullable Integer pid,
            @Nullable Double launchSeconds,
            @Nullable Double prepareSeconds,
            @Nullable Instant countedFrom,
            long samples,
            @Nullable Distribution cpuCores,
            @Nullable Distribution workingSetBytes) {}

    public record Distribution(
            long count,
            double min,
            double max,
            double mean,
            double stdDev,
            double p50,
            double p75,
            double p90,
            double p95,
            double p99) {}
}
