package dev.loadline.testbed.bench.replay;

import dev.loadline.testbed.bench.replay.stepped.Moves;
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
