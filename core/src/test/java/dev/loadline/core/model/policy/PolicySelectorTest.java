package dev.loadline.core.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.LoadPolicySpec;
import dev.loadline.api.NodeMonitorSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicySelectorTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Test
    void theHighestPriorityWinsAndThenTheFirstName() {
        var policySelector = selector(
                List.of(
                        policy("z-batch", "{priority: 5, nodeSelector: {matchLabels: {pool: batch}}}"),
                        policy("c", "nodeSelector: {matchExpressions: [{key: pool, operator: Exists}]}"),
                        policy(
                                "b",
                                "nodeSelector: {matchExpressions: [{key: pool, operator: In, values: [web, batch]}]}")),
                List.of());

        assertThat(Stream.of("batch", "web", "db")
                        .map(pool -> policySelector
                                .assign(Map.of("pool", pool))
                                .policy()
                                .name()))
                .containsExactly("z-batch", "b", "c");
        assertThat(policySelector.assign(Map.of()).policy()).isSameAs(PolicyReader.DEFAULT);
    }

    @Test
    void theAgentGetsThresholdsTheOverrideGuardsAndItsOwnMonitors() {
        var policySelector = selector(
                List.of(
                        policy(
                                "p",
                                "{cpuTotalMHz: 100, cpu: {high: 70}, guards: {swap: {reserve: 1Gi}, memory: {action: evict, quantum: 1Mi}}}")),
                List.of(
                        monitor("here", "{expression: '1', levels: {high: 1.0}}"),
                        monitor("there", "{expression: '1', nodeSelector: {matchLabels: {a: b}}}")));

        assertThat(policySelector.assign(Map.of()).agentSpec()).isEqualTo(YAML.unmarshal("""
                cpu: {medium: 50, high: 70, overloaded: 90}
                memory: {medium: 60, high: 80, overloaded: 90}
                pressure: {overloaded: 40}
                hysteresis: 5
                fallAfter: 45s
                cpuTotalMHz: 100
                guards:
                  swap: {action: Report, reserve: "1073741824"}
                  memory: {action: Evict, tolerancePercent: 5, quantum: "1048576"}
                monitors: [{name: here, expression: "1", levels: {high: "1.0"}}]
                """, JsonNode.class));
    }

    @Test
    void aNodeRunsAtMost32Monitors() {
        NodeAssignment assignment = assign(33, "expression: '1'");

        assertThat(assignment.monitors()).hasSize(32);
        assertThat(assignment.monitorsLeftOut()).containsOnlyKeys("m32");
    }

    @Test
    void theSpecStaysUnder16KiB() {
        NodeAssignment assignment =
                assign(20, "{source: {file: /proc/a}, extract: {regex: %s}}".formatted("é".repeat(480)));

        assertThat(assignment.agentSpec().toString().getBytes(StandardCharsets.UTF_8).length)
                .isBetween(14 * 1024, 16 * 1024);
        assertThat(assignment.monitorsLeftOut().get("m19")).contains("16 KiB");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "m   | source: {command: [date]}          | commands are off",
                "m   | source: {http: {port: 9400}}       | HTTP sources are off",
                "m   | source: {file: /etc/passwd}        | source.file must be under",
                "m   | expression: 1 +                    | the expression ends too early",
                "m   | {source: {file: /proc/a}, extract: {regex: (a}} | extract.regex is not valid RE2",
                "m   | interval: 4s                       | interval (4s) must be",
                "m   | levels: {high: '1,234'}            | levels.high (\"1,234\") must be a number",
                "m   | levels: {medium: 5, overloaded: 4} | levels must rise",
                "m   | levels: {high: 5, overloaded: 4}   | levels must rise",
                "cpu | expression: '1'                    | the name must"
            })
    void aWrongMonitorReachesNoAgent(String name, String spec, String problem) {
        NodeAssignment assignment = selector(
                        List.of(), List.of(monitor(name, spec), monitor("ok", "{interval: 5s, expression: '1'}")))
                .assign(Map.of());

        assertThat(assignment.monitors()).extracting(Monitor::name).containsExactly("ok");
        assertThat(assignment.monitorsLeftOut().get(name)).startsWith(problem);
    }

    @Test
    void aMonitorsNameMayBeAsLongAsALabelsName() {
        assertThat(monitor("m".repeat(63), "expression: '1'").problem()).isNull();
        assertThat(monitor("m".repeat(64), "expression: '1'").problem()).contains("63 characters");
    }

    @Test
    void aMonitorWithAWrongSelectorSaysSoAndRunsNowhere() {
        Monitor monitor = monitor("m", "{expression: '1', nodeSelector: {matchExpressions: [{key: a, operator: Is}]}}");

        assertThat(monitor.problem()).startsWith("nodeSelector: the operator for a must be");
        assertThat(monitor.selector().matches(Map.of("a", "b"))).isFalse();
    }

    @Test
    void aLevelThatIsNotSetBeginsWhereTheNextOneDoes() {
        assertThat(monitor("m", "{expression: '1', levels: {medium: null, overloaded: 9}}")
                        .levels())
                .isEqualTo(new Thresholds(9, 9, 9));
        assertThat(monitor("m", "{expression: '1', levels: {}}").levels()).isNull();
    }

    private static NodeAssignment assign(int monitors, String spec) {
        return selector(
                        List.of(),
                        IntStream.range(0, monitors)
                                .mapToObj(i -> monitor("m%02d".formatted(i), spec))
                                .toList())
                .assign(Map.of());
    }

    private static Policy policy(String name, String spec) {
        return PolicyReader.read(name, 1, YAML.unmarshal("---\n" + spec, LoadPolicySpec.class), true);
    }

    private static Monitor monitor(String name, String spec) {
        return MonitorReader.read(
                name,
                1,
                YAML.unmarshal("---\n" + spec, NodeMonitorSpec.class),
                new InstallOptions(false, false, false, Duration.ZERO));
    }

    private static PolicySelector selector(List<Policy> policies, List<Monitor> monitors) {
        return new PolicySelector(policies, monitors, Duration.ofSeconds(45));
    }
}
