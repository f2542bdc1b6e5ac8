package dev.loadline.core.sizing;

import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.GuardRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The nodes that a pod can run on, by its selectors and tolerations. Ignored ones are left out. */
public final class UsableNodes {
    private final List<NodeState> nodes = new ArrayList<>();
    private boolean dryRun;
    private boolean policiesMissing;
    private boolean rescued = true;
    private double highPercent = 100;

    UsableNodes(PodConstraints constraints, Collection<NodeState> all) {
        for (NodeState node : all) {
            if (node.mode() != NodeMode.IGNORED
                    && constraints.selects(node.node())
                    && constraints.untoleratedTaint(node.node()) == null) {
                nodes.add(node);
                dryRun |= node.dryRun();
                policiesMissing |= node.policiesMissing();
                rescued &= node.policy().rebalance().action() == GuardRules.Action.EVICT
                        && node.policy().rebalance().scaleUp();
                highPercent = Math.min(highPercent, node.policy().cpu().high());
            }
        }
    }

    boolean isEmpty() {
        return nodes.isEmpty();
    }

    /** Whether any is under a dry run. */
    boolean dryRun() {
        return dryRun;
    }

    boolean policiesMissing() {
        return policiesMissing;
    }

    /** Whether all are under policies whose moves can bring a node. */
    public boolean rescued() {
        return rescued;
    }

    /** The lowest {@code cpu.high} of their policies. */
    public double highPercent() {
        return highPercent;
    }

    /**
     * The room, beside its DaemonSets, of the node that holds most of those requests.
     *
     * @param anywhere false if a volume may tie the pod to some of them, so that only the smallest is sure
     */
    CpuAndMemory roomFor(CpuAndMemory wanted, boolean anywhere, PodCache pods) {
        CpuAndMemory found = null;
        for (NodeState node : nodes) {
            CpuAndMemory room = pods.boundTo(node.name()).stream()
                    .map(PodCache.Bound::pod)
                    .filter(pod -> pod.tiedToNode() && pod.active())
                    .map(pod -> pod.resources().requests())
                    .reduce(node.node().allocatable(), CpuAndMemory::minus)
                    .atMost(wanted);
            if (anywhere && room.equals(wanted)) {
                return wanted;
            }
            if (found == null || (anywhere && room.weight() > found.weight())) {
                found = room;
            } else if (!anywhere) {
                found = found.atMost(room);
            }
        }
        return Objects.requireNonNullElse(found, CpuAndMemory.NONE);
    }
}
