package dev.loadline.core.decision;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that Loadline did, or would have done in a dry run.
 *
 * @param subject a node's name, or a pod's {@code namespace/name}
 */
public record Decision(Instant at, Kind kind, @Nullable String node, String subject, String reason, boolean dryRun) {
    public enum Kind {
        LABEL,
        TAINT,
        HINT,
        BREACH,
        EVICTION,
        MOVE
    }
}
