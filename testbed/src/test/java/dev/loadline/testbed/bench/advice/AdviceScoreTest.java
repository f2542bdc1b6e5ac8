package dev.loadline.testbed.bench.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.testbed.bench.replay.load.Trace;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdviceScoreTest {
    private static final int DAY = Trace.STEPS_A_DAY;
    private static final double GIB = 1 << 30;

    @Test
    void aDayIsScoredByTheAdviceThatStoodBeforeIt() {
        List<CpuAndMemory> use = steps(3 * DAY, step -> new CpuAndMemory(step < 2 * DAY ? 1 : 3, GIB));
        List<CpuAndMemory.Partial> advice =
                steps(3 * DAY, step -> new CpuAndMemory.Partial(step <= 2 * DAY ? 2.0 : 4.0, null));

        assertThat(AdviceScore.of(List.of(use), List.of(advice), Resource.CPU))
                .isEqualTo(new AdviceScore(25, 25, 1, 0, 2));
        assertThat(AdviceScore.of(List.of(use), List.of(advice), Resource.MEMORY)
                        .daysWithout())
                .isEqualTo(2);
        assertThat(AdviceScore.changesAWeek(List.of(advice), List.of(Resource.values())))
                .isEqualTo(7);
    }

    /** One core is in the VPA's bucket that ends at 1.016, and 1 GiB in that which ends at 1,077 MB. */
    @Test
    void thePeersRulesPassOverARareBurstOfCpuAndNotOfMemory() {
        List<CpuAndMemory> use =
                steps(DAY, step -> step % 50 == 0 ? new CpuAndMemory(8, GIB) : new CpuAndMemory(1, GIB / 2));

        assertThat(PeerRules.vpa(use).cores()).isCloseTo(1.016 * 1.15, within(0.002));
        assertThat(PeerRules.vpa(use).bytes()).isCloseTo(1077e6 * 1.15, within(1e6));
        assertThat(PeerRules.krr(use)).isEqualTo(new CpuAndMemory(1, 1.15 * GIB));
    }

    @Test
    void steadyUseGetsAdviceFromTheRealAgentAndCoreAfterExactlyADay() {
        List<CpuAndMemory.Partial> advice = new LoadlineAdvice(
                        List.of(steps(DAY + 1, step -> new CpuAndMemory(0.3, GIB))))
                .play()
                .get(0);

        assertThat(advice.subList(DAY - 1, DAY + 1))
                .containsExactly(CpuAndMemory.Partial.UNKNOWN, new CpuAndMemory.Partial(0.4, 1.5 * GIB));
    }

    private static <T> List<T> steps(int count, IntFunction<T> step) {
        return IntStream.range(0, count).mapToObj(step).toList();
    }
}
