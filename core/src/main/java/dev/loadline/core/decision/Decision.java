package dev.loadline.core.decision;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that Loadline did, or would have done in a dry run.
 *
 * @param subject a node's name, or a pod's {@code namespace/name}
 * @param pod absent if the subject is a node
 */
public record Decision(
        Instant at,
        Kind kind,
        @Nullable String node,
        String subject,
        String reason,
        boolean dryRun,
        @Nullable Pod pod) {
    public enum Kind {
        LABEL,
        TAINT,
        HINT,
        BREACH,
        EVICTION,
        MOVE
    }

    /**
     * The pod that a decision is about.
     *
     * @param uid {@link #GONE} if only its name was stored, and it no longer exists
     * @param workload such as {@code Deployment/web}, or {@code Pod/NAME}
     * @param otherNode where it landed, or where it was to move
     * @param evicted whether this decision evicted it
     * @param replacement the name of the pod that took its place
     */
    public record Pod(
            String uid,
            String workload,
            @Nullable String otherNode,
            boolean evicted,
            @Nullable String replacement) {
        public static final String GONE = "gone";

        public Pod(String uid, String workload) {
            this(uid, workload, null, false, null);
        }

        public Pod on(@Nullable String node) {
            return new Pod(uid, workload, node == null || node.isEmpty() ? null : node, evicted, replacement);
        }

        public Pod evictedFor(@Nullable String next) {
            return new Pod(uid, workload, otherNode, true, next);
        }
    }

    public static Decision aboutNode(Instant at, Kind kind, String node, String reason, boolean dryRun) {
        return new Decision(at, kind, node, node, reason, dryRun, null);
    }

    /** A move that evicted its pod is an eviction too. */
    public boolean isOf(Kind wanted) {
        return kind == wanted || (wanted == Kind.EVICTION && pod != null && pod.evicted());
    }

    public boolean concerns(String nodeName) {
        return nodeName.equals(node) || (pod != null && nodeName.equals(pod.otherNode()));
    }
}
