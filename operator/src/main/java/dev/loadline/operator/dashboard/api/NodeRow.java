package dev.loadline.operator.dashboard.api;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node at a glance. A stale node keeps its last figures.
 *
 * @param loadPercent the fuller of CPU and memory
 * @param gapPoints by how much use exceeds requests, for CPU or memory, whichever is more: what the scheduler misses
 */
public record NodeRow(
        String name,
        Level load,
        List<NodeFlag> flags,
        boolean fresh,
        @Nullable Integer loadPercent,
        @Nullable ResourceUsage cpu,
        @Nullable ResourceUsage memory,
        @Nullable Integer gapPoints,
        @Nullable Integer podCount,
        String policy) {

    static NodeRow of(NodeState state) {
        Sample sample = state.sample();
        Verdict verdict = state.verdict();
        var levels = verdict == null ? null : verdict.loadState();
        Level load = levels == null ? Level.UNKNOWN : levels.load();
        List<NodeFlag> flags = NodeFlag.of(state);
        String policy = state.policy().name();
        if (sample == null) {
            return new NodeRow(state.name(), load, flags, false, null, null, null, null, null, policy);
        }
        var cpu = ResourceUsage.ofCpu(sample, levels == null ? Level.UNKNOWN : levels.cpu());
        var memory = ResourceUsage.ofMemory(sample, levels == null ? Level.UNKNOWN : levels.memory());
        Integer gap = cpu.requestedPercent() == null || memory.requestedPercent() == null
                ? null
                : Math.max(
                        cpu.usedPercent() - cpu.requestedPercent(), memory.usedPercent() - memory.requestedPercent());
        return new NodeRow(
                state.name(),
                load,
                flags,
                state.fresh(),
                sample.loadPercent(),
                cpu,
                memory,
                gap,
                sample.podCount(),
                policy);
    }
}
