package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.TypedNames;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.operator.dashboard.query.QueryParameters;
import dev.loadline.operator.dashboard.query.Sorting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The workloads that a query selects, in its order.
 *
 * @param known how many workloads have a pod on a node, or are remembered
 */
public record WorkloadList(int known, @JsonUnwrapped Sorting sorting, List<WorkloadRow> workloads) {

    static WorkloadList of(ClusterState cluster, QueryParameters query, Instant now) {
        WorkloadUsageHistory usage = cluster.usage();
        String namespace = TypedNames.namespace(query.text("namespace"));
        String name = TypedNames.path(query.text("name"));
        String node = query.node();
        WorkloadOrder column = query.choice("sort", WorkloadOrder.class).orElse(WorkloadOrder.CPU_GAP);
        var sorting = Sorting.of(column, query);
        Map<String, NodeRow> nodes = new HashMap<>();
        cluster.nodes().nodes().forEach(state -> nodes.put(state.name(), NodeRow.of(state)));
        Map<WorkloadId, List<PodView>> all = runningPods(cluster.pods());
        usage.weighed(now).forEach(remembered -> all.putIfAbsent(remembered.workload(), List.of()));

        List<WorkloadRow> rows = new ArrayList<>();
        all.forEach((id, running) -> {
            if ((namespace.isEmpty() || namespace.equals(id.namespace()))
                    && isNamed(name, id, running)
                    && (node.isEmpty() || running.stream().anyMatch(pod -> node.equals(pod.nodeName())))) {
                rows.add(WorkloadRow.of(
                        id, running, usage.figures(id, now).orElse(null), cluster.workloads(), nodes::get));
            }
        });
        rows.sort(sorting.comparator(WorkloadRow::fullName, column::figure));
        return new WorkloadList(all.size(), sorting, rows);
    }

    /** Also by the whole name of one of its pods, or by any part after {@code pod/}. */
    private static boolean isNamed(String path, WorkloadId id, List<PodView> pods) {
        return TypedNames.finds(path, id.namespace(), id.name())
                || pods.stream()
                        .anyMatch(pod -> (path.endsWith(pod.name()) || path.contains("pod/"))
                                && TypedNames.finds(path, id.namespace(), "Pod/" + pod.name()));
    }

    private static Map<WorkloadId, List<PodView>> runningPods(PodCache pods) {
        Map<WorkloadId, List<PodView>> byWorkload = new HashMap<>();
        pods.all().forEach(pod -> {
            WorkloadId id = WorkloadId.of(pod);
            if (id != null && pod.nodeName() != null && !pod.phase().finished()) {
                byWorkload.computeIfAbsent(id, absent -> new ArrayList<>()).add(pod);
            }
        });
        return byWorkload;
    }
}
