package dev.loadline.core.nodeload;

import dev.loadline.core.common.Texts;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Sample.MonitorResult;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a monitor fares on the nodes with stats that it selects. A node that is stale, or waits for a first value, is
 * neither working nor failing.
 *
 * @param sampleError that of the first failing node by name, so that it changes only when something has
 */
public record MonitorNodeCounts(
        int nodes, int working, int failing, @Nullable String sampleError) {
    private static final int MAX_ERROR_CHARACTERS = 400;

    public static MonitorNodeCounts of(String monitor, Collection<NodeState> cluster) {
        int nodes = 0;
        int working = 0;
        TreeMap<String, String> errors = new TreeMap<>();
        for (NodeState node : cluster) {
            Sample sample = node.sample();
            String leftOut = node.assignment().monitorsLeftOut().get(monitor);
            if (sample == null || (leftOut == null && !runs(node, monitor))) {
                continue;
            }
            nodes++;
            MonitorResult result = node.fresh() ? sample.monitors().get(monitor) : null;
            if (leftOut != null) {
                errors.put(node.name(), leftOut);
            } else if (result != null && result.error() != null) {
                errors.put(node.name(), result.error());
            } else if (result != null && result.value() != null) {
                working++;
            }
        }
        return new MonitorNodeCounts(
                nodes, working, errors.size(), errors.isEmpty() ? null : describe(errors.firstEntry()));
    }

    private static boolean runs(NodeState node, String monitor) {
        return node.assignment().monitors().stream()
                .anyMatch(assigned -> assigned.name().equals(monitor));
    }

    private static String describe(Map.Entry<String, String> error) {
        return error.getKey() + ": " + Texts.cut(error.getValue(), MAX_ERROR_CHARACTERS);
    }
}
