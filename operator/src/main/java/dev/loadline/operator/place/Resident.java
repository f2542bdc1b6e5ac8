package dev.loadline.operator.place;

import dev.loadline.operator.model.PodView;
import java.time.Instant;

/**
 * A pod that counts on a node: bound to it, or sent there and not yet bound. Two residents are never equal.
 */
final class Resident {
    private final PodView pod;
    private final NodeAccount account;
    private final boolean bound;
    private final Instant since;

    /** @param since when it was sent, bound or started, whichever came last */
    Resident(PodView pod, NodeAccount account, boolean bound, Instant since) {
        this.pod = pod;
        this.account = account;
        this.bound = bound;
        this.since = since;
    }

    PodView pod() {
        return pod;
    }

    NodeAccount account() {
        return account;
    }

    boolean bound() {
        return bound;
    }

    Instant since() {
        return since;
    }
}
