package dev.loadline.core.disruption.plan;

import dev.loadline.core.model.pod.PodView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves that cool one node, in order, or why there are none. With neither, the node needs no cooling.
 *
 * @param withheld present only if there are no moves
 * @param cause the pod furthest over its requests, if it has to stay
 * @param passedOver each pod that was picked and has to stay, once
 */
public record NodePlan(
        List<Move> moves,
        @Nullable Withheld withheld,
        @Nullable Withheld cause,
        List<Withheld> passedOver) {
    static final NodePlan NOTHING = new NodePlan(List.of(), null, null, List.of());

    /** {@code pod} is the one that would have been moved; absent if the node has none that matters. */
    public record Withheld(@Nullable PodView pod, Obstacle obstacle) {
        public String describe() {
            return pod == null
                    ? "No pod is moved: " + obstacle.why()
                    : "Would move %s, but %s".formatted(pod.fullName(), obstacle.why());
        }
    }

    public static NodePlan withheld(@Nullable PodView pod, Obstacle obstacle) {
        var withheld = new Withheld(pod, obstacle);
        return new NodePlan(List.of(), withheld, null, List.of(withheld));
    }

    /** One of its moves, with the pod that is to blame if that is another. */
    public String describe(Move move) {
        return move.describe() + blame(move.pod());
    }

    /** Empty if there are moves, or none is needed. */
    public String whyWithheld() {
        return withheld == null ? "" : withheld.describe() + blame(withheld.pod());
    }

    private String blame(@Nullable PodView named) {
        if (cause == null || cause.pod() == null) {
            return "";
        }
        return cause.pod().equals(named)
                ? ". It is the pod furthest over its requests there"
                : ". %s is furthest over its requests there, but %s"
                        .formatted(cause.pod().fullName(), cause.obstacle().why());
    }
}
