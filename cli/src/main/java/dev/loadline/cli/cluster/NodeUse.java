package dev.loadline.cli.cluster;

import dev.loadline.api.AgentlessNodes;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A node's use beside what its pods request. Use is a share of the machine, and requests of what pods may have of it.
 *
 * @param sample absent unless it is fresh
 */
public record NodeUse(
        NodeState state,
        @Nullable Sample sample,
        @Nullable CpuAndMemory requested,
        @Nullable Integer pods) {
    /** By the agent's own count of pods and requests. */
    public static NodeUse of(NodeState state) {
        Sample sample = state.fresh() ? state.sample() : null;
        return new NodeUse(
                state, sample, sample == null ? null : sample.requested(), sample == null ? null : sample.podCount());
    }

    public NodeUse withPods(List<PodView> onNode) {
        List<PodView> running =
                onNode.stream().filter(pod -> !pod.phase().finished()).toList();
        return new NodeUse(
                state,
                sample,
                running.stream().map(pod -> pod.resources().requests()).reduce(CpuAndMemory.NONE, CpuAndMemory::plus),
                running.size());
    }

    public String name() {
        return state.name();
    }

    public Level level() {
        Verdict verdict = state.verdict();
        return sample == null || verdict == null
                ? Level.UNKNOWN
                : verdict.loadState().load();
    }

    public @Nullable Integer cpuPercent() {
        return sample == null ? null : sample.cpuPercent();
    }

    public @Nullable Integer memoryPercent() {
        return sample == null ? null : sample.memoryPercent();
    }

    public @Nullable Double cpuRequestPercent() {
        return requestPercent(CpuAndMemory::cores);
    }

    public @Nullable Double memoryRequestPercent() {
        return requestPercent(CpuAndMemory::bytes);
    }

    /** All that sets it apart from a node that is measured and takes pods. */
    public List<String> flags() {
        NodeView node = state.node();
        var flags = new ArrayList<String>();
        if (sample == null) {
            flags.add(
                    AgentlessNodes.matches(node.labels())
                            ? "agentless"
                            : state.sample() == null ? "no-stats" : "stale");
        }
        var raised = new TreeMap<>(Map.of(
                "overloaded",
                sample != null && state.overloaded(),
                "tainted",
                node.hasOurTaint(),
                "not-ready",
                !node.ready(),
                "cordoned",
                node.cordoned(),
                "ignored",
                node.ignored(),
                "dry-run",
                state.verdict() != null && state.verdict().loadState().mode() == NodeMode.DRY_RUN));
        raised.values().removeIf(on -> !on);
        flags.addAll(raised.keySet());
        return flags;
    }

    private @Nullable Double requestPercent(ToDoubleFunction<CpuAndMemory> resource) {
        double allocatable = resource.applyAsDouble(state.node().allocatable());
        return requested == null || allocatable <= 0 ? null : 100 * resource.applyAsDouble(requested) / allocatable;
    }
}
