package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.placement.cache.NodeSnapshot;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleStatsTest {
    private final InMemoryCluster cluster = new InMemoryCluster();

    @BeforeEach
    void taintOneNode() {
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);
        cluster.silence("a");
    }

    @Test
    void aSilentAgentTurnsItsNodeUnknownAndLiftsTheTaint() {
        cluster.run(179);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.tick();

        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.labels("a"))
                .isEqualTo(Map.of(Keys.CPU, "unknown", Keys.MEMORY, "unknown", Keys.LOAD, "unknown", Keys.NODE, "a"));
        assertThat(cluster.message("a")).contains("no new sample for 3m");
        assertThat(cluster.state("a").fresh()).isFalse();
        assertThat(cluster.load("b")).isEqualTo("low");
    }

    @Test
    void aRestartRevivesNoStaleNodeButASampleDoes() {
        cluster.run(180);
        cluster.restart();
        cluster.run(5);
        assertThat(cluster.load("a")).isEqualTo("unknown");

        cluster.report("a", 60);
        cluster.run(0);

        assertThat(cluster.load("a")).isEqualTo("medium");
    }

    @Test
    void timeWithoutTheApiServerDoesNotCount() {
        cluster.outage(3600);
        cluster.run(179);

        assertThat(cluster.load("a")).isEqualTo("high");
    }

    @Test
    void aStaleVerdictIsNotStoredOverANewerSample() {
        cluster.run(180);
        Verdict stale = cluster.state("a").verdict();
        cluster.report("a", 60);
        cluster.run(0);

        assertThat(WriteStep.STORE_VERDICT.due(cluster.state("a"), stale, InMemoryCluster.STYLE))
                .isFalse();
    }

    @Test
    void aNodeThatNeverHadStatsGetsOnlyTheLabelThatHintsSelectOn() {
        cluster.edit("new", node -> {});
        cluster.run(200);

        assertThat(cluster.labels("new")).isEqualTo(Map.of(Keys.NODE, "new"));
    }

    @Test
    void deletedStatsLeaveNoVerdictBehind() {
        cluster.deleteStats("a");
        cluster.run(0);

        assertThat(cluster.load("a")).isEqualTo("unknown");
        assertThat(cluster.tainted()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cpu: {cores: 0, percent: 5}        | status.cpu.cores must be from 1 to 65536",
                "cpu: {cores: 8, percent: 900}      | status.cpu.percent must be from 0 to 100",
                "cpu: {cores: 8}                    | status.cpu.percent is missing",
                "cpu: {cores: 8, percent: lots}     | status.cpu.percent has the wrong type or form",
                "memory: {total: 9Ei, percent: 5}   | status.memory.total",
                "memory: {total: 1e99999, percent: 5} | status.memory.total",
                "sampledAt: ' '                     | status.sampledAt is missing"
            })
    void anUnreadableReportAffectsOnlyItsNode(String status, String problem) {
        cluster.report("a", 5, 5, status);
        cluster.run(0);

        assertThat(cluster.state("a").stats().reportedProblem()).startsWith(problem);
        assertThat(cluster.load("a")).isEqualTo("unknown");
        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.load("b")).isEqualTo("low");
    }

    @Test
    void statsThatHoldNothingYetGetNoVerdict() {
        cluster.blankStats("new");
        cluster.run(200);

        assertThat(cluster.verdict("new")).isNull();
        assertThat(cluster.labels("new")).isEqualTo(Map.of(Keys.NODE, "new"));
    }

    @Test
    void aFirstReportThatCannotBeReadGetsAVerdictThatSaysWhy() {
        cluster.report("new", 5, 5, "cpu: {cores: 8}");
        cluster.run(0);

        assertThat(cluster.message("new")).startsWith("levels are unknown: status.cpu.percent is missing");
    }

    @Test
    void placementHasNoFreshSampleOfASilentNodeAndStillTakesItForOverloaded() {
        assertThat(NodeSnapshot.of(cluster.state("a")))
                .extracting(snapshot -> snapshot.sample().cpuPercent(), NodeSnapshot::overloaded)
                .containsExactly(99, true);

        cluster.run(180);

        assertThat(NodeSnapshot.of(cluster.state("a")))
                .extracting(NodeSnapshot::sample, NodeSnapshot::overloaded)
                .containsExactly(null, true);
    }
}
