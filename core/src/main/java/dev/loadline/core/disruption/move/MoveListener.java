package dev.loadline.core.disruption.move;

import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.util.List;

/** Hears each thing that is done about overloaded nodes, once. */
public interface MoveListener {
    default void wouldMove(NodePlan plan, Move move) {}

    default void withheld(NodeState node, NodePlan plan) {}

    /** The move is stored, and its first step is a few seconds away. */
    default void announced(NodePlan plan, Move move) {}

    /** Its pod has been detached or, if it is not replaced first, evicted. */
    default void started(String node, Eviction record) {}

    default void evicted(PodView pod, String node, Eviction record, List<PodView> replacements) {}

    /** {@code why} is a clause. */
    default void putBack(PodView pod, String why) {}

    /** The move in the record has its outcome. {@code why} is a clause, or empty. */
    default void ended(String node, Eviction record, String why) {}
}
