package dev.loadline.core.placement;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the webhook does with a ranking.
 *
 * @param obstacle why the pod gets no terms, whatever the ranking
 * @param keptOff the node from which a pod of its workload is being moved
 */
public record Hint(
        Ranking ranking,
        @Nullable String obstacle,
        List<HintTerms.Term> terms,
        @Nullable String keptOff) {

    public String reason() {
        return obstacle == null ? ranking.reason() : ranking.reasonNotApplied(obstacle);
    }

    /** The node that the pod is steered to, or would be if that were not under a dry run. */
    public Optional<Ranking.Ranked> destination() {
        return ranking.nodes().stream().findFirst().filter(best -> obstacle == null);
    }

    public String whyNoDestination() {
        return Objects.requireNonNullElse(obstacle, ranking.explanation());
    }

    /** For a reason that only the caller can know. */
    public Hint withheld(String because) {
        return obstacle == null ? new Hint(ranking, because, List.of(), keptOff) : this;
    }
}
