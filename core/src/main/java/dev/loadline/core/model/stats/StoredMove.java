package dev.loadline.core.model.stats;

import dev.loadline.api.PodMove;
import dev.loadline.core.common.EnumSpelling;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a move was to achieve, and how it ended. The fields are those of {@link PodMove}.
 *
 * @param replacedAfter absent if the pod is evicted first
 * @param endedAt absent while it is open
 */
public record StoredMove(
        Outcome outcome,
        List<String> by,
        String uid,
        String controller,
        String to,
        int toCpuPercent,
        int toMemoryPercent,
        int ready,
        int staying,
        @Nullable Instant replacedAfter,
        @Nullable Integer coolsToPercent,
        @Nullable Instant endedAt) {

    public enum Outcome {
        OPEN,
        READY,
        /** Its replacement failed, and the pod stayed. */
        UNDONE,
        /** The pod stayed, and through no fault of its replacement. */
        ABANDONED,
        /** The pod moved, and its node did not cool as foreseen. */
        INEFFECTIVE,
        /** The pod was evicted first, and no replacement became Ready. */
        PENDING,
        /** The pod was evicted first, and its replacement landed on the same node. */
        RETURNED,
        /** Of a later release. */
        UNKNOWN;

        /** Then its workload backs off. */
        public boolean failed() {
            return replacementFailed() || this == INEFFECTIVE;
        }

        public boolean replacementFailed() {
            return this == UNDONE || this == PENDING || this == RETURNED;
        }

        /** Whether a pod has taken the place of the one that was to move. */
        public boolean moved() {
            return this == READY || this == INEFFECTIVE;
        }
    }

    public boolean open() {
        return outcome == Outcome.OPEN;
    }

    /** Whether its pod has been evicted. */
    public boolean evicted() {
        return open()
                ? replacedAfter == null
                : outcome.moved() || outcome == Outcome.PENDING || outcome == Outcome.RETURNED;
    }

    /** Whether its replacement was to wait for an autoscaler. */
    public boolean needsNode() {
        return to.isEmpty();
    }

    public StoredMove ended(Outcome end, Instant at) {
        return new StoredMove(
                end,
                by,
                uid,
                controller,
                to,
                toCpuPercent,
                toMemoryPercent,
                ready,
                staying,
                replacedAfter,
                coolsToPercent,
                at);
    }

    static StoredMove of(PodMove move) {
        return new StoredMove(
                EnumSpelling.parse(Outcome.class, move.outcome).orElse(Outcome.UNKNOWN),
                move.by == null
                        ? List.of()
                        : move.by.stream().map(String::valueOf).toList(),
                Objects.requireNonNullElse(move.uid, ""),
                Objects.requireNonNullElse(move.controller, ""),
                Objects.requireNonNullElse(move.to, ""),
                Objects.requireNonNullElse(move.toCpuPercent, 0),
                Objects.requireNonNullElse(move.toMemoryPercent, 0),
                Objects.requireNonNullElse(move.ready, 1),
                Objects.requireNonNullElse(move.staying, 0),
                move.replacedAfter == null ? null : Instant.parse(move.replacedAfter),
                move.coolsToPercent,
                move.endedAt == null ? null : Instant.parse(move.endedAt));
    }

    /** What only following the move needs is left out once it has ended, since a status has 8 KiB. */
    public PodMove toApi() {
        var move = new PodMove();
        move.outcome = outcome.name().charAt(0) + EnumSpelling.of(outcome).substring(1);
        move.by = by;
        move.to = to;
        move.toCpuPercent = toCpuPercent;
        move.toMemoryPercent = toMemoryPercent;
        move.coolsToPercent = open() || outcome == Outcome.READY ? coolsToPercent : null;
        move.endedAt = endedAt == null ? null : endedAt.toString();
        if (open()) {
            move.uid = uid;
            move.controller = controller;
            move.ready = ready;
            move.staying = staying;
            move.replacedAfter = replacedAfter == null ? null : replacedAfter.toString();
        }
        return move;
    }
}
