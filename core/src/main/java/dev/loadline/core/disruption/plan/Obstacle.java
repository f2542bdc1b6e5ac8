package dev.loadline.core.disruption.plan;

import java.util.Optional;

/**
 * What keeps a pod where it is.
 *
 * @param why a clause that starts in lower case, in which "it" is the pod
 */
public record Obstacle(Cause cause, String why) {

    public enum Cause {
        TURNED_OFF,
        UNREAD,
        DRAINING,
        EXEMPT,
        NOT_OPTED_IN,
        OWNER,
        REFUSED,
        LOCAL_DATA,
        NOT_SETTLED,
        RESTING,
        BACKED_OFF,
        WORKLOAD_BUSY,
        LONE_REPLICA,
        ROLLOUT,
        REPLICA_MISSING,
        BUDGET,
        QUOTA,
        NO_COOL_NODE,
        SPREAD,
        OVERLOADS_ANY_NODE,
        WOULD_NOT_HELP,
        WEBHOOK,
        EVICTION_FAILED,
        PAUSED
    }

    public static Optional<Obstacle> when(boolean holds, Cause cause, String why) {
        return holds ? Optional.of(new Obstacle(cause, why)) : Optional.empty();
    }
}
