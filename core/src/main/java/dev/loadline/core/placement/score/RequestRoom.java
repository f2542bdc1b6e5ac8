package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.cache.NodeForecast.share;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.filter.FeasibleNodes;
import java.util.function.Predicate;

/** Room by requests is a resource too. A hint would use up that of the coolest nodes first, and leave the last pods only the hot ones. */
public final class RequestRoom {
    private static final double LAST_SHARE = 0.1;
    private static final double AMPLE_SHARE = 1.0 / 3;
    private static final double TOLERANCE = 1e-9;

    /** Requests up to this many times the use are an ordinary margin. */
    private static final double ORDINARY_MARGIN = 2;

    private final PodView pod;
    private final CpuAndMemory idle;
    private final CpuAndMemory use;

    /** {@code peak} is what the pod is expected to use at most. Its idle requests are set against that, or against {@code least}. */
    public RequestRoom(PodView pod, CpuAndMemory peak, CpuAndMemory least) {
        this.pod = pod;
        idle = pod.resources().requests().minus(peak.times(ORDINARY_MARGIN));
        use = peak.atLeast(least);
    }

    /**
     * How requested the node would be, on the scale of its load. It weighs as much as the pod's idle requests do against its use.
     * So a pod that requests much and uses little goes to a node that is hot but little requested, and any other goes by load.
     */
    public double pressureOn(NodeInfo node) {
        if (idle.equals(CpuAndMemory.NONE)) {
            return 0;
        }
        CpuAndMemory size = node.node().allocatable();
        CpuAndMemory requested = size.minus(freeWithPod(node));
        double useShare = Math.max(share(use.cores(), size.cores()), share(use.bytes(), size.bytes()));
        return NodeForecast.combined(
                pressure(idle.cores(), requested.cores(), size.cores(), useShare),
                pressure(idle.bytes(), requested.bytes(), size.bytes(), useShare));
    }

    /** DaemonSets and spread constraints need room on every node. So a hint leaves the last tenth, while a node that would not be high keeps over a third free. */
    public void keepLastTenth(FeasibleNodes list, Predicate<NodeInfo> wouldBeHigh) {
        if (list.anyMatch(node -> freeShareWithPod(node) > AMPLE_SHARE && !wouldBeHigh.test(node))) {
            list.filter(
                    "down to the last tenth of its requests with this pod",
                    node -> freeShareWithPod(node) >= LAST_SHARE - TOLERANCE);
        }
    }

    /** Shares are combined by their fourth powers, so a weight counts by its fourth root. */
    private static double pressure(double idleAmount, double requested, double size, double useShare) {
        return idleAmount == 0
                ? 0
                : Math.sqrt(Math.sqrt(share(idleAmount, size) / Math.max(useShare, TOLERANCE)))
                        * share(requested, size);
    }

    /** Of the scarcer of the resources that the pod requests. */
    private double freeShareWithPod(NodeInfo node) {
        CpuAndMemory wanted = pod.resources().requests();
        CpuAndMemory free = freeWithPod(node);
        CpuAndMemory size = node.node().allocatable();
        return Math.min(
                wanted.cores() > 0 ? share(free.cores(), size.cores()) : 1,
                wanted.bytes() > 0 ? share(free.bytes(), size.bytes()) : 1);
    }

    private CpuAndMemory freeWithPod(NodeInfo node) {
        return node.forecast().unrequestedFor(pod).minus(pod.resources().requests());
    }
}
