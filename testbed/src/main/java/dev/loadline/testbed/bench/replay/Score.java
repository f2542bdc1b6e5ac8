package dev.loadline.testbed.bench.replay;

import java.util.List;

/**
 * The second day of one replay, or of several added up.
 *
 * @param hotNodeHours for how long the pods of a node wanted over 90% of its cores
 * @param unmetCoreHours what pods wanted beyond all of their node's cores
 * @param emptyNodeHours for how long nodes held no pod
 * @param pendingPodMinutes for how long pods fitted on no node
 */
record Score(
        int pods,
        double hotNodeHours,
        double unmetCoreHours,
        double emptyNodeHours,
        double pendingPodMinutes,
        Moves moves) {

    /**
     * Moves that were started, or pods that were evicted.
     *
     * @param landedBack those whose replacement got the same node
     * @param missingPodSeconds for how long workloads had fewer Ready pods because of them, on either day
     */
    record Moves(int count, int landedBack, int undone, int missingPodSeconds) {
        static final Moves NONE = new Moves(0, 0, 0, 0);

        Moves plus(Moves other) {
            return new Moves(
                    count + other.count,
                    landedBack + other.landedBack,
                    undone + other.undone,
                    missingPodSeconds + other.missingPodSeconds);
        }
    }

    static Score sum(List<Score> scores) {
        return new Score(
                scores.stream().mapToInt(Score::pods).sum(),
                scores.stream().mapToDouble(Score::hotNodeHours).sum(),
                scores.stream().mapToDouble(Score::unmetCoreHours).sum(),
                scores.stream().mapToDouble(Score::emptyNodeHours).sum(),
                scores.stream().mapToDouble(Score::pendingPodMinutes).sum(),
                scores.stream().map(Score::moves).reduce(Moves.NONE, Moves::plus));
    }
}
