package dev.loadline.operator.place;

import java.time.Instant;
import java.util.Map;

/**
 * A node's load now, and what is still to come.
 *
 * @param measured by its stats, or by its requests if it has no fresh ones
 * @param learned to come from pods whose workload has been measured elsewhere
 * @param claimed to come from pods that only say so, or for which there is only a guess
 * @param doubts by workload, how much more than guessed may be to come
 * @param newPods how many pods are not yet bound, or are warming up
 * @param requested by the pods that are bound
 * @param requestedSoon by the pods that are not yet bound
 * @param freeSlots how many more pods the node takes
 */
record Outlook(
        Use size,
        Use measured,
        Use learned,
        Claims claimed,
        Map<WorkloadId, Use> doubts,
        int newPods,
        Use requested,
        Use unrequested,
        Claims requestedSoon,
        int freeSlots,
        Instant validUntil) {

    Use toCome(String namespace) {
        return learned.plus(claimed.seenFrom(namespace));
    }

    Use unrequestedFor(String namespace) {
        return requestedSoon.isEmpty() ? unrequested : unrequested.beyond(requestedSoon.seenFrom(namespace));
    }
}
