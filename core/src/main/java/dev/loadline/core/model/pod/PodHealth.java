package dev.loadline.core.model.pod;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.util.List;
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
 * @param down whether some container has failed, and has not started again
 * @param kills those that its status still tells of
 * @param evictedForMemoryAt when its kubelet evicted it because the node was low on memory
 */
public record PodHealth(
        boolean ready,
        @Nullable Instant readyAt,
        int restarts,
        boolean unschedulable,
        boolean down,
        List<MemoryKill> kills,
        @Nullable Instant evictedForMemoryAt) {
    static final PodHealth NEW = new PodHealth(false, null, 0, false, false, List.of(), null);

    /** A container was killed for memory, at that time by its node's clock. An eviction says nothing of how much it wanted. */
    public record MemoryKill(String container, Instant at, boolean evicted) {}

    static PodHealth of(PodStatus status) {
        Optional<PodCondition> ready = status.getConditions().stream()
                .filter(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
        List<ContainerStatus> containers = Stream.concat(
                        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .toList();
        return new PodHealth(
                ready.isPresent(),
                ready.flatMap(condition -> PodViews.time(condition.getLastTransitionTime()))
                        .orElse(null),
                containers.stream()
                        .mapToInt(container -> Objects.requireNonNullElse(container.getRestartCount(), 0))
                        .sum(),
                status.getConditions().stream().anyMatch(condition -> "Unschedulable".equals(condition.getReason())),
                containers.stream().anyMatch(PodHealth::isDown),
                List.copyOf(containers.stream().flatMap(PodHealth::kills).toList()),
                status.getConditions().stream()
                        .filter(condition -> "TerminationByKubelet".equals(condition.getReason())
                                && String.valueOf(condition.getMessage()).contains("low on resource: memory"))
                        .flatMap(condition -> PodViews.time(condition.getLastTransitionTime()).stream())
                        .findFirst()
                        .orElse(null));
    }

    private static boolean isDown(ContainerStatus container) {
        ContainerState state = container.getState();
        return (state != null && state.getWaiting() != null)
                ? ended(container.getLastState()).isPresent()
                : ended(state).map(ContainerStateTerminated::getExitCode).orElse(0) != 0;
    }

    private static Stream<MemoryKill> kills(ContainerStatus container) {
        return Stream.concat(ended(container.getLastState()).stream(), ended(container.getState()).stream())
                .filter(end -> "OOMKilled".equals(end.getReason()))
                .flatMap(end -> PodViews.time(end.getFinishedAt()).stream())
                .distinct()
                .map(at -> new MemoryKill(String.valueOf(container.getName()), at, false));
    }

    private static Optional<ContainerStateTerminated> ended(@Nullable ContainerState state) {
        return Optional.ofNullable(state).map(ContainerState::getTerminated);
    }
}
