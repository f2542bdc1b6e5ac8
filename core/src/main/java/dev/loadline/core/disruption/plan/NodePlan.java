package dev.loadline.core.disruption.plan;

import dev.loadline.core.model.pod.PodView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves that cool one node, in order, or why there are none. With neither, the node needs no cooling.
 *
 * @param withheld present only if there are no moves
 */
public record NodePlan(List<Move> moves, @Nullable Withheld withheld) {
    static final NodePlan NOTHING = new NodePlan(List.of(), null);

    /** {@code pod} is the one that would have been moved; absent if the node has none that matters. */
    public record Withheld(@Nullable PodView pod, Obstacle obstacle) {

        public String describe() {
            return pod == null
                    ? "No pod is moved: " + obstacle.why()
                    : "Would move %s, but %s".formatted(pod.fullName(), obstacle.why());
        }
    }

    static NodePlan withheld(@Nullable PodView pod, Obstacle obstacle) {
        return new NodePlan(List.of(), new Withheld(pod, obstacle));
    }
}
