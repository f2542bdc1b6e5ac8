package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.placement.cache.NodeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;

/** Makes candidates of the nodes that can be among a strategy's best, since making one costs more than ruling it out. */
public final class Shortlist {
    private Shortlist() {}

    /** Holds the best {@code count}, and may hold any other.  */
    public static List<CandidateNode> of(
            Strategy strategy,
            List<NodeInfo> nodes,
            int count,
            LeavingPods leaving,
            Function<NodeInfo, CandidateNode> candidate) {
        if (!strategy.equals(Strategies.DEFAULT) || nodes.size() <= count) {
            return nodes.stream().map(candidate).toList();
        }
        var kept = new ArrayList<CandidateNode>();
        var lowestLoads = new PriorityQueue<Double>(Comparator.reverseOrder());
        double toBeat = Double.POSITIVE_INFINITY;
        for (NodeInfo node : nodes) {
            CandidateNode next =
                    node.measuredLoad() <= toBeat || !leaving.on(node).equals(CpuAndMemory.NONE)
                            ? candidate.apply(node)
                            : null;
            if (next != null && next.load() <= toBeat) {
                kept.add(next);
                lowestLoads.add(next.load());
                if (lowestLoads.size() > count) {
                    lowestLoads.remove();
                    toBeat = lowestLoads.element();
                }
            }
        }
        double highestLoad = toBeat;
        kept.removeIf(beaten -> beaten.load() > highestLoad);
        return kept;
    }
}
