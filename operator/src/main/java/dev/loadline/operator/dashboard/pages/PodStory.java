package dev.loadline.operator.dashboard.pages;

import dev.loadline.core.decision.Decision;
import dev.loadline.operator.dashboard.query.PodName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was decided about one pod, newest first. The pod may have been deleted since.
 *
 * @param nameTaken whether it is gone, and another pod has its name now
 */
public record PodStory(PodName pod, List<Decision> decisions, boolean nameTaken) {
    static PodStory ofLiving(PodName pod, String uid, List<Decision> aboutTheName) {
        return new PodStory(pod, about(List.of(uid), aboutTheName), false);
    }

    /** With no UID, of the last pod that had the name. */
    static PodStory ofGone(PodName pod, String uid, boolean nameTaken, List<Decision> aboutTheName) {
        String wanted = uid.isEmpty()
                ? aboutTheName.stream()
                        .map(PodStory::uidOf)
                        .filter(known -> !known.equals(Decision.Pod.GONE))
                        .findFirst()
                        .orElse(uid)
                : uid;
        return new PodStory(pod, about(List.of(wanted, Decision.Pod.GONE), aboutTheName), nameTaken);
    }

    /** Whether it was in breach of a guard, and nothing more came of that. */
    public boolean onlyReported() {
        return has(Decision.Kind.BREACH) && !has(Decision.Kind.EVICTION);
    }

    /** Whether Loadline evicted it. */
    public boolean evicted() {
        return decisions.stream()
                .anyMatch(decision -> decision.pod() != null && decision.pod().evicted());
    }

    /** Absent for a bare pod. */
    public @Nullable String workload() {
        return decisions.stream()
                .flatMap(decision -> Stream.ofNullable(decision.pod()))
                .map(Decision.Pod::workload)
                .filter(name -> !name.startsWith("Pod/"))
                .findFirst()
                .orElse(null);
    }

    private boolean has(Decision.Kind kind) {
        return decisions.stream().anyMatch(decision -> decision.kind() == kind);
    }

    private static List<Decision> about(List<String> uids, List<Decision> decisions) {
        return decisions.stream()
                .filter(decision -> uids.contains(uidOf(decision)))
                .toList();
    }

    private static String uidOf(Decision decision) {
        return decision.pod() == null ? "" : decision.pod().uid();
    }
}
