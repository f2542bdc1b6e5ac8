package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.Verdict;
import dev.loadline.operator.place.NodeFacts;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilenceTest {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void taintOneNode() {
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);
        sandbox.silence("a");
    }

    @Test
    void aSilentAgentTurnsItsNodeUnknownAndLiftsTheTaint() {
        sandbox.run(179);
        assertThat(sandbox.tainted()).containsExactly("a");

        sandbox.tick();

        assertThat(sandbox.tainted()).isEmpty();
        assertThat(sandbox.labels("a"))
                .isEqualTo(Map.of(Keys.CPU, "unknown", Keys.MEMORY, "unknown", Keys.LOAD, "unknown", Keys.NODE, "a"));
        assertThat(sandbox.message("a")).contains("no new sample for 3m");
        assertThat(sandbox.state("a").fresh()).isFalse();
        assertThat(sandbox.load("b")).isEqualTo("low");
    }

    @Test
    void aRestartRevivesNoStaleNodeButASampleDoes() {
        sandbox.run(180);
        sandbox.restart();
        sandbox.run(5);
        assertThat(sandbox.load("a")).isEqualTo("unknown");

        sandbox.report("a", 60);
        sandbox.run(0);

        assertThat(sandbox.load("a")).isEqualTo("medium");
    }

    @Test
    void timeWithoutTheApiServerDoesNotCount() {
        sandbox.outage(3600);
        sandbox.run(179);

        assertThat(sandbox.load("a")).isEqualTo("high");
    }

    @Test
    void aStaleVerdictIsNotStoredOverANewerSample() {
        sandbox.run(180);
        Verdict stale = sandbox.state("a").verdict();
        sandbox.report("a", 60);
        sandbox.run(0);

        assertThat(Step.STORE_VERDICT.due(sandbox.state("a"), stale, Sandbox.STYLE))
                .isFalse();
    }

    @Test
    void aNodeThatNeverHadStatsGetsNoLabels() {
        sandbox.edit("new", node -> {});
        sandbox.run(200);

        assertThat(sandbox.labels("new")).isEmpty();
    }

    @Test
    void deletedStatsLeaveNoVerdictBehind() {
        sandbox.deleteStats("a");
        sandbox.run(0);

        assertThat(sandbox.load("a")).isEqualTo("unknown");
        assertThat(sandbox.tainted()).isEmpty();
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
        sandbox.report("a", 5, 5, status);
        sandbox.run(0);

        assertThat(sandbox.state("a").stats().reportedProblem()).startsWith(problem);
        assertThat(sandbox.load("a")).isEqualTo("unknown");
        assertThat(sandbox.tainted()).isEmpty();
        assertThat(sandbox.load("b")).isEqualTo("low");
    }

    @Test
    void statsThatHoldNothingYetGetNoVerdict() {
        sandbox.blankStats("new");
        sandbox.run(200);

        assertThat(sandbox.verdict("new")).isNull();
        assertThat(sandbox.labels("new")).isEmpty();
    }

    @Test
    void aFirstReportThatCannotBeReadGetsAVerdictThatSaysWhy() {
        sandbox.report("new", 5, 5, "cpu: {cores: 8}");
        sandbox.run(0);

        assertThat(sandbox.message("new")).startsWith("levels are unknown: status.cpu.percent is missing");
    }

    @Test
    void placementForgetsTheSampleAndTheOverloadOfASilentNode() {
        assertThat(NodeFacts.of(sandbox.state("a")))
                .extracting(facts -> facts.sample().cpuPercent(), NodeFacts::overloaded)
                .containsExactly(99, true);

        sandbox.run(180);

        assertThat(NodeFacts.of(sandbox.state("a")))
                .extracting(NodeFacts::sample, NodeFacts::overloaded)
                .containsExactly(null, false);
    }
}
