package dev.loadline.operator.place;

import java.util.List;
import java.util.Set;

/**
 * What a strategy has to go on.
 *
 * @param fellows the placed pods of the same workload
 * @param lastTurn the node that round-robin last gave to this workload, or empty
 * @param seed differs from pod to pod
 */
record Contest(List<Candidate> candidates, Set<Resident> fellows, String lastTurn, long seed) {}
