package dev.loadline.testbed.e2e;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.cluster.LabelsAndTaintsHistory;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Stats take two minutes to go stale, so one node falls silent first and the other tests run meanwhile. */
@EndToEnd
@StartsEarly
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LabelsAndTaintsIT {
    private static final Duration FALL_AFTER = ofSeconds(1);
    private static final int RACING_UPDATES = 200;

    private OperatorProcess operator;
    private Pool silent;
    private Instant silentSince;

    @BeforeAll
    void silenceATaintedNode(Testbed bed) {
        bed.install("operator.fallAfter=" + FALL_AFTER.toSeconds() + "s", Shop.PATIENT_WEBHOOK);
        operator = bed.startOperator();
        silent = new Pool(bed, "silent")
                .withPolicy("staleAfter: 2m, taint: {after: 1s}")
                .withNodesAt(97, 30, 40);
        silent.awaitTaint(0);
        bed.stats().silence("silent-0");
        silentSince = Instant.now();
        bed.stats().writeOnce("silent-0", Map.of());
    }

    @Test
    @Order(1)
    void loadThatHoversRoundAThresholdChangesTheLabelOnce(Testbed bed) {
        var pool = new Pool(bed, "hover").withNodesAt(72);
        pool.awaitLoad(0, "medium");
        var history = pool.watch();

        // Each dip outlasts the fall delay, so that only the hysteresis holds the label.
        for (int percent : List.of(76, 72, 78, 71, 75, 74, 77, 73)) {
            pool.report(0, percent);
            Wait.pause(FALL_AFTER.multipliedBy(3));
        }
        pool.awaitLoad(0, "high");
        pool.report(0, 20);

        Wait.patiently("the real fall")
                .until(() -> history.now("hover-0").load().equals("low"));
        assertThat(history.changesOf("hover-0"))
                .extracting(LabelsAndTaints::load)
                .containsExactly("high", "low");
    }

    @Test
    @Order(2)
    void withEveryNodeOverloadedOnlyTheWorstQuarterIsTainted(Testbed bed) {
        var pool = new Pool(bed, "cap").withPolicy("taint: {after: 2s}").withNodesAt(10, 10, 10, 10, 10, 10, 10, 10);
        pool.awaitAssessment(7, assessment -> assertThat(assessment.policy).isEqualTo("cap"));
        var history = pool.watch();

        var loads = List.of(91, 92, 90, 99, 91, 92, 90, 100);
        IntStream.range(0, loads.size()).forEach(node -> pool.report(node, loads.get(node)));

        Wait.patiently("the worst two to be tainted")
                .untilAsserted(() -> assertThat(history.tainted()).containsExactly("cap-3", "cap-7"));
        for (int node : List.of(0, 1, 2, 4, 5, 6)) {
            pool.awaitAssessment(
                    node, assessment -> assertThat(assessment.message).contains("withheld"));
        }
        assertThat(history.mostTainted()).isEqualTo(2);
        assertThat(pool.marks(7).taints()).containsExactly("loadline.dev/overloaded=cpu:PreferNoSchedule");
    }

    @Test
    @Order(3)
    void anotherWritersLabelsAndTaintsSurviveARace(Testbed bed) {
        var pool = new Pool(bed, "race").withPolicy("taint: {after: 1s}").withNodesAt(10, 10);
        var history = pool.watch();
        // Reverses the load whenever the operator has caught up, so that it writes all through the race.
        var seesaw = DaemonThreads.every(
                ofMillis(200),
                "seesaw",
                () -> pool.report(0, history.now("race-0").isTainted() ? 10 : 99));

        try {
            for (int i = 0; i < RACING_UPDATES; i++) {
                int changesDue = i / 25;
                Wait.patiently("the operator to take part")
                        .until(() -> history.changes().size() >= changesDue);
                addLabelAndTaint(bed, "race-0", "example.com/other-" + i);
                Wait.pause(ofMillis(50));
            }
        } finally {
            seesaw.shutdownNow();
        }

        var theirs = IntStream.range(0, RACING_UPDATES)
                .mapToObj(i -> "example.com/other-" + i)
                .toList();
        var node = bed.node("race-0");
        assertThat(node.getMetadata().getLabels().keySet()).containsAll(theirs);
        assertThat(node.getSpec().getTaints())
                .extracting(Taint::getKey)
                .containsAll(theirs)
                .doesNotHaveDuplicates();
        assertThat(history.changesOf("race-0"))
                .extracting(LabelsAndTaints::isTainted)
                .containsSubsequence(true, false, true);
    }

    @Test
    @Order(4)
    void aSilentAgentTurnsItsNodeUnknownAndLiftsTheTaint() {
        silent.awaitLoad(0, "unknown");

        assertThat(Duration.between(silentSince, Instant.now())).isGreaterThanOrEqualTo(Duration.ofMinutes(2));
        assertThat(silent.marks(0).labels()).containsEntry(Keys.CPU, "unknown").containsEntry(Keys.MEMORY, "unknown");
        assertThat(silent.marks(0).taints()).isEmpty();
        assertThat(silent.marks(1).load()).isEqualTo("low");
    }

    @Test
    @Order(5)
    void aHotNodeWhoseAgentWentSilentGetsNoPod(Testbed bed) {
        silent.awaitLoad(0, "unknown");
        var shop = new Shop(bed, "silent", true);
        String spec = "nodeSelector: {pool: silent}, "
                + "containers: [{name: main, image: none, resources: {requests: {cpu: 100m}}}]";
        shop.awaitReason(spec, "Prefers silent");

        assertThat(shop.job("work", 12, spec))
                .extracting(pod -> pod.getSpec().getNodeName())
                .doesNotContain("silent-0");
    }

    @Test
    @Order(6)
    void aRestartChangesNothingAndRevivesNoStaleNode(Testbed bed) {
        // Node 0 is high only by hysteresis, and node 1 keeps a taint that a fresh choice would give to node 2.
        var pool = new Pool(bed, "restart").withPolicy("taint: {after: 1s}").withNodesAt(80, 93, 10, 10);
        pool.awaitLoad(0, "high");
        pool.awaitTaint(1);
        pool.report(0, 72);
        pool.report(2, 95);
        pool.awaitAssessment(2, assessment -> assertThat(assessment.taint).isEqualTo("withheld"));
        silent.awaitLoad(0, "unknown");
        var history = bed.own(new LabelsAndTaintsHistory(bed.client(), "pool in (restart, silent, cap, hover)"));

        operator.process().terminate();
        pool.report(3, 60);
        operator = bed.startOperator();
        Wait.patiently("the new operator to act")
                .until(() -> history.now("restart-3").load().equals("medium"));
        Wait.pause(FALL_AFTER.multipliedBy(10));

        assertThat(history.changes())
                .extracting(LabelsAndTaintsHistory.Change::node)
                .containsExactly("restart-3");
    }

    @Test
    @Order(7)
    void anAgentThatComesBackRevivesItsNode() {
        silent.awaitLoad(0, "unknown");

        silent.report(0, 10);

        silent.awaitLoad(0, "low");
    }

    /** As kubectl does it: read, change, write with the version, and start again on a conflict. */
    private static void addLabelAndTaint(Testbed bed, String name, String key) {
        Wait.patiently("an update of " + name).ignoreExceptions().until(() -> {
            var changed = new NodeBuilder(bed.node(name))
                    .editMetadata()
                    .addToLabels(key, "theirs")
                    .endMetadata()
                    .editSpec()
                    .addToTaints(new Taint("PreferNoSchedule", key, null, "theirs"))
                    .endSpec();
            return bed.client().resource(changed.build()).update() != null;
        });
    }
}
