package dev.loadline.core.placement.score;

import dev.loadline.core.placement.cache.PodInfo;
import java.util.List;
import java.util.Set;

/**
 * What a strategy has to go on.
 *
 * @param workloadPods the placed pods of the same workload
 * @param lastRoundRobinNode the node that round-robin last gave to this workload, or empty
 * @param seed differs from pod to pod
 */
public record ScoringContext(
        List<CandidateNode> candidates, Set<PodInfo> workloadPods, String lastRoundRobinNode, long seed) {}
