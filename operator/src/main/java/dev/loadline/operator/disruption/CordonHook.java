package dev.loadline.operator.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.move.DetachedPods;
import dev.loadline.core.model.pod.PodView;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Puts a node's detached pods back before its cordon is stored. {@code kubectl drain} lists the pods the moment that it has
 * cordoned, and gives up if one has no controller. Any replica does this, and the leader then finds the move undone.
 */
@Singleton
public record CordonHook(ClusterState cluster, DetachedPods detached) {
    /** Less than the webhook's timeout, after which the cordon goes ahead anyway. */
    private static final Duration PATIENCE = Duration.ofMillis(1500);

    private static final Duration POLL = Duration.ofMillis(10);

    public void beforeCordon(String node) {
        Instant deadline = cluster.clock().instant().plus(PATIENCE);
        List<PodView> pods = detached.all().stream()
                .filter(pod -> node.equals(pod.nodeName()))
                .toList();
        pods.forEach(pod -> detached.putBack(pod, "its node is being cordoned"));
        while (pods.stream().anyMatch(detached::isReturning)
                && cluster.clock().instant().isBefore(deadline)) {
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
