package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.NodeTaint;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaintsTest {
    private final Sandbox sandbox = new Sandbox();

    @Test
    void taintsAfterTheDelayAndNamesTheHeaviestUser() {
        sandbox.report("idle", 5);
        sandbox.report(
                "a",
                90,
                10,
                "{pods: [{namespace: shop, name: web, cpu: 2}], topProcesses: [{pid: 7, name: ffmpeg, cpu: 4500m}]}");
        sandbox.run(59);
        assertThat(sandbox.tainted()).isEmpty();
        assertThat(sandbox.message("a")).endsWith("a taint is due if this lasts 1m");

        sandbox.tick();

        assertThat(sandbox.state("a").node().taints())
                .containsExactly(new NodeTaint(Keys.OVERLOADED_TAINT, "cpu", "PreferNoSchedule"));
        assertThat(sandbox.message("a"))
                .isEqualTo(
                        "overloaded by cpu at 90% (limit 90%); the heaviest is process ffmpeg (pid 7) with 4.50 cores; tainted PreferNoSchedule");
    }

    @Test
    void theTaintKeepsItsFirstCauseAndIsLiftedLikeALevel() {
        sandbox.report("idle", 5);
        sandbox.report(
                "a",
                10,
                95,
                "pods: [{namespace: shop, name: db, cpu: 1, memory: 2Gi}, {namespace: shop, name: web, cpu: 2, memory: 1Gi}]");
        sandbox.run(60);
        assertThat(sandbox.message("a")).contains("pod shop/db with 2048Mi");
        sandbox.report("a", 99, 85, "{}");
        sandbox.run(60);
        assertThat(sandbox.state("a").node().taints())
                .extracting(NodeTaint::value)
                .containsExactly("memory");

        sandbox.report("a", 84, 84, "{}");
        sandbox.run(30);

        assertThat(sandbox.tainted()).isEmpty();
        assertThat(sandbox.message("a")).endsWith("taint lifted");
    }

    @Test
    void onlyTheWorstQuarterIsTaintedEvenIfOthersReportedFirst() {
        IntStream.range(0, 8).forEach(i -> sandbox.report("n" + i, 10));
        for (int i = 0; i < 8; i++) {
            sandbox.report("n" + i, 91 + i);
            sandbox.run(1);
        }
        sandbox.run(70);

        assertThat(sandbox.tainted()).containsExactly("n6", "n7");
        assertThat(sandbox.message("n0")).contains("taint withheld: taint.maxNodes allows 2 of 8 nodes");
    }

    @Test
    void aTaintMovesOnlyToAClearlyWorseNodeAndOnlyOnceItIsOff() {
        Map.of("a", 92, "b", 91, "c", 5).forEach(sandbox::report);
        sandbox.run(60);
        sandbox.report("b", 96);
        sandbox.run(5);
        assertThat(sandbox.tainted()).containsExactly("a");
        sandbox.stuck.add("a");
        sandbox.report("b", 97);
        sandbox.run(5);
        assertThat(sandbox.tainted()).containsExactly("a");

        sandbox.stuck.clear();
        sandbox.run(2);

        assertThat(sandbox.tainted()).containsExactly("b");
        assertThat(sandbox.mostTainted).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"25%,1,0", "25%,5,2", "100%,3,2", "2,9,2", "'\"2\"',9,2", "0,4,0", "50,4,3"})
    void theCapRoundsUpAndSparesTheLastNode(String maxNodes, int nodes, int tainted) {
        sandbox.policy("taint: {after: 0s, maxNodes: %s}".formatted(maxNodes));
        IntStream.range(0, nodes).forEach(i -> sandbox.report("n" + i, 99));
        sandbox.run(2);

        assertThat(sandbox.tainted()).hasSize(tainted);
    }

    @Test
    void theCapIsPerGroupAndCountsOnlySchedulableNodes() {
        sandbox.policy("taint: {after: 0s, maxNodes: 100%, groupBy: pool, effect: noschedule}");
        for (String name : List.of("x1", "x2", "y1", "y2")) {
            sandbox.report(name, name.endsWith("1") ? 99 : 95);
            sandbox.edit(name, node -> node.getMetadata().getLabels().put("pool", name.substring(0, 1)));
        }
        sandbox.edit("y1", node -> node.getSpec().setUnschedulable(true));
        sandbox.run(2);

        assertThat(sandbox.tainted()).containsExactly("x1");
        assertThat(sandbox.state("x1").node().taints())
                .extracting(NodeTaint::effect)
                .containsExactly("NoSchedule");
        assertThat(sandbox.message("y1")).contains("cordoned");
    }

    @Test
    void aPolicyCanTurnTaintsOff() {
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);
        sandbox.policy("taint: {enabled: false}");
        sandbox.run(0);

        assertThat(sandbox.tainted()).isEmpty();
        assertThat(sandbox.state("a").overloaded()).isTrue();
    }

    @Test
    void aRestartDoesNotStartTheDelayAgain() {
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(40);
        sandbox.restart();
        sandbox.run(19);
        assertThat(sandbox.tainted()).isEmpty();

        sandbox.tick();

        assertThat(sandbox.tainted()).containsExactly("a");
    }

    @Property(seed = "1", tries = 40)
    void theCapHoldsAfterEveryWriteWhateverFailsOrRestarts(@ForAll long seed) {
        var random = new Random(seed);
        var cluster = new Sandbox();
        cluster.policy("taint: {after: 2s}");
        IntStream.range(0, 8).forEach(i -> cluster.report("n" + i, 95));
        cluster.run(3);
        for (int second = 0; second < 100; second++) {
            cluster.report("n" + random.nextInt(8), 80 + random.nextInt(21));
            cluster.stuck.clear();
            random.ints(3, 0, 8).forEach(i -> cluster.stuck.add("n" + i));
            if (random.nextInt(10) == 0) {
                cluster.restart();
            }
            cluster.tick();
        }

        assertThat(cluster.mostTainted).isEqualTo(2);
    }

    @Property(seed = "1", tries = 40)
    void aRestartOnASettledClusterWritesNoNode(@ForAll long seed) {
        var random = new Random(seed);
        var cluster = new Sandbox();
        cluster.policy("publishLabels: [load, cpu, memory, headroom, least-loaded]");
        for (int round = 0; round < 2; round++) {
            IntStream.range(0, 8)
                    .forEach(i -> cluster.report("n" + i, 65 + random.nextInt(36), random.nextInt(101), "{}"));
            cluster.run(130);
        }
        int writes = cluster.nodeWrites;

        cluster.restart();
        cluster.run(100);

        assertThat(cluster.nodeWrites).isEqualTo(writes);
    }

    @ParameterizedTest
    @CsvSource({
        "100, 10, 159m, 9Gi, false",
        "100, 10, 160m, 1Mi, true",
        "10, 100, 1, 655Mi, false",
        "10, 100, 0, 656Mi, true"
    })
    void theHeaviestIsNotBlamedForUnderAFiftiethOfTheLoad(
            int cpu, int memory, String cores, String bytes, boolean named) {
        sandbox.report(
                "a", cpu, memory, "pods: [{namespace: shop, name: web, cpu: %s, memory: %s}]".formatted(cores, bytes));
        sandbox.run(0);

        assertThat(sandbox.message("a").contains("shop/web")).isEqualTo(named);
    }
}
