package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LevelsTest {
    private final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({
        "49,59,low,low,low",
        "50,0,medium,low,medium",
        "74,80,medium,high,high",
        "75,60,high,medium,high",
        "0,79,low,medium,medium"
    })
    void aLevelBeginsAtItsThresholdAndLoadIsTheWorse(
            int cpu, int memory, String cpuLevel, String memoryLevel, String load) {
        sandbox.report("a", cpu, memory, "{}");
        sandbox.run(0);

        assertThat(sandbox.labels("a"))
                .isEqualTo(Map.of(Keys.CPU, cpuLevel, Keys.MEMORY, memoryLevel, Keys.LOAD, load, Keys.NODE, "a"));
    }

    @Test
    void risesAtOnceAndSaysWhy() {
        sandbox.report("a", 10);
        sandbox.run(0);
        assertThat(sandbox.message("a")).isEqualTo("cpu is 10% (low); memory is 10% (low)");
        sandbox.report("a", 82);
        sandbox.run(0);

        assertThat(sandbox.load("a")).isEqualTo("high");
        assertThat(sandbox.message("a")).isEqualTo("cpu rose to 82%, at or over 75%");
    }

    @Test
    void fallsOnlyAfterThirtySecondsUnderTheHysteresis() {
        sandbox.report("a", 50);
        sandbox.run(0);
        sandbox.report("a", 45);
        sandbox.run(100);
        sandbox.report("a", 41);
        sandbox.run(29);
        assertThat(sandbox.load("a")).isEqualTo("medium");

        sandbox.tick();

        assertThat(sandbox.load("a")).isEqualTo("low");
        assertThat(sandbox.message("a")).isEqualTo("cpu fell to 41%, under 45%");
    }

    @Test
    void aBlipStartsTheWaitAgain() {
        sandbox.report("a", 80);
        sandbox.run(0);
        sandbox.report("a", 60);
        sandbox.run(20);
        sandbox.report("a", 71);
        sandbox.run(0);
        sandbox.report("a", 60);
        sandbox.run(29);
        assertThat(sandbox.load("a")).isEqualTo("high");

        sandbox.tick();

        assertThat(sandbox.message("a")).isEqualTo("cpu fell to 60%, under 70%");
    }

    @Test
    void aThresholdBelowTheHysteresisCanStillFall() {
        sandbox.policy("cpu: {medium: 3}");
        sandbox.report("a", 3);
        sandbox.run(0);
        sandbox.report("a", 0);
        sandbox.run(30);

        assertThat(sandbox.load("a")).isEqualTo("low");
    }

    @Property(seed = "1", tries = 50)
    void loadThatHoversRoundAThresholdChangesTheLabelAtMostOnce(
            @ForAll @Size(40) List<@IntRange(min = 70, max = 80) Integer> loads) {
        var hovering = new Sandbox();
        for (int load : loads) {
            hovering.report("a", load);
            hovering.run(10);
        }

        assertThat(hovering.nodeWrites).isBetween(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"70,99,false", "71,39,false", "71,40,true"})
    void pressureCountsOnlyOnABusyNode(int cpu, int pressure, boolean overloaded) {
        sandbox.report("a", cpu, 10, "pressure: {cpu: %d, memory: 99, io: 99}".formatted(pressure));
        sandbox.run(0);

        assertThat(sandbox.state("a").overloaded()).isEqualTo(overloaded);
    }

    @Test
    void overloadByPressureEndsWithThePressure() {
        sandbox.report("a", 10, 75, "pressure: {memory: 45}");
        sandbox.run(0);
        assertThat(sandbox.message("a")).contains("overloaded by memory pressure of 45% (limit 40%) at 75% used");
        sandbox.report("a", 10, 75, "pressure: {memory: 35}");
        sandbox.run(40);
        assertThat(sandbox.state("a").overloaded()).isTrue();

        sandbox.report("a", 10, 75, "pressure: {memory: 34}");
        sandbox.run(30);

        assertThat(sandbox.message("a")).contains("no longer overloaded by memory, now 75%");
    }

    @Test
    void headroomShrinksAtOnceAndGrowsSlowly() {
        sandbox.policy("publishLabels: [headroom]");
        sandbox.report("a", 20, 35, "{}");
        sandbox.run(0);
        assertThat(sandbox.labels("a")).isEqualTo(Map.of(Keys.HEADROOM, "60", Keys.NODE, "a"));
        sandbox.report("a", 41);
        sandbox.run(0);
        sandbox.report("a", 36);
        sandbox.run(60);
        assertThat(sandbox.message("a")).isEqualTo("headroom is 50 at 41% load");
        sandbox.report("a", 28);
        sandbox.run(29);
        assertThat(sandbox.labels("a")).containsEntry(Keys.HEADROOM, "50");

        sandbox.tick();

        assertThat(sandbox.labels("a")).containsEntry(Keys.HEADROOM, "60");
    }

    @Test
    void theBestQuarterChangesOnlyForAClearAndLastingReason() {
        sandbox.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 22, "c", 30, "d", 40, "e", 45).forEach(sandbox::report);
        sandbox.run(0);
        assertThat(sandbox.leastLoaded()).containsExactly("a", "b");
        sandbox.report("c", 18);
        sandbox.run(60);
        sandbox.report("c", 17);
        sandbox.run(29);
        assertThat(sandbox.leastLoaded()).containsExactly("a", "b");

        sandbox.tick();

        assertThat(sandbox.leastLoaded()).containsExactly("a", "c");
        assertThat(sandbox.message("b")).isEqualTo("left the least loaded quarter at 22% load");
    }

    @Test
    void aCordonedNodeIsNotAmongTheBest() {
        sandbox.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 40).forEach(sandbox::report);
        sandbox.edit("a", node -> node.getSpec().setUnschedulable(true));
        sandbox.run(0);

        assertThat(sandbox.leastLoaded()).containsExactly("b");
    }

    @Test
    void aSilentNodeIsNotAmongTheBest() {
        sandbox.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 40).forEach(sandbox::report);
        sandbox.silence("a");
        sandbox.run(180);

        assertThat(sandbox.leastLoaded()).containsExactly("b");
    }

    @Test
    void aChangeOfPolicyIsExplained() {
        sandbox.report("a", 20);
        sandbox.run(0);
        sandbox.policy("batch", "hysteresis: 6");
        sandbox.run(0);

        assertThat(sandbox.message("a")).isEqualTo("cpu is 20% and memory 10%; now under the policy batch");
    }
}
