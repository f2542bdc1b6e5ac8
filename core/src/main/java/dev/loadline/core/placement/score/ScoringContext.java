package dev.loadline.core.placement.score;

import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.List;

/**
 * What a strategy has to go on.
 *
 * @param workloadPods the pods of the same workload that are not being deleted
 * @param lastRoundRobinNode the node that round-robin last gave to this workload, or empty
 * @param seed differs from pod to pod
 */
public record ScoringContext(
        List<CandidateNode> candidates, List<Placed> workloadPods, String lastRoundRobinNode, long seed) {}
