package dev.loadline.agent.report;

import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodStage;
import dev.loadline.agent.report.PodWindows.Mean;
import dev.loadline.api.WorkloadUsage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The workloads on this node. Those that do not fit in one status take turns. */
final class NodeWorkloads {
    /** A workload whose pods are gone waits for its turn too, unless this many already do. */
    private static final int MAX_ENDED = 100;

    /** A workload that uses a tenth of the node gets its turn eleven times as often as an idle one. */
    private static final double URGENCY_PER_SHARE = 100;

    private final Map<String, NodeWorkload> workloads = new LinkedHashMap<>();
    private boolean resumed;
    private boolean anyWritten;
    private boolean newLeftOut;

    /** An earlier agent has reported the workloads that are here already. */
    void resume() {
        resumed = true;
        workloads.values().forEach(NodeWorkload::writtenBefore);
    }

    /** Null for a pod that has no workload, or no name yet. */
    @Nullable
    NodeWorkload of(PodIdentity pod) {
        if (pod.workload() == null || pod.name() == null) {
            return null;
        }
        String key = String.join("/", pod.namespace(), pod.workload(), pod.shape());
        return workloads.computeIfAbsent(key, absent -> new NodeWorkload(pod, resumed && !anyWritten));
    }

    /** Begins a status. */
    void assign(List<Mean> pods) {
        var present = new HashSet<NodeWorkload>();
        for (Mean pod : pods) {
            NodeWorkload workload = of(pod.latest().pod());
            if (workload != null) {
                present.add(workload);
                if (pod.latest().stage() != PodStage.DOWN) {
                    workload.pods().add(pod);
                }
            }
        }
        workloads.values().removeIf(workload -> !present.contains(workload) && workload.hasNothingToReport());
    }

    boolean hasSurplus(int podCount) {
        return workloads.size() > podCount + MAX_ENDED;
    }

    /** Forgets the oldest that are not {@code live}, which bounds the memory while no status can be written. */
    void dropSurplus(int podCount, Set<@Nullable NodeWorkload> live) {
        var oldestFirst = workloads.values().iterator();
        while (hasSurplus(podCount) && oldestFirst.hasNext()) {
            if (!live.contains(oldestFirst.next())) {
                oldestFirst.remove();
            }
        }
    }

    /** How many bytes all the entries would take, up to a limit. */
    int bytesWanted(int limit) {
        int bytes = 0;
        for (NodeWorkload workload : workloads.values()) {
            bytes += bytes < limit && !workload.isSilent() ? Json.bytes(workload.usage()).length + 1 : 0;
        }
        return Math.min(bytes, limit);
    }

    /**
     * Ends a status with the most urgent entries that fit, heaviest first.
     *
     * @param share of the node that a pod uses
     */
    List<WorkloadUsage> take(StatusSizeBudget budget, ToDoubleFunction<Mean> share) {
        ToDoubleFunction<NodeWorkload> load = workload -> {
            double total = 0;
            for (Mean pod : workload.pods()) {
                total += share.applyAsDouble(pod);
            }
            return total;
        };
        int maxBytes = budget.bytesLeft();
        List<NodeWorkload> heaviest =
                PodSelection.descending(workloads.values().stream().filter(workload -> !workload.isSilent()), load);
        List<NodeWorkload> urgent = PodSelection.descending(
                heaviest.stream(), workload -> workload.urgency(URGENCY_PER_SHARE * load.applyAsDouble(workload)));
        Set<NodeWorkload> listed =
                Set.copyOf(budget.take(urgent, workload -> workload.usageWithin(maxBytes), maxBytes));
        var entries = new ArrayList<WorkloadUsage>();
        newLeftOut = false;
        for (NodeWorkload workload : heaviest) {
            if (listed.contains(workload)) {
                entries.add(workload.usageWithin(maxBytes));
            } else {
                newLeftOut |= !listed.isEmpty() && !workload.everWritten();
            }
            workload.statusMade(listed.contains(workload));
        }
        return entries;
    }

    /** Returns whether workloads that were never reported are still waiting. */
    boolean written() {
        anyWritten = true;
        workloads.values().forEach(NodeWorkload::statusWritten);
        return newLeftOut;
    }
}
