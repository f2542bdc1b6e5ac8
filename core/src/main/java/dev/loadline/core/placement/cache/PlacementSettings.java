package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.util.Set;

/**
 * What the operator may be told about placement.
 *
 * @param guess the least that a pod of which nothing is known is expected to use
 * @param warmUp for how long a new pod counts as the larger of expected and measured
 * @param bindTimeout for how long a pod that was sent to a node counts there without being bound
 * @param schedulers the values of {@code schedulerName} whose pods are steered
 * @param roomForSwings whether least-loaded leaves room for how far pods swing, or goes by the present load alone
 */
public record PlacementSettings(
        CpuAndMemory guess, Duration warmUp, Duration bindTimeout, Set<String> schedulers, boolean roomForSwings) {
    public static final PlacementSettings DEFAULTS = new PlacementSettings(
            new CpuAndMemory(0.5, 200 << 20),
            Duration.ofMinutes(2),
            Duration.ofSeconds(30),
            Set.of(PodConstraints.DEFAULT_SCHEDULER),
            true);

    public PlacementSettings withRoomForSwings(boolean room) {
        return new PlacementSettings(guess, warmUp, bindTimeout, schedulers, room);
    }

    /** Whether a scheduler that follows hints will place the pod now. */
    public boolean placedNow(PodView pod) {
        return !pod.constraints().gated()
                && schedulers.contains(pod.constraints().schedulerName());
    }
}
