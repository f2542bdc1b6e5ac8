package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.stats.StatsView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What moves ask of the API server, evictions apart. */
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
}
