package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.StatsView.Eviction;

/** Hears each thing that the leader does about overloaded nodes, once. */
public interface MoveListener {

    void wouldMove(Move move);

    void withheld(NodeState node, NodePlan.Withheld withheld);

    void evicted(Move move);

    /** The move in the record has its outcome. */
    void ended(String node, Eviction record);
}
