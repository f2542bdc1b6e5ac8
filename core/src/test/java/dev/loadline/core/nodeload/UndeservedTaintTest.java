package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UndeservedTaintTest {
    private static final String LOW_THRESHOLDS = "cpu: {medium: 20, high: 40, overloaded: 60}";

    private final InMemoryCluster cluster = new InMemoryCluster();

    @Test
    void theDelayBeforeALevelFallsDoesNotCountTowardATaint() {
        Map.of("a", 100, "b", 5).forEach(cluster::report);
        cluster.run(35);
        cluster.report("a", 5);
        cluster.run(120);

        assertThat(cluster.mostTainted).isZero();
    }

    @ParameterizedTest
    @CsvSource({"84, 0", "85, 1"})
    void onlyADipPastTheHysteresisStartsTheDelayAgain(int dip, int taintedAfterAMinute) {
        Map.of("a", 100, "b", 5).forEach(cluster::report);
        cluster.run(30);
        cluster.report("a", dip);
        cluster.run(10);
        cluster.report("a", 100);
        cluster.run(59);
        assertThat(cluster.tainted()).hasSize(taintedAfterAMinute);

        cluster.tick();

        assertThat(cluster.tainted()).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewLeaderStartsAWaitThatDippedAgain(boolean dipEndsWhileNoneLeads) {
        Map.of("a", 100, "b", 5).forEach(cluster::report);
        cluster.run(40);
        cluster.report("a", 84);
        cluster.run(10);
        cluster.report("a", 100);
        if (!dipEndsWhileNoneLeads) {
            cluster.run(20);
        }
        cluster.restart();
        cluster.run(59);
        assertThat(cluster.tainted()).isEmpty();

        cluster.tick();

        assertThat(cluster.tainted()).containsExactly("a");
        assertThat(cluster.state("a").verdict().dipped()).isFalse();
    }

    @Test
    void aNodeThatHoversAtTheMarkCostsOneWriteAndNoDecision() {
        Map.of("a", 100, "b", 5).forEach(cluster::report);
        cluster.run(10);
        int writes = cluster.verdictWrites;
        var decisions = cluster.decisions.recent();

        for (int dip = 0; dip < 10; dip++) {
            cluster.report("a", 84);
            cluster.run(10);
            cluster.report("a", 86);
            cluster.run(10);
        }

        assertThat(cluster.verdictWrites).isEqualTo(writes + 1);
        assertThat(cluster.decisions.recent()).isEqualTo(decisions);
    }

    @Property(seed = "1", tries = 40)
    void aTaintNeverComesWithinAMinuteOfADipWhateverRestarts(@ForAll long seed) {
        var random = new Random(seed);
        var cluster = new InMemoryCluster();
        Map.of("a", 100, "b", 5).forEach(cluster::report);
        cluster.run(0);
        int secondsWithoutADip = 0;
        while (cluster.tainted().isEmpty()) {
            assertThat(secondsWithoutADip).isLessThan(1_000);
            if (random.nextInt(30) == 0) {
                cluster.report("a", 84);
                cluster.run(random.nextInt(1, 20));
                cluster.report("a", random.nextInt(85, 101));
                secondsWithoutADip = 0;
            }
            if (random.nextInt(40) == 0) {
                cluster.restart();
            }
            cluster.run(1);
            secondsWithoutADip++;
        }

        assertThat(secondsWithoutADip).isGreaterThanOrEqualTo(60);
    }

    @ParameterizedTest
    @CsvSource({"NoSchedule, 0", "NoExecute, 0", "PreferNoSchedule, 1"})
    void theLastNodeThatOrdinaryPodsCanUseIsNeverTainted(String effect, int tainted) {
        Map.of("worker", 99, "control-plane", 5).forEach(cluster::report);
        reserve("control-plane", effect);
        cluster.run(90);

        assertThat(cluster.mostTainted).isEqualTo(tainted);
        assertThat(cluster.message("worker").endsWith("it is the last node that ordinary pods can use"))
                .isEqualTo(tainted == 0);
    }

    @Test
    void twoWorkersAreNeverBothTaintedWhileTheTaintMoves() {
        cluster.policy("taint: {maxNodes: 100%}");
        Map.of("a", 92, "b", 91, "c", 5, "d", 5).forEach(cluster::report);
        reserve("c", "NoSchedule");
        reserve("d", "NoSchedule");
        cluster.run(60);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.stuck.add("a");
        cluster.report("b", 100);
        cluster.run(5);
        cluster.stuck.clear();
        cluster.run(5);

        assertThat(cluster.tainted()).containsExactly("b");
        assertThat(cluster.mostTainted).isEqualTo(1);
    }

    @Test
    void aDedicatedPoolStillGetsTaints() {
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        reserve("a", "NoSchedule");
        reserve("b", "NoSchedule");
        cluster.run(60);

        assertThat(cluster.tainted()).containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, false", "false, true"})
    void aVerdictDoesNotOutliveThePolicyThatMadeIt(boolean deleted, boolean whileNoneLeads) {
        cluster.policy("{dryRun: true, %s}".formatted(LOW_THRESHOLDS));
        Map.of("a", 77, "b", 5).forEach(cluster::report);
        cluster.run(90);
        assertThat(cluster.message("a")).endsWith("would be tainted PreferNoSchedule");

        if (deleted) {
            cluster.deletePolicy("p");
        } else {
            cluster.policy("dryRun: false");
        }
        if (whileNoneLeads) {
            cluster.restart();
        }
        cluster.run(0);

        assertThat(cluster.state("a").overloaded()).isFalse();
        assertThat(cluster.load("a")).isEqualTo("high");
        cluster.run(90);
        assertThat(cluster.mostTainted).isZero();
    }

    @Test
    void aNodeThatIsOverloadedUnderTheNextPolicyTooWaitsItsFullDelay() {
        cluster.policy("{dryRun: true, %s}".formatted(LOW_THRESHOLDS));
        Map.of("a", 77, "b", 5).forEach(cluster::report);
        cluster.run(90);
        cluster.report("a", 95);
        cluster.deletePolicy("p");
        cluster.run(59);
        assertThat(cluster.tainted()).isEmpty();

        cluster.tick();

        assertThat(cluster.tainted()).containsExactly("a");
    }

    @Test
    void aTaintThatIsDeservedUnderBothPoliciesStaysOn() {
        cluster.policy(LOW_THRESHOLDS);
        Map.of("a", 95, "b", 5).forEach(cluster::report);
        cluster.run(90);

        cluster.deletePolicy("p");
        cluster.run(0);

        assertThat(cluster.tainted()).containsExactly("a");
    }

    private void reserve(String name, String effect) {
        cluster.edit(name, node -> node.getSpec().setTaints(List.of(new Taint(effect, "dedicated", null, null))));
    }
}
