package dev.loadline.core.nodeload;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's use beside what its pods request, as the plugin and the dashboard show it. Its fields are the dashboard's JSON.
 *
 * @param loadPercent the fuller of CPU and memory
 * @param gapPoints the gap of CPU or of memory, whichever is more
 * @param requested may be known where use is not
 * @param written what its pods' templates ask, if the pods were counted and some have been sized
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
        String policy,
        @JsonIgnore @Nullable CpuAndMemory requested,
        @JsonIgnore @Nullable CpuAndMemory written,
        @JsonIgnore NodeState state) {

    /** A stale node has no figures. */
    public static NodeRow of(NodeState state) {
        return state.fresh() ? lastKnown(state) : of(state, null, null, null, null);
    }

    /** A stale node keeps its last figures. */
    public static NodeRow lastKnown(NodeState state) {
        Sample sample = state.sample();
        return sample == null
                ? of(state, null, null, null, null)
                : of(state, sample, sample.requested(), null, sample.podCount());
    }

    /** With the count and the requests of these pods in place of the agent's. */
    public NodeRow withPods(List<PodView> onNode) {
        List<PodView> pods =
                onNode.stream().filter(pod -> !pod.phase().finished()).toList();
        return of(
                state,
                sample(),
                pods.stream().map(pod -> pod.resources().requests()).reduce(CpuAndMemory.NONE, CpuAndMemory::plus),
                PodView.writtenIfSized(pods, PodResources::requests),
                pods.size());
    }

    /** Absent unless it is fresh. */
    public @Nullable Sample sample() {
        return fresh ? state.sample() : null;
    }

    private static NodeRow of(
            NodeState state,
            @Nullable Sample sample,
            @Nullable CpuAndMemory requested,
            @Nullable CpuAndMemory written,
            @Nullable Integer podCount) {
        Verdict verdict = state.verdict();
        LoadState levels = verdict == null || !state.fresh() ? null : verdict.loadState();
        CpuAndMemory allocatable = state.node().allocatable();
        ResourceUsage cpu = null;
        ResourceUsage memory = null;
        Integer gap = null;
        if (sample != null) {
            cpu = ResourceUsage.ofCpu(levels == null ? Level.UNKNOWN : levels.cpu(), sample, requested, allocatable);
            memory = ResourceUsage.ofMemory(
                    levels == null ? Level.UNKNOWN : levels.memory(), sample, requested, allocatable);
            Double cpuGap = cpu.gapPoints();
            Double memoryGap = memory.gapPoints();
            gap = cpuGap == null || memoryGap == null ? null : (int) Math.round(Math.max(cpuGap, memoryGap));
        }
        return new NodeRow(
                state.name(),
                levels == null ? Level.UNKNOWN : levels.load(),
                NodeFlag.of(state),
                state.fresh(),
                sample == null ? null : sample.loadPercent(),
                cpu,
                memory,
                gap,
                podCount,
                state.policy().name(),
                requested,
                written,
                state);
    }
}
