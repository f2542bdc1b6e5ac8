package dev.loadline.agent.compute;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.Figures;
import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodList;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.agent.model.PodStats;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one pod's cgroup and its running containers. */
final class PodTracker {
    private static final int SAMPLES_PER_GUARDED = 5;

    private final String cgroupUid;
    private final Map<String, ContainerTracker> running = new LinkedHashMap<>();
    private @Nullable PodInfo info;
    private @Nullable String qos;
    private CgroupUsage usage = CgroupUsage.UNKNOWN;
    private PodLoad.History history = PodLoad.History.NONE;
    private PodList joinedTo = new PodList(List.of());
    private List<ContainerLoad> guarded = List.of();
    private @Nullable Double throttledPercent;
    private int samplesSinceGuarded;
    private long killsOfFinished;

    PodTracker(String cgroupUid) {
        this.cgroupUid = cgroupUid;
    }

    void add(
            NodeReading.Pod reading,
            PodList pods,
            NodeCapacity capacity,
            Instant wallTime,
            FinishedContainers finished) {
        boolean changed = !pods.isSame(joinedTo) || !runsExactly(reading.containers());
        if (changed) {
            join(reading, pods, wallTime, finished);
        }
        boolean newDetail = usage.reading().detail().atSeconds()
                != reading.cgroup().detail().atSeconds();
        usage = usage.next(reading.cgroup());
        // A pod's cgroup counts only the pod's own quota, so its containers may be held back more than it shows.
        throttledPercent = usage.throttledPercent();
        for (NodeReading.Container container : reading.containers()) {
            ContainerTracker tracker = running.get(container.id());
            if (tracker != null) {
                tracker.add(container, wallTime);
                Double own = tracker.usage().throttledPercent();
                throttledPercent =
                        own != null && (throttledPercent == null || own > throttledPercent) ? own : throttledPercent;
            }
        }
        if (changed || newDetail || (history.cpuP95Cores() == null && !running.isEmpty())) {
            CgroupReading.Memory memory = reading.cgroup().memory();
            history = new PodLoad.History(
                    sum(ContainerTracker::coresP95),
                    sum(ContainerTracker::workingSetP95),
                    memory.swapBytes(),
                    memory.majorFaults(),
                    oomKills());
        }
        if (changed || newDetail || ++samplesSinceGuarded >= SAMPLES_PER_GUARDED) {
            samplesSinceGuarded = 0;
            guarded = new ArrayList<>(running.size());
            for (ContainerTracker tracker : running.values()) {
                ContainerLoad load = tracker.load(capacity);
                if (load != null) {
                    guarded.add(load);
                }
            }
            if (resources().memoryShared()) {
                guarded = ContainerLoad.sharing(guarded, resources().requestBytes());
            }
        }
    }

    private boolean runsExactly(List<NodeReading.Container> containers) {
        for (NodeReading.Container container : containers) {
            if (!runs(container.id())) {
                return false;
            }
        }
        return containers.size() == running.size();
    }

    /** Matches the cgroups with the pod's status, which need be done only when one of them has changed. */
    private void join(NodeReading.Pod reading, PodList pods, Instant wallTime, FinishedContainers finished) {
        List<String> ids =
                reading.containers().stream().map(NodeReading.Container::id).toList();
        joinedTo = pods;
        qos = reading.qos();
        describe(pods.of(cgroupUid, ids));
        for (String id : ids) {
            ContainerTracker tracker = Objects.requireNonNullElseGet(running.get(id), () -> new ContainerTracker(id));
            tracker.describe(info);
            // The cgroup of a container that has exited can linger.
            if (!tracker.hasExited()) {
                finished.forget(id);
                running.put(id, tracker);
            }
        }
        finishAllBut(ids, wallTime, finished);
    }

    /** A pod keeps its name after its object is deleted, for as long as anything is left of it. */
    void describe(@Nullable PodInfo listed) {
        info = listed == null ? info : listed;
    }

    void finishAllBut(List<String> ids, Instant wallTime, FinishedContainers finished) {
        for (var trackers = running.values().iterator(); trackers.hasNext(); ) {
            ContainerTracker tracker = trackers.next();
            if (tracker.hasExited() || !ids.contains(tracker.id())) {
                trackers.remove();
                tracker.describe(info);
                killsOfFinished += Objects.requireNonNullElse(tracker.oomKills(), 0L);
                finished.add(identity(), qos(), tracker, wallTime);
            }
        }
    }

    PodIdentity identity() {
        return info == null ? new PodIdentity(cgroupUid, null, null, null) : info.identity();
    }

    boolean hasEnded() {
        return info != null && info.ended();
    }

    private boolean runs(String containerId) {
        return running.containsKey(containerId);
    }

    PodLoad load() {
        var uses = new ArrayList<ContainerUse>(running.size());
        for (ContainerTracker tracker : running.values()) {
            ContainerUse use = tracker.use();
            if (use != null) {
                uses.add(use);
            }
        }
        PodInfo.Resources resources = resources();
        return new PodLoad(
                identity(),
                resources.requestCores(),
                resources.requestBytes(),
                usage.usedCores(),
                usage.reading().workingSetBytes(),
                throttledPercent,
                history,
                guarded,
                uses,
                info == null ? PodStage.RUNNING : info.stage());
    }

    PodStats stats(NodeCapacity capacity, List<PodStats.Container> finished) {
        var containers = new ArrayList<PodStats.Container>();
        // In a pod that is known, a cgroup that no status lists is the sandbox, or is about to be listed.
        running.values().stream()
                .filter(tracker -> tracker.isNamed() || info == null)
                .forEach(tracker -> containers.add(tracker.stats(capacity)));
        for (PodInfo.Container listed :
                info == null || info.ended() ? List.<PodInfo.Container>of() : info.containers()) {
            if (listed.exit() == null
                    && !runs(listed.id())
                    && finished.stream().noneMatch(other -> other.id().equals(listed.id()))) {
                var unmeasured = new ContainerTracker(listed.id());
                unmeasured.describe(info);
                containers.add(unmeasured.stats(capacity));
            }
        }
        containers.addAll(finished);
        PodIdentity pod = identity();
        return new PodStats(
                pod.uid(),
                pod.namespace(),
                pod.name(),
                qos(),
                usage.cpu(resources(), capacity),
                usage.memory(resources(), capacity, oomKills()),
                usage.pressure(),
                containers);
    }

    /** On cgroup v1 a pod's count leaves out its containers'. */
    private @Nullable Long oomKills() {
        Long own = usage.reading().detail().oomKills();
        Double ofRunning = sum(ContainerTracker::oomKills);
        long ofContainers = killsOfFinished + (ofRunning == null ? 0 : ofRunning.longValue());
        return ofContainers > Objects.requireNonNullElse(own, 0L) ? Long.valueOf(ofContainers) : own;
    }

    private @Nullable Double sum(Function<ContainerTracker, @Nullable Number> figure) {
        return Figures.sum(running.values(), figure);
    }

    private @Nullable String qos() {
        return info != null && info.qos() != null ? info.qos() : qos;
    }

    private PodInfo.Resources resources() {
        return info == null ? PodInfo.Resources.NONE : info.resources();
    }
}
