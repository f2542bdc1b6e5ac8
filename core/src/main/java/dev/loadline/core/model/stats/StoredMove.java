package dev.loadline.core.model.stats;

import dev.loadline.api.PodMove;
import dev.loadline.core.common.EnumSpelling;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an eviction that cools a node was to achieve, and how it ended. The fields are those of {@link PodMove}.
 *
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
        @Nullable Instant endedAt) {

    public enum Outcome {
        OPEN,
        READY,
        PENDING,
        RETURNED,
        /** The pod was not evicted after all. */
        ABANDONED,
        /** Of a later release. */
        UNKNOWN;

        public boolean failed() {
            return this == PENDING || this == RETURNED;
        }
    }

    public boolean open() {
        return outcome == Outcome.OPEN;
    }

    public StoredMove ended(Outcome end, Instant at) {
        return new StoredMove(end, by, uid, controller, to, toCpuPercent, toMemoryPercent, ready, staying, at);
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
        move.endedAt = endedAt == null ? null : endedAt.toString();
        if (open()) {
            move.uid = uid;
            move.controller = controller;
            move.ready = ready;
            move.staying = staying;
        }
        return move;
    }
}
