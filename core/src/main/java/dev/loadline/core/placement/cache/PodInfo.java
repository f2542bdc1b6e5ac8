package dev.loadline.core.placement.cache;

import dev.loadline.core.model.pod.PodView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pod that counts on a node: bound to it, or sent there and not yet bound. No two are equal.
 *
 * @param since when it was sent, bound or started, whichever came last
 */
public record PodInfo(PodView pod, String nodeName, Stage stage, Instant since) {
    /** How sure its node is. */
    public enum Stage {
        BOUND,
        /** By its terms, or by the scheduler's nomination. */
        SENT,
        /** It has no terms, so its node is at best the one that a hint would have named. */
        UNSTEERED
    }

    public boolean bound() {
        return stage == Stage.BOUND;
    }

    /** Whether the scheduler is keeping room for it on this node. */
    boolean nominated() {
        return !bound() && pod.nominatedNode() != null;
    }

    /** A pod that is being admitted has no UID, and is told from its replicas by nothing else. */
    boolean isOf(PodView other) {
        return !other.uid().isEmpty() && other.uid().equals(pod.uid());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
