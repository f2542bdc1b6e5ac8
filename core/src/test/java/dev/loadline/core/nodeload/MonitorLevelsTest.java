package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.node.NodeTaint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitorLevelsTest {
    private static final String LABEL = Keys.MONITOR_PREFIX + "files";

    private final InMemoryCluster cluster = new InMemoryCluster();

    @BeforeEach
    void addMonitor() {
        cluster.monitor("files", "{source: {file: /proc/x}, levels: {medium: 1000, high: '5e3', overloaded: 9k}}");
        cluster.report("idle", 5);
    }

    @Test
    void aMonitorDrivesItsLabelTheLoadAndTheTaintUntilItIsDeleted() {
        measure("value: '9000'", 60);
        assertThat(cluster.labels("a"))
                .containsEntry(LABEL, "high")
                .containsEntry(Keys.LOAD, "high")
                .containsEntry(Keys.CPU, "low");
        assertThat(cluster.state("a").node().taints())
                .extracting(NodeTaint::value)
                .containsExactly("files");

        cluster.deleteMonitor("files");
        cluster.run(0);

        assertThat(cluster.labels("a")).doesNotContainKey(LABEL).containsEntry(Keys.LOAD, "low");
        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.message("a")).isEqualTo("files no longer counts; taint lifted");
    }

    @Test
    void itsHysteresisIsAShareOfTheThreshold() {
        measure("value: '1000'", 0);
        measure("value: '950'", 60);
        assertThat(cluster.labels("a")).containsEntry(LABEL, "medium");

        measure("value: '949.5'", 30);

        assertThat(cluster.message("a")).isEqualTo("files fell to 949.5, under 950");
    }

    @ParameterizedTest
    @ValueSource(strings = {"error: timed out", "value: NaN", "value: many"})
    void aFailingMonitorIsUnknownAndTheLoadIsNot(String result) {
        measure("value: '10'", 0);
        measure(result, 0);

        assertThat(cluster.labels("a")).containsEntry(LABEL, "unknown").containsEntry(Keys.LOAD, "low");
    }

    @Test
    void aRestartedAgentWithNoValueYetMovesNoLabel() {
        measure("value: '6000'", 0);
        measure("", 60);

        assertThat(cluster.labels("a")).containsEntry(LABEL, "high");
    }

    @Test
    void whyAMonitorIsUnknownIsSaidOnceWhenItTurnsSo() {
        measure("", 0);
        assertThat(cluster.message("a")).endsWith("files is unknown: no value yet");
        measure("value: '10'", 0);
        measure("error: timed out", 0);
        assertThat(cluster.message("a")).isEqualTo("files is unknown: timed out");

        cluster.report("a", 60, 5, "monitors: [{name: files, error: timed out}]");
        cluster.run(0);

        assertThat(cluster.message("a")).isEqualTo("cpu rose to 60%, at or over 50%");
    }

    private void measure(String result, int seconds) {
        cluster.report("a", 5, 5, "monitors: [{name: files, %s}]".formatted(result));
        cluster.run(seconds);
    }
}
