package dev.loadline.core.nodeload;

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
    private final InMemoryCluster cluster = new InMemoryCluster();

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
        cluster.report("a", cpu, memory, "{}");
        cluster.run(0);

        assertThat(cluster.labels("a"))
                .isEqualTo(Map.of(Keys.CPU, cpuLevel, Keys.MEMORY, memoryLevel, Keys.LOAD, load, Keys.NODE, "a"));
    }

    @Test
    void risesAtOnceAndSaysWhy() {
        cluster.report("a", 10);
        cluster.run(0);
        assertThat(cluster.message("a")).isEqualTo("cpu is 10% (low); memory is 10% (low)");
        cluster.report("a", 82);
        cluster.run(0);

        assertThat(cluster.load("a")).isEqualTo("high");
        assertThat(cluster.message("a")).isEqualTo("cpu rose to 82%, at or over 75%");
    }

    @Test
    void fallsOnlyAfterThirtySecondsUnderTheHysteresis() {
        cluster.report("a", 50);
        cluster.run(0);
        cluster.report("a", 45);
        cluster.run(100);
        cluster.report("a", 41);
        cluster.run(29);
        assertThat(cluster.load("a")).isEqualTo("medium");

        cluster.tick();

        assertThat(cluster.load("a")).isEqualTo("low");
        assertThat(cluster.message("a")).isEqualTo("cpu fell to 41%, under 45%");
    }

    @Test
    void aBlipStartsTheWaitAgain() {
        cluster.report("a", 80);
        cluster.run(0);
        cluster.report("a", 60);
        cluster.run(20);
        cluster.report("a", 71);
        cluster.run(0);
        cluster.report("a", 60);
        cluster.run(29);
        assertThat(cluster.load("a")).isEqualTo("high");

        cluster.tick();

        assertThat(cluster.message("a")).isEqualTo("cpu fell to 60%, under 70%");
    }

    @Test
    void aThresholdBelowTheHysteresisCanStillFall() {
        cluster.policy("cpu: {medium: 3}");
        cluster.report("a", 3);
        cluster.run(0);
        cluster.report("a", 0);
        cluster.run(30);

        assertThat(cluster.load("a")).isEqualTo("low");
    }

    @Property(seed = "1", tries = 50)
    void loadThatHoversRoundAThresholdChangesTheLabelAtMostOnce(
            @ForAll @Size(40) List<@IntRange(min = 70, max = 80) Integer> loads) {
        var hovering = new InMemoryCluster();
        for (int load : loads) {
            hovering.report("a", load);
            hovering.run(10);
        }

        assertThat(hovering.nodeWrites).isBetween(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"70,99,false", "71,39,false", "71,40,true"})
    void pressureCountsOnlyOnABusyNode(int cpu, int pressure, boolean overloaded) {
        cluster.report("a", cpu, 10, "pressure: {cpu: %d, memory: 99, io: 99}".formatted(pressure));
        cluster.run(0);

        assertThat(cluster.state("a").overloaded()).isEqualTo(overloaded);
    }

    @Test
    void overloadByPressureEndsWithThePressure() {
        cluster.report("a", 10, 75, "pressure: {memory: 45}");
        cluster.run(0);
        assertThat(cluster.message("a")).contains("overloaded by memory pressure of 45% (limit 40%) at 75% used");
        cluster.report("a", 10, 75, "pressure: {memory: 35}");
        cluster.run(40);
        assertThat(cluster.state("a").overloaded()).isTrue();

        cluster.report("a", 10, 75, "pressure: {memory: 34}");
        cluster.run(30);

        assertThat(cluster.message("a")).contains("no longer overloaded by memory, now 75%");
    }

    @Test
    void anOverloadByPressureKeepsItsCauseWhileItIsHeld() {
        cluster.report("a", 80, 10, "pressure: {cpu: 60}");
        cluster.run(0);
        cluster.report("a", 55, 60, "pressure: {cpu: 5}");
        cluster.run(0);

        assertThat(cluster.message("a"))
                .contains("overloaded by cpu pressure, and held until that settles: cpu is 55% now");
        assertThat(LevelReasons.of(cluster.state("a")))
                .contains(
                        "CPU is 55%. It was overloaded by pressure, which has eased, and is held until that settles.");
    }

    @Test
    void headroomShrinksAtOnceAndGrowsSlowly() {
        cluster.policy("publishLabels: [headroom]");
        cluster.report("a", 20, 35, "{}");
        cluster.run(0);
        assertThat(cluster.labels("a")).isEqualTo(Map.of(Keys.HEADROOM, "60", Keys.NODE, "a"));
        cluster.report("a", 41);
        cluster.run(0);
        cluster.report("a", 36);
        cluster.run(60);
        assertThat(cluster.message("a")).isEqualTo("headroom is 50 at 41% load");
        cluster.report("a", 28);
        cluster.run(29);
        assertThat(cluster.labels("a")).containsEntry(Keys.HEADROOM, "50");

        cluster.tick();

        assertThat(cluster.labels("a")).containsEntry(Keys.HEADROOM, "60");
    }

    @Test
    void theBestQuarterChangesOnlyForAClearAndLastingReason() {
        cluster.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 22, "c", 30, "d", 40, "e", 45).forEach(cluster::report);
        cluster.run(0);
        assertThat(cluster.leastLoaded()).containsExactly("a", "b");
        cluster.report("c", 18);
        cluster.run(60);
        cluster.report("c", 17);
        cluster.run(29);
        assertThat(cluster.leastLoaded()).containsExactly("a", "b");

        cluster.tick();

        assertThat(cluster.leastLoaded()).containsExactly("a", "c");
        assertThat(cluster.message("b")).isEqualTo("left the least loaded quarter at 22% load");
    }

    @Test
    void aCordonedNodeIsNotAmongTheBest() {
        cluster.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 40).forEach(cluster::report);
        cluster.edit("a", node -> node.getSpec().setUnschedulable(true));
        cluster.run(0);

        assertThat(cluster.leastLoaded()).containsExactly("b");
    }

    @Test
    void aSilentNodeIsNotAmongTheBest() {
        cluster.policy("publishLabels: [least-loaded]");
        Map.of("a", 20, "b", 40).forEach(cluster::report);
        cluster.silence("a");
        cluster.run(180);

        assertThat(cluster.leastLoaded()).containsExactly("b");
    }

    @Test
    void aChangeOfPolicyIsExplained() {
        cluster.report("a", 20);
        cluster.run(0);
        cluster.policy("batch", "hysteresis: 6");
        cluster.run(0);

        assertThat(cluster.message("a")).isEqualTo("cpu is 20% and memory 10%; now under the policy batch");
    }
}
