package dev.loadline.testbed.bench.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.e2e.EndToEnd;
import dev.loadline.testbed.e2e.SizingAtAdmissionIT;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

@EndToEnd
@DisabledIfEnvironmentVariable(named = "LOADLINE_KUBERNETES", matches = SizingAtAdmissionIT.NO_RESIZE_IN_PLACE)
class CostIT {

    /** Twelve pods request 48 cores and use 6, so three nodes are full by requests, and one would do. */
    @Test
    void aPoolShrinksToItsRequestsAndFurtherOnceThoseAreTrue() {
        int steps = 3 * Trace.STEPS_A_DAY;
        double[] cores = DoubleStream.generate(() -> 0.5).limit(steps).toArray();
        Trace.Span use = Trace.of(List.of(cores), steps).spans().get(0);
        var scenario = new Scenario(Stream.of("a", "b", "c")
                .map(name -> new Workload(name, use, List.of(1.0, 1.0, 1.0, 1.0), 4, Set.of()))
                .toList());

        try (var plane = new SharedControlPlane()) {
            assertThat(List.of(CostWay.values()))
                    .map(way -> CostPlay.play(
                            plane, way.toString(), way, Autoscaler.Kind.EAGER, scenario, new SteppedClock(steps)))
                    .allMatch(score -> score.hotNodeHours() == 0 && score.pendingPodMinutes() == 0)
                    .map(CostScore::nodes)
                    .containsExactly(3.0, 1.0, 1.0, 1.0);
        }
    }
}
