package dev.loadline.cli.report;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Load;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.nodeload.ResourceUsage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One measured node, now and after the planned moves.
 *
 * @param request in percent of what pods may have of the node
 */
record NodeFigures(NodeState state, CpuAndMemory size, CpuAndMemory used, CpuAndMemory usedAfter, Load request) {
    static NodeFigures of(NodeRow node, Sample sample) {
        var used = new CpuAndMemory(sample.usedCores(), (double) sample.memoryUsedBytes());
        return new NodeFigures(
                node.state(),
                new CpuAndMemory(sample.cores(), (double) sample.memoryTotalBytes()),
                used,
                used,
                new Load(requestedPercent(node.cpu()), requestedPercent(node.memory())));
    }

    private static double requestedPercent(@Nullable ResourceUsage usage) {
        return usage == null ? 0 : Objects.requireNonNullElse(usage.exactRequestedPercent(), 0.0);
    }

    NodeFigures after(Move move) {
        return new NodeFigures(
                state,
                size,
                used,
                move.to().equals(name()) ? usedAfter.plus(move.use()) : usedAfter.minus(move.use()),
                request);
    }

    String name() {
        return state.name();
    }

    Load now() {
        return percentOf(used);
    }

    Load afterMoves() {
        return percentOf(usedAfter);
    }

    Load percentOf(CpuAndMemory amount) {
        return new Load(100 * amount.cores() / size.cores(), 100 * amount.bytes() / size.bytes());
    }

    /** The fuller of CPU and memory. */
    static double fullness(Load load) {
        return Math.max(load.cpuPercent(), load.memoryPercent());
    }
}
