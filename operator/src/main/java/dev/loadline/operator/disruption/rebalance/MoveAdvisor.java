package dev.loadline.operator.disruption.rebalance;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.rebalance.CachedMoveFacts;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Placement;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/** Says what keeps a pod from being moved. Any replica can ask, on any thread that may wait. */
@Singleton
public class MoveAdvisor {
    private final NodeCache cluster;
    private final PodCache pods;
    private final Placement placement;
    private final Evictor evictor;
    private final ControllerReader controllers;
    private final Clock clock;

    MoveAdvisor(
            NodeCache cluster,
            PodCache pods,
            Placement placement,
            Evictor evictor,
            ControllerReader controllers,
            Clock clock) {
        this.cluster = cluster;
        this.pods = pods;
        this.placement = placement;
        this.evictor = evictor;
        this.controllers = controllers;
        this.clock = clock;
    }

    /** A clause such as "it is the only Ready replica of Deployment/web". Absent if it could be moved, were its node overloaded. */
    public Optional<String> whyNotMovable(PodView pod) {
        NodeState node =
                Optional.ofNullable(pod.nodeName()).flatMap(cluster::node).orElse(null);
        if (node == null) {
            return Optional.of("it is on no node");
        }
        Instant now = clock.instant();
        PastMoves past = PastMoves.of(evictor.history());
        return new MovePlanner(CachedMoveFacts.besideWebhook(placement, pods, controllers::recent), past, now)
                .obstacleTo(pod, node)
                .or(() -> past.pause(now))
                .map(Obstacle::why);
    }
}
