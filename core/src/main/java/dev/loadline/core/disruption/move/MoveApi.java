package dev.loadline.core.disruption.move;

import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What moves ask of the API server, plain evictions apart. */
public interface MoveApi {

    /** As it was at most a few seconds ago. Absent if it cannot be read. */
    Optional<ControllerState> recentController(ControllerId id);

    Optional<ControllerState> currentController(ControllerId id);

    /**
     * Whether the API server reaches a replica of the webhook that gives hints.
     *
     * @param knowingOfMove whether that replica must also have seen an open move from the node
     */
    boolean webhookSteers(String node, boolean knowingOfMove);

    /** Sets the stats object's condition, or with null removes it. A failure is left for the next pass. */
    void setStatus(StatsView stats, @Nullable MoveStatus status);

    /** Takes the pod out of its ReplicaSet, which stays its owner and makes a replacement. */
    Reply detach(PodView pod);

    /** Gives a detached pod its label back, so that its ReplicaSet adopts it and drops a pod. */
    Reply putBack(PodView pod);

    /** Evicts the pod only if it is still detached, since one that was put back has no replacement. */
    Reply evictDetached(PodView pod);

    /** Changes the pod's deletion cost from the one that it is seen with. Null removes it. */
    Reply setDeletionCost(PodView pod, @Nullable String cost);
}
