package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.node.NodeTaint;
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
    private final InMemoryCluster cluster = new InMemoryCluster();

    @Test
    void taintsAfterTheDelayAndNamesTheHeaviestUser() {
        cluster.report("idle", 5);
        cluster.report(
                "a",
                90,
                10,
                "{pods: [{namespace: shop, name: web, cpu: 2}], topProcesses: [{pid: 7, name: ffmpeg, cpu: 4500m}]}");
        cluster.run(59);
        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.message("a")).endsWith("a taint is due if this lasts 1m");

        cluster.tick();

        assertThat(cluster.state("a").node().taints())
                .containsExactly(new NodeTaint(Keys.OVERLOADED_TAINT, "cpu", "PreferNoSchedule"));
        assertThat(cluster.message("a"))
                .isEqualTo(
                        "overloaded by cpu at 90% (limit 90%); the heaviest is process ffmpeg (pid 7) with 4.5 cores; tainted PreferNoSchedule");
    }

    @Test
    void theTaintKeepsItsFirstCauseAndIsLiftedLikeALevel() {
        cluster.report("idle", 5);
        cluster.report(
                "a",
                10,
                95,
                "pods: [{namespace: shop, name: db, cpu: 1, memory: 2Gi}, {namespace: shop, name: web, cpu: 2, memory: 1Gi}]");
        cluster.run(60);
        assertThat(cluster.message("a")).contains("pod shop/db with 2048Mi");
        cluster.report("a", 99, 85, "{}");
        cluster.run(60);
        assertThat(cluster.state("a").node().taints())
                .extracting(NodeTaint::value)
                .containsExactly("memory");

        cluster.report("a", 84, 84, "{}");
        cluster.run(30);

        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.message("a")).endsWith("taint lifted");
    }

    @Test
    void onlyTheWorstQuarterIsTaintedEvenIfOthersReportedFirst() {
        IntStream.range(0, 8).forEach(i -> cluster.report("n" + i, 10));
        for (int i = 0; i < 8; i++) {
            cluster.report("n" + i, 91 + i);
            cluster.run(1);
        }
        cluster.run(70);

        assertThat(cluster.tainted()).containsExactly("n6", "n7");
        assertThat(cluster.message("n0")).contains("taint withheld: taint.maxNodes allows 2 of 8 nodes");
    }

    @Test
    void aTaintMovesOnlyToAClearlyWorseNodeAndOnlyOnceItIsOff() {
        Map.of("a", 92, "b", 91, "c", 5).forEach(cluster::report);
        cluster.run(60);
        cluster.report("b", 96);
        cluster.run(5);
        assertThat(cluster.tainted()).containsExactly("a");
        cluster.stuck.add("a");
        cluster.report("b", 97);
        cluster.run(5);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.stuck.clear();
        cluster.run(2);

        assertThat(cluster.tainted()).containsExactly("b");
        assertThat(cluster.mostTainted).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"25%,1,0", "25%,5,2", "100%,3,2", "2,9,2", "'\"2\"',9,2", "0,4,0", "50,4,3"})
    void theCapRoundsUpAndSparesTheLastNode(String maxNodes, int nodes, int tainted) {
        cluster.policy("taint: {after: 0s, maxNodes: %s}".formatted(maxNodes));
        IntStream.range(0, nodes).forEach(i -> cluster.report("n" + i, 99));
        cluster.run(2);

        assertThat(cluster.tainted()).hasSize(tainted);
    }

    @Test
    void theCapIsPerGroupAndCountsOnlySchedulableNodes() {
        cluster.policy("taint: {after: 0s, maxNodes: 100%, groupBy: pool, effect: noschedule}");
        for (String name : List.of("x1", "x2", "y1", "y2")) {
            cluster.report(name, name.endsWith("1") ? 99 : 95);
            cluster.edit(name, node -> node.getMetadata().getLabels().put("pool", name.substring(0, 1)));
        }
        cluster.edit("y1", node -> node.getSpec().setUnschedulable(true));
        cluster.run(2);

        assertThat(cluster.tainted()).containsExactly("x1");
        assertThat(cluster.state("x1").node().taints())
                .extracting(NodeTaint::effect)
                .containsExactly("NoSchedule");
        assertThat(cluster.message("y1")).contains("cordoned");
    }

    @Test
    void aPolicyCanTurnTaintsOff() {
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);
        cluster.policy("taint: {enabled: false}");
        cluster.run(0);

        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.state("a").overloaded()).isTrue();
    }

    @Test
    void aRestartDoesNotStartTheDelayAgain() {
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(40);
        cluster.restart();
        cluster.run(19);
        assertThat(cluster.tainted()).isEmpty();

        cluster.tick();

        assertThat(cluster.tainted()).containsExactly("a");
    }

    @Property(seed = "1", tries = 40)
    void theCapHoldsAfterEveryWriteWhateverFailsOrRestarts(@ForAll long seed) {
        var random = new Random(seed);
        var cluster = new InMemoryCluster();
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
        var cluster = new InMemoryCluster();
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
        cluster.report(
                "a", cpu, memory, "pods: [{namespace: shop, name: web, cpu: %s, memory: %s}]".formatted(cores, bytes));
        cluster.run(0);

        assertThat(cluster.message("a").contains("shop/web")).isEqualTo(named);
    }
}
