package dev.loadline.agent.compute;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.Figures;
import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodList;
import dev.loadline.agent.model.PodLoad;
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
final class PodTrack {
    private static final int SAMPLES_PER_GUARDED = 5;

    private final String cgroupUid;
    private final Map<String, ContainerTrack> running = new LinkedHashMap<>();
    private @Nullable PodInfo info;
    private @Nullable String qos;
    private Usage usage = Usage.UNKNOWN;
    private PodLoad.History history = PodLoad.History.NONE;
    private PodList joinedTo = new PodList(List.of());
    private List<ContainerLoad> guarded = List.of();
    private @Nullable Double throttledPercent;
    private int samplesSinceGuarded;
    private long killsOfFinished;

    PodTrack(String cgroupUid) {
        this.cgroupUid = cgroupUid;
    }

    void add(NodeReading.Pod reading, PodList pods, Scale scale, Instant wallTime, FinishedContainers finished) {
        boolean news = !pods.isSame(joinedTo) || !runsJust(reading.containers());
        if (news) {
            join(reading, pods, wallTime, finished);
        }
        boolean newDetail = usage.reading().detail().atSeconds()
                != reading.cgroup().detail().atSeconds();
        usage = usage.next(reading.cgroup());
        // A pod's cgroup counts only the pod's own quota, so its containers may be held back more than it shows.
        throttledPercent = usage.throttledPercent();
        for (NodeReading.Container container : reading.containers()) {
            ContainerTrack track = running.get(container.id());
            if (track != null) {
                track.add(container, wallTime);
                Double own = track.usage().throttledPercent();
                throttledPercent =
                        own != null && (throttledPercent == null || own > throttledPercent) ? own : throttledPercent;
            }
        }
        if (news || newDetail || (history.cpuP95Cores() == null && !running.isEmpty())) {
            CgroupReading.Memory memory = reading.cgroup().memory();
            history = new PodLoad.History(
                    sum(ContainerTrack::coresP95),
                    sum(ContainerTrack::workingSetP95),
                    memory.swapBytes(),
                    memory.majorFaults(),
                    oomKills());
        }
        if (news || newDetail || ++samplesSinceGuarded >= SAMPLES_PER_GUARDED) {
            samplesSinceGuarded = 0;
            guarded = new ArrayList<>(running.size());
            for (ContainerTrack track : running.values()) {
                ContainerLoad load = track.load(scale);
                if (load != null) {
                    guarded.add(load);
                }
            }
        }
    }

    private boolean runsJust(List<NodeReading.Container> containers) {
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
            ContainerTrack track = Objects.requireNonNullElseGet(running.get(id), () -> new ContainerTrack(id));
            track.describe(info);
            // The cgroup of a container that has exited can linger.
            if (!track.hasExited()) {
                finished.forget(id);
                running.put(id, track);
            }
        }
        finishAllBut(ids, wallTime, finished);
    }

    /** A pod keeps its name after its object is deleted, for as long as anything is left of it. */
    void describe(@Nullable PodInfo listed) {
        info = listed == null ? info : listed;
    }

    void finishAllBut(List<String> ids, Instant wallTime, FinishedContainers finished) {
        for (var tracks = running.values().iterator(); tracks.hasNext(); ) {
            ContainerTrack track = tracks.next();
            if (track.hasExited() || !ids.contains(track.id())) {
                tracks.remove();
                track.describe(info);
                killsOfFinished += Objects.requireNonNullElse(track.oomKills(), 0L);
                finished.add(identity(), qos(), track, wallTime);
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
        PodInfo.Resources resources = resources();
        return new PodLoad(
                identity(),
                resources.requestCores(),
                resources.requestBytes(),
                usage.usedCores(),
                usage.reading().workingSetBytes(),
                throttledPercent,
                history,
                guarded);
    }

    PodStats stats(Scale scale, List<PodStats.Container> finished) {
        var containers = new ArrayList<PodStats.Container>();
        // In a pod that is known, a cgroup that no status lists is the sandbox, or is about to be listed.
        running.values().stream()
                .filter(track -> track.isNamed() || info == null)
                .forEach(track -> containers.add(track.stats(scale)));
        for (PodInfo.Container listed :
                info == null || info.ended() ? List.<PodInfo.Container>of() : info.containers()) {
            if (listed.exit() == null
                    && !runs(listed.id())
                    && finished.stream().noneMatch(other -> other.id().equals(listed.id()))) {
                var unmeasured = new ContainerTrack(listed.id());
                unmeasured.describe(info);
                containers.add(unmeasured.stats(scale));
            }
        }
        containers.addAll(finished);
        PodIdentity pod = identity();
        return new PodStats(
                pod.uid(),
                pod.namespace(),
                pod.name(),
                qos(),
                usage.cpu(resources(), scale),
                usage.memory(resources(), scale, oomKills()),
                usage.pressure(),
                containers);
    }

    /** On cgroup v1 a pod's count leaves out its containers'. */
    private @Nullable Long oomKills() {
        Long own = usage.reading().detail().oomKills();
        Double ofRunning = sum(ContainerTrack::oomKills);
        long ofContainers = killsOfFinished + (ofRunning == null ? 0 : ofRunning.longValue());
        return ofContainers > Objects.requireNonNullElse(own, 0L) ? Long.valueOf(ofContainers) : own;
    }

    private @Nullable Double sum(Function<ContainerTrack, @Nullable Number> figure) {
        return Figures.sum(running.values(), figure);
    }

    private @Nullable String qos() {
        return info != null && info.qos() != null ? info.qos() : qos;
    }

    private PodInfo.Resources resources() {
        return info == null ? PodInfo.Resources.NONE : info.resources();
    }
}
