package dev.loadline.testbed.bench.replay.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScenarioTest {
    private static final int CLUSTER_CORES = 6 * (8 + 16 + 16 + 32);

    @Test
    void fillsTheClusterToTheLoadAndRequestsSeventyPercent() {
        List<Workload> workloads = Scenario.of(steady(0.25), 0.5, 0.7, 1).workloads();

        assertThat(workloads.stream().mapToDouble(Workload::meanCores).sum())
                .isBetween(0.5 * CLUSTER_CORES, 0.5 * CLUSTER_CORES + 8 * 1.2 * 0.25);
        assertThat(workloads.stream()
                        .mapToDouble(each -> each.requestCores() * each.replicas())
                        .sum())
                .isCloseTo(0.7 * CLUSTER_CORES, within(0.001));
        assertThat(workloads).extracting(Workload::replicas).containsOnly(2, 3, 4, 5, 6, 7, 8);
        assertThat(workloads.stream()
                        .mapToInt(each -> each.rollouts().size())
                        .average()
                        .orElseThrow())
                .as("rollouts in two days")
                .isCloseTo(1, within(0.25));
    }

    @Test
    void requestsTheShareThatIsAskedForAndLessUnderHalfLoad() {
        assertThat(Scenario.of(steady(0.25), 0.5, 0.9, 1).requestedShare()).isCloseTo(0.9, within(0.001));
        assertThat(Scenario.of(steady(0.25), 0.25, 0.9, 1).requestedShare()).isCloseTo(0.45, within(0.001));
    }

    @Test
    void noPodRequestsOverFourCores() {
        assertThat(Scenario.of(steady(4), 0.5, 0.7, 1).workloads())
                .extracting(Workload::requestCores)
                .contains(4.0)
                .allMatch(cores -> cores <= 4);
    }

    @Test
    void aSeedAlwaysDrawsTheSameWorkloads() {
        Trace trace = MadeUpTrace.of(1);

        assertThat(Scenario.of(trace, 0.5, 0.7, 7))
                .isEqualTo(Scenario.of(trace, 0.5, 0.7, 7))
                .isNotEqualTo(Scenario.of(trace, 0.5, 0.7, 8));
    }

    @Test
    void madeUpLoadIsBurstyAndSteadyLoadIsNot() {
        assertThat(MadeUpTrace.of(1).bursty()).isTrue();
        assertThat(steady(1).bursty()).isFalse();
    }

    private static Trace steady(double cores) {
        var series = new double[Trace.STEPS];
        Arrays.fill(series, cores);
        return Trace.of(List.of(series));
    }
}
