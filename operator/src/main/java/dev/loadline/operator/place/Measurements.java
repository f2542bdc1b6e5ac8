package dev.loadline.operator.place;

import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the pods and workloads that a sample lists to the pods on its node. */
final class Measurements {
    private final Map<String, Figures> byPod = new HashMap<>();
    private final Map<WorkloadId, Sample.WorkloadUse> byWorkload = new HashMap<>();
    private final NodeAccount account;

    Measurements(NodeAccount account, Sample sample) {
        this.account = account;
        sample.pods()
                .forEach(pod ->
                        byPod.put(pod.namespace() + "/" + pod.name(), Figures.of(pod.cpuCores(), pod.memoryBytes())));
        sample.workloads()
                .forEach(workload -> byWorkload.put(new WorkloadId(workload.namespace(), workload.name()), workload));
    }

    /**
     * What the sample holds of each pod: its own figure, or else its workload's mean. A mean covers only so many pods,
     * and those are taken to be the oldest; so no clocks are compared, and a pod newer than the sample is absent.
     */
    Map<Resident, Use> byResident() {
        var measured = new HashMap<Resident, Use>();
        var remaining = new HashMap<WorkloadId, Group>();
        byWorkload.forEach((id, workload) ->
                remaining.put(id, new Group(mean(workload).orElse(Use.NONE), pods(workload))));
        var unlisted = new ArrayList<Resident>();
        for (Resident resident : account.residents()) {
            Figures listed = listed(resident);
            if (listed != null) {
                Use own = listed.orElse(Use.NONE);
                measured.put(resident, own);
                remaining.computeIfPresent(WorkloadId.orNamespace(resident.pod()), (id, group) -> group.without(own));
            } else if (resident.bound()) {
                unlisted.add(resident);
            }
        }
        unlisted.sort(Comparator.comparing(Resident::since));
        for (Resident resident : unlisted) {
            remaining.computeIfPresent(WorkloadId.orNamespace(resident.pod()), (id, group) -> {
                measured.put(resident, group.mean());
                return group.without(group.mean());
            });
        }
        return measured;
    }

    /** What the sample teaches about workloads. Pods that started after {@code warmIfStartedBy} may still be idle. */
    List<WorkloadHistory.Reading> readings(Instant warmIfStartedBy) {
        var warmingUp = new HashSet<WorkloadId>();
        for (Resident resident : account.residents()) {
            if (resident.bound() && resident.since().isAfter(warmIfStartedBy)) {
                warmingUp.add(WorkloadId.orNamespace(resident.pod()));
            }
        }
        var readings = new ArrayList<WorkloadHistory.Reading>();
        byWorkload.forEach((id, workload) ->
                readings.add(new WorkloadHistory.Reading(id, mean(workload), pods(workload), !warmingUp.contains(id))));
        for (Resident resident : account.residents()) {
            WorkloadId id = WorkloadId.of(resident.pod());
            Figures own =
                    id != null && (warmingUp.contains(id) || !byWorkload.containsKey(id)) ? listed(resident) : null;
            if (id != null && own != null) {
                readings.add(new WorkloadHistory.Reading(
                        id, own, 1, !resident.since().isAfter(warmIfStartedBy)));
            }
        }
        return readings;
    }

    private @Nullable Figures listed(Resident resident) {
        PodView pod = resident.pod();
        return resident.bound() ? byPod.get(pod.namespace() + "/" + pod.name()) : null;
    }

    private static Figures mean(Sample.WorkloadUse workload) {
        return Figures.of(workload.cpuCores(), workload.memoryBytes());
    }

    private static int pods(Sample.WorkloadUse workload) {
        return Math.max(1, workload.pods());
    }

    private record Group(Use mean, int pods) {
        @Nullable
        Group without(Use pod) {
            return pods == 1 ? null : new Group(mean.times(pods).beyond(pod).times(1.0 / (pods - 1)), pods - 1);
        }
    }
}
