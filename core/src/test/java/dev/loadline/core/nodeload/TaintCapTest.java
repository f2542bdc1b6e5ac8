package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Of three nodes one may be tainted, and two are overloaded. */
class TaintCapTest {
    private final InMemoryCluster cluster = new InMemoryCluster();

    @BeforeEach
    void oneIdleNode() {
        cluster.report("idle", 5);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "11, 1"})
    void itIsKeptFreeForAWorseNodeThatIsAtMostTenSecondsBehind(int secondsBehind, int tainted) {
        cluster.report("a", 91);
        cluster.run(secondsBehind);
        cluster.report("b", 99);
        cluster.run(60 - secondsBehind);

        assertThat(cluster.tainted()).hasSize(tainted);
    }

    @Test
    void theCapFollowsCalmNodesThatComeAreCordonedAndGo() {
        Map.of("a", 99, "b", 91).forEach(cluster::report);
        cluster.report("fourth", 5);
        cluster.run(60);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.report("fifth", 5);
        cluster.run(2);
        assertThat(cluster.tainted()).containsExactly("a", "b");

        cluster.edit("fifth", node -> node.getSpec().setUnschedulable(true));
        cluster.run(2);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.edit("fifth", node -> node.getSpec().setUnschedulable(false));
        cluster.run(2);
        assertThat(cluster.tainted()).containsExactly("a", "b");

        cluster.deleteNode("fifth");
        cluster.run(2);
        assertThat(cluster.tainted()).containsExactly("a");
    }

    @Test
    void itsHolderKeepsItUntilAWorseNodeIsDue() {
        cluster.report("a", 91);
        cluster.run(60);
        cluster.report("b", 99);
        cluster.run(59);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.run(3);

        assertThat(cluster.tainted()).containsExactly("b");
    }

    @Test
    void itIsNotGivenAgainWhileAWriteToItsLastHolderIsUnderWay() {
        Map.of("a", 92, "b", 91).forEach(cluster::report);
        cluster.run(60);
        cluster.beingWritten.addAll(List.of("a", "idle"));
        cluster.report("b", 99);
        cluster.run(5);
        assertThat(cluster.tainted()).isEmpty();

        cluster.beingWritten.remove("a");
        cluster.tick();

        assertThat(cluster.tainted()).containsExactly("b");
    }

    @Test
    void itIsNotGivenAgainWhileAStoredVerdictStillGrantsIt() {
        Map.of("a", 92, "b", 91).forEach(cluster::report);
        cluster.run(60);
        cluster.stuck.add("a");
        cluster.edit("a", node -> node.getSpec().setTaints(List.of()));
        cluster.report("b", 99);
        cluster.run(5);
        assertThat(cluster.tainted()).isEmpty();

        cluster.stuck.clear();
        cluster.run(1);

        assertThat(cluster.tainted()).containsExactly("b");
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
        cluster.monitor("files", "{source: {file: /proc/x}, levels: {overloaded: 9000}}");
        cluster.report("a", 99);
        cluster.report("b", 80, 10, status);
        cluster.run(60);

        assertThat(cluster.tainted()).containsExactly(worse);
    }

    @Test
    void onlyWhatOverloadsANodeCountsTowardHowBadItIs() {
        Map.of("a", 90, "b", 90).forEach(cluster::report);
        cluster.run(0);
        cluster.report("a", 86, 89, "{}");
        cluster.report("b", 87);
        cluster.run(60);

        assertThat(cluster.tainted()).containsExactly("b");
    }
}
