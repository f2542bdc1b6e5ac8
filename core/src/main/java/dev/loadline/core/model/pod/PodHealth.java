package dev.loadline.core.model.pod;

import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a pod fares.
 *
 * @param readyAt when its {@code Ready} condition last changed, by its node's clock; absent if that is not given
 * @param restarts of all its containers
 * @param unschedulable whether the scheduler has found no node for it
 */
public record PodHealth(boolean ready, @Nullable Instant readyAt, int restarts, boolean unschedulable) {
    static final PodHealth NEW = new PodHealth(false, null, 0, false);

    static PodHealth of(PodStatus status) {
        Optional<PodCondition> ready = status.getConditions().stream()
                .filter(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
        return new PodHealth(
                ready.isPresent(),
                ready.flatMap(condition -> PodViews.time(condition.getLastTransitionTime()))
                        .orElse(null),
                Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                        .mapToInt(container -> Objects.requireNonNullElse(container.getRestartCount(), 0))
                        .sum(),
                status.getConditions().stream().anyMatch(condition -> "Unschedulable".equals(condition.getReason())));
    }
}
