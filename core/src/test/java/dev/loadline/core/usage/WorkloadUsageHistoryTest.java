package dev.loadline.core.usage;

import static dev.loadline.core.usage.TestWorkloads.WEB;
import static dev.loadline.core.usage.TestWorkloads.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.loadline.core.common.CpuAndMemory.Partial;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkloadUsageHistoryTest {
    private static final int DAY_MINUTES = 1440;

    private final TestWorkloads scene = new TestWorkloads(100);

    @Test
    void aReadingWeighsAsManyPodSecondsAsItCovers() {
        scene.history.learn(running(WEB, "", 5, 60), scene.now);
        for (int i = 0; i < 36; i++) {
            scene.history.learn(running(WEB, "", 1, 5), scene.now);
        }

        assertThat(scene.estimate().running().cores()).isCloseTo(2, within(1e-9));
        assertThat(scene.figures().cpu().mean()).isCloseTo(2, within(1e-9));
    }

    @Test
    void theMeanThePercentileAndThePeakAreOfTheWholeDay() {
        for (int hour = 0; hour < 24; hour++) {
            scene.run(53, 0.2);
            scene.run(6, 1);
            scene.run(1, 3);
        }

        ResourceFigures cpu = scene.figures().cpu();
        assertThat(cpu.mean()).isCloseTo((53 * 0.2 + 6 + 3) / 60, withinPercentage(2));
        assertThat(cpu.p95()).isCloseTo(1, withinPercentage(3));
        assertThat(cpu.peak()).isEqualTo(3);
        assertThat(scene.figures().memory().p95()).isEqualTo(TestWorkloads.BYTES);
    }

    @Test
    void aPeakStandsForADayAndThenFadesWithTheOlderDays() {
        scene.run(120, 4);
        scene.run(DAY_MINUTES - 60, 0.1);
        assertThat(scene.figures().cpu().peak()).isEqualTo(4);
        assertThat(scene.estimate().swingCores()).isBetween(3.5, 3.9);

        scene.run(4 * DAY_MINUTES, 0.1);

        assertThat(scene.figures().cpu().p95()).isCloseTo(0.1, withinPercentage(3));
        assertThat(scene.figures().cpu().mean()).isCloseTo(0.1, withinPercentage(3));
        assertThat(scene.estimate().swingCores()).isZero();
    }

    @Test
    void throttlingIsAveragedOverTheTimeForWhichItIsKnown() {
        var use = new Partial(1.0, null);
        scene.history.learn(new Reading.Running(WEB, "", "n0", 30, use, use, 40, true), scene.now);
        scene.history.learn(new Reading.Running(WEB, "", "n0", 90, use, use, 0, true), scene.now);
        scene.run(1, 1);

        assertThat(scene.figures().throttledPercent()).isEqualTo(10);
    }

    @Test
    void onlyAChangeOfMoreThanATenthIsNotable() {
        assertThat(Stream.of(10, 12, 14, 12)
                        .map(cores -> scene.history.learn(running(WEB, "", cores, 1200), scene.now)))
                .containsExactly(true, false, true, false);
    }

    @Test
    void aFullHistoryForgetsItsLightestWorkloads() {
        for (int i = 0; i < 1000; i++) {
            scene.history.learn(running(new WorkloadId("shop", "Job/" + i), "", i == 7 ? 9 : 1, 60), scene.now);
        }

        assertThat(scene.history.size()).isBetween(95, 100);
        assertThat(scene.history
                        .estimate(new WorkloadId("shop", "Job/7"), "", scene.now)
                        .meanCores())
                .isEqualTo(9);
    }

    @Test
    void shapesPastTheThirdShareOneModelUntilAnotherIsIdle() {
        List.of(1, 2, 3, 4, 6).forEach(n -> scene.history.learn(running(WEB, "s" + n, n, 60), scene.now));
        assertThat(Stream.of("s1", "s3", "s4", "s6").map(this::meanOf)).containsExactly(1.0, 3.0, 5.0, 5.0);

        scene.now = scene.now.plusSeconds(1800);
        scene.history.learn(running(WEB, "s7", 7, 60), scene.now);

        assertThat(meanOf("s7")).isEqualTo(7);
        assertThat(scene.history.figures(WEB, scene.now).orElseThrow().shapes()).hasSize(4);
    }

    private double meanOf(String shape) {
        return scene.history.estimate(WEB, shape, scene.now).meanCores();
    }
}
