package dev.loadline.testbed.bench.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.e2e.EndToEnd;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

@EndToEnd
class ReplayIT {

    /**
     * Two pods use 5 cores each, and 40 for an hour of each day. With hints they are rolled out to two nodes of 32
     * cores, where each lacks 8 for the hour that is scored. No node is large enough without hints, either.
     */
    @Test
    void scoresTheSecondDayOfPodsThatTheSchedulerPlaced() {
        var cores = new double[Trace.STEPS];
        Arrays.fill(cores, 0.5);
        Arrays.fill(cores, 100, 112, 4);
        Arrays.fill(cores, 400, 412, 4);
        var workload =
                new Workload("w", Trace.of(List.of(cores)).spans().get(0), List.of(10.0, 10.0), 1, Set.of(200, 300));

        try (var plane = new SharedControlPlane()) {
            var scores =
                    Replays.play(plane, EnumSet.of(Way.STOCK, Way.HINTS), List.of(new Scenario(List.of(workload))));

            assertThat(scores.get(Way.HINTS))
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("emptyNodeHours")
                    .containsExactly(new Score(2, 2, 16, 0, Score.Moves.NONE));
            assertThat(scores.get(Way.STOCK))
                    .singleElement()
                    .extracting(Score::hotNodeHours)
                    .isEqualTo(2.0);
        }
    }

    /** One Deployment takes the requests of all but the six small nodes. The other lands on those, and then overloads them. */
    @Test
    void aMoveLeavesNoPodMissingAndABlindEvictionDoes() {
        var steady = new double[Trace.STEPS];
        Arrays.fill(steady, 4);
        var rising = new double[Trace.STEPS];
        Arrays.fill(rising, 0.5);
        Arrays.fill(rising, 400, 402, 4);
        var spans = Trace.of(List.of(steady, rising)).spans();
        var scenario = new Scenario(List.of(
                new Workload("steady", spans.get(0), Collections.nCopies(24, 1.0), 15, Set.of()),
                new Workload("rising", spans.get(1), Collections.nCopies(6, 1.9), 0.5, Set.of())));

        try (var plane = new SharedControlPlane()) {
            var scores = Replays.play(plane, EnumSet.of(Way.MOVES, Way.BLIND), List.of(scenario));

            Score.Moves evictions = scores.get(Way.BLIND).get(0).moves();
            assertThat(scores.get(Way.MOVES).get(0).moves()).isEqualTo(new Score.Moves(1, 0, 0, 0));
            assertThat(evictions.missingPodSeconds()).isPositive().isEqualTo(30 * evictions.count());
        }
    }
}
