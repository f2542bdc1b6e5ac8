package dev.loadline.operator.dashboard.pages;

import dev.loadline.core.decision.Decision;
import dev.loadline.operator.dashboard.query.PodName;
import java.util.List;

/** What was decided about one pod, newest first. The pod may have been deleted since. */
public record PodStory(PodName pod, List<Decision> decisions) {

    /** Whether it was in breach of a guard, and nothing more came of that. */
    public boolean onlyReported() {
        return has(Decision.Kind.BREACH) && !has(Decision.Kind.EVICTION);
    }

    private boolean has(Decision.Kind kind) {
        return decisions.stream().anyMatch(decision -> decision.kind() == kind);
    }
}
