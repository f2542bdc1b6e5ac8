package dev.loadline.core.placement.cache;

import dev.loadline.core.model.pod.PodView;
import java.time.Instant;

/**
 * A pod that counts on a node: bound to it, or sent there and not yet bound. Two residents are never equal.
 */
public final class PodInfo {
    private final PodView pod;
    private final NodeInfo nodeInfo;
    private final boolean bound;
    private final Instant since;

    /** {@code since} is when it was sent, bound or started, whichever came last */
    PodInfo(PodView pod, NodeInfo nodeInfo, boolean bound, Instant since) {
        this.pod = pod;
        this.nodeInfo = nodeInfo;
        this.bound = bound;
        this.since = since;
    }

    public PodView pod() {
        return pod;
    }

    public NodeInfo nodeInfo() {
        return nodeInfo;
    }

    public boolean bound() {
        return bound;
    }

    /** Whether the scheduler is keeping room for it on this node. */
    boolean nominated() {
        return !bound && pod.nominatedNode() != null;
    }

    Instant since() {
        return since;
    }
}
