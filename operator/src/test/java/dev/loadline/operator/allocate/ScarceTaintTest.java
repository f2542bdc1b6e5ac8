package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Of three nodes one may be tainted, and two are overloaded. */
class ScarceTaintTest {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void oneIdleNode() {
        sandbox.report("idle", 5);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "11, 1"})
    void itIsKeptFreeForAWorseNodeThatIsAtMostTenSecondsBehind(int secondsBehind, int tainted) {
        sandbox.report("a", 91);
        sandbox.run(secondsBehind);
        sandbox.report("b", 99);
        sandbox.run(60 - secondsBehind);

        assertThat(sandbox.tainted()).hasSize(tainted);
    }

    @Test
    void itsHolderKeepsItUntilAWorseNodeIsDue() {
        sandbox.report("a", 91);
        sandbox.run(60);
        sandbox.report("b", 99);
        sandbox.run(59);
        assertThat(sandbox.tainted()).containsExactly("a");

        sandbox.run(3);

        assertThat(sandbox.tainted()).containsExactly("b");
    }

    @Test
    void itIsNotGivenAgainWhileAWriteToItsLastHolderIsUnderWay() {
        Map.of("a", 92, "b", 91).forEach(sandbox::report);
        sandbox.run(60);
        sandbox.beingWritten.addAll(List.of("a", "idle"));
        sandbox.report("b", 99);
        sandbox.run(5);
        assertThat(sandbox.tainted()).isEmpty();

        sandbox.beingWritten.remove("a");
        sandbox.tick();

        assertThat(sandbox.tainted()).containsExactly("b");
    }

    @Test
    void itIsNotGivenAgainWhileAStoredVerdictStillGrantsIt() {
        Map.of("a", 92, "b", 91).forEach(sandbox::report);
        sandbox.run(60);
        sandbox.stuck.add("a");
        sandbox.edit("a", node -> node.getSpec().setTaints(List.of()));
        sandbox.report("b", 99);
        sandbox.run(5);
        assertThat(sandbox.tainted()).isEmpty();

        sandbox.stuck.clear();
        sandbox.run(1);

        assertThat(sandbox.tainted()).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "monitors: [{name: files, value: '9720'}] | a",
                "monitors: [{name: files, value: '9900'}] | b",
                "pressure: {cpu: 48}                      | a",
                "pressure: {cpu: 50}                      | b"
            })
    void ninePointsOfCpuCompareWithPointsOfPressureAndPercentOfAMonitorsLimit(String status, String worse) {
        sandbox.monitor("files", "{source: {file: /proc/x}, levels: {overloaded: 9000}}");
        sandbox.report("a", 99);
        sandbox.report("b", 80, 10, status);
        sandbox.run(60);

        assertThat(sandbox.tainted()).containsExactly(worse);
    }

    @Test
    void onlyWhatOverloadsANodeCountsTowardHowBadItIs() {
        Map.of("a", 90, "b", 90).forEach(sandbox::report);
        sandbox.run(0);
        sandbox.report("a", 86, 89, "{}");
        sandbox.report("b", 87);
        sandbox.run(60);

        assertThat(sandbox.tainted()).containsExactly("b");
    }
}
