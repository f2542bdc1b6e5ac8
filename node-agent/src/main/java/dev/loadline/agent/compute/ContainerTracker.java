package dev.loadline.agent.compute;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodStats;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One life of a container. A restart has a new id, and so a new tracker. */
final class ContainerTracker {
    private final String id;
    private PodInfo.@Nullable Container info;
    private CgroupUsage usage = CgroupUsage.UNKNOWN;
    private @Nullable LifetimeDistribution cores;
    private @Nullable LifetimeDistribution workingSet;
    private PodStats.@Nullable Distribution finalCores;
    private PodStats.@Nullable Distribution finalWorkingSet;
    private @Nullable Instant countedFrom;
    private @Nullable Instant finishedAt;
    private @Nullable Integer pid;
    private long samples;
    private boolean justKilled;

    ContainerTracker(String id) {
        this.id = id;
    }

    String id() {
        return id;
    }

    /** A status lists only the last two lives, so what an earlier status said is kept. */
    void describe(@Nullable PodInfo pod) {
        PodInfo.Container listed = pod == null ? null : pod.container(id);
        info = listed == null ? info : listed;
    }

    boolean isNamed() {
        return info != null;
    }

    boolean hasExited() {
        return info != null && info.exit() != null;
    }

    void add(NodeReading.Container reading, Instant wallTime) {
        if (reading.cgroup().atSeconds() == usage.reading().atSeconds()) {
            // It was not read this time.
            return;
        }
        pid = pid == null ? reading.pid() : pid;
        Long killsBefore = usage.reading().detail().oomKills();
        Long kills = reading.cgroup().detail().oomKills();
        justKilled = killsBefore != null && kills != null && kills > killsBefore;
        usage = usage.next(reading.cgroup());
        if (usage.isUnused()) {
            return;
        }
        if (cores == null || workingSet == null) {
            cores = new LifetimeDistribution();
            workingSet = new LifetimeDistribution();
            countedFrom = wallTime.truncatedTo(ChronoUnit.SECONDS);
        }
        cores.add(usage.usedCores());
        workingSet.add(reading.cgroup().workingSetBytes());
        samples++;
    }

    /** Keeps the summaries, and lets the sketches go. */
    void finish(Instant wallTime) {
        finishedAt = wallTime.truncatedTo(ChronoUnit.SECONDS);
        usage = usage.stopped();
        finalCores = cores == null ? null : cores.summary();
        finalWorkingSet = workingSet == null ? null : workingSet.summary();
        cores = null;
        workingSet = null;
    }

    CgroupUsage usage() {
        return usage;
    }

    @Nullable
    Double coresP95() {
        return cores == null ? null : cores.p95();
    }

    @Nullable
    Double workingSetP95() {
        return workingSet == null ? null : workingSet.p95();
    }

    /** The cgroup of a killed container is gone before its count can be read, but its status tells. */
    @Nullable
    Long oomKills() {
        Long counted = usage.reading().detail().oomKills();
        boolean killed = info != null && info.exit() != null && info.exit().outOfMemory();
        return killed && (counted == null || counted == 0) ? Long.valueOf(1) : counted;
    }

    /** Null until its pod's status names it, and if its work is done outside its cgroup. */
    @Nullable
    ContainerUse use() {
        if (info == null || usage.isUnused()) {
            return null;
        }
        Long bytes = usage.reading().workingSetBytes();
        Long limitBytes = justKilled ? usage.limitBytes(info.resources()) : null;
        return new ContainerUse(
                id,
                info.name(),
                usage.usedCores(),
                bytes,
                limitBytes == null ? bytes : limitBytes,
                usage.throttledPercent());
    }

    @Nullable
    ContainerLoad load(NodeCapacity capacity) {
        if (info == null) {
            return null;
        }
        CgroupReading reading = usage.reading();
        return new ContainerLoad(
                id,
                info.name(),
                info.resources().requestBytes(),
                reading.memory().rssBytes(),
                reading.memory().swapBytes(),
                reading.detail().limits().swapBytes(),
                usage.swapEntitlementBytes(info.resources(), capacity),
                reading.memory().majorFaults());
    }

    PodStats.Container stats(NodeCapacity capacity) {
        PodInfo.Container known = Objects.requireNonNullElse(
                info, new PodInfo.Container(id, "", PodInfo.Resources.NONE, null, null, null, null));
        PodInfo.Exit exit = known.exit();
        var lifetime = new PodStats.Lifetime(
                known.startedAt(),
                exit != null && exit.at() != null ? exit.at() : finishedAt,
                exit == null ? null : exit.code(),
                pid,
                known.launchSeconds(),
                known.prepareSeconds(),
                countedFrom,
                samples,
                cores == null ? finalCores : cores.summary(),
                workingSet == null ? finalWorkingSet : workingSet.summary());
        CgroupUsage shown = usage.isUnused() ? usage.limitsOnly() : usage;
        return new PodStats.Container(
                id,
                info == null ? null : info.name(),
                shown.cpu(known.resources(), capacity),
                shown.memory(known.resources(), capacity, oomKills()),
                shown.pressure(),
                lifetime);
    }
}
