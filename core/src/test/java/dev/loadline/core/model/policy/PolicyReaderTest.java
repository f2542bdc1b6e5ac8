package dev.loadline.core.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.LoadPolicySpec;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyReaderTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Test
    void theBuiltInDefaultsAreTheOnesThatTheApiServerFillsIn() throws IOException {
        var crd = YAML.unmarshal(
                Files.readString(Path.of("../helm/loadline/templates/crds/loadpolicies.yaml")),
                CustomResourceDefinition.class);
        JsonNode defaults = defaults(crd.getSpec()
                .getVersions()
                .get(0)
                .getSchema()
                .getOpenAPIV3Schema()
                .getProperties()
                .get("spec"));

        assertThat(defaults.at("/cpu/high").asInt()).isEqualTo(75);
        assertThat(PolicyReader.read("default", 0, YAML.convertValue(defaults, LoadPolicySpec.class), false))
                .isEqualTo(PolicyReader.DEFAULT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cpu: {medium: 80, high: 40}              | cpu.medium (80) must be below cpu.high (40)",
                "cpu: {medium: 75}                        | cpu.medium (75) must be below cpu.high (75)",
                "memory: {high: 95}                       | memory.high (95) must not be above memory.overloaded (90)",
                "hysteresis: 51                           | hysteresis (51) must be from 0 to 50",
                "staleAfter: '180'                        | staleAfter (180) must be a duration",
                "publishLabels: [load, cpu, memory, disk] | publishLabels: disk is not one of",
                "taint: {effect: NoExecute}               | taint.effect (NoExecute) must be",
                "taint: {maxNodes: 150%}                  | taint.maxNodes (150%) must be",
                "taint: {maxNodes: -1}                    | taint.maxNodes (-1) must be",
                "taint: {maxNodes: 9999999999}            | taint.maxNodes (9999999999) must be",
                "guards: {swap: {action: Kill}}           | guards.swap.action (Kill) must be",
                "guards: {memory: {quantum: 1GB}}         | guards.memory.quantum (1GB) must be",
                "guards: {swap: {reserve: 512m}}          | guards.swap.reserve (512m) must be"
            })
    void aWrongFieldIsNamedAndGetsItsDefault(String spec, String problem) {
        Policy policy = read(spec);

        assertThat(policy.problems()).singleElement().asString().startsWith(problem);
        assertThat(policy)
                .usingRecursiveComparison()
                .ignoringFields("problems")
                .ignoringCollectionOrder()
                .isEqualTo(PolicyReader.DEFAULT);
    }

    @Test
    void spellingMakesNoDifference() {
        Policy typed = read(
                "{staleAfter: '2M 60s', publishLabels: [' Load', loadline.dev/cpu, MEMORY], taint: {maxNodes: '25 %', effect: prefernoschedule, groupBy: ' '}, guards: {swap: {action: report}}}");

        assertThat(typed).isEqualTo(PolicyReader.DEFAULT);
    }

    @Test
    void staleAfterIsRaisedToTwoMinutes() {
        assertThat(read("staleAfter: 119s").staleAfter()).hasMinutes(2);
        assertThat(read("staleAfter: 2m").problems()).isEmpty();
    }

    @Test
    void evictionWithoutTheHelmValueIsAProblem() {
        assertThat(read("guards: {memory: {action: Evict}}").problems())
                .singleElement()
                .asString()
                .contains("guards.allowEviction");
    }

    @Test
    void aWrongSelectorErrsTowardDoingNothing() {
        Policy policy = read(
                "{nodeSelector: {matchExpressions: [{key: a, operator: Is}]}, guards: {exempt: {podSelector: {matchExpressions: [{key: a, operator: In}]}}}}");

        assertThat(policy.selector().matches(Map.of("a", "b"))).isFalse();
        assertThat(policy.guards().exemptPods().matches(Map.of())).isTrue();
        assertThat(policy.problems()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cpu: {medium: 1, high: 100, overloaded: 100}",
                "hysteresis: 0",
                "hysteresis: 50",
                "guards: {swap: {reserve: 0}, memory: {quantum: 1}}"
            })
    void theEndsOfEachRangeAreAllowed(String spec) {
        assertThat(read(spec).problems()).isEmpty();
    }

    private static Policy read(String spec) {
        return PolicyReader.read("default", 0, YAML.unmarshal("---\n" + spec, LoadPolicySpec.class), false);
    }

    private static JsonNode defaults(JSONSchemaProps schema) {
        JsonNode value = schema.getDefault();
        if (value instanceof ObjectNode object) {
            schema.getProperties()
                    .forEach((name, field) ->
                            Optional.ofNullable(defaults(field)).ifPresent(fieldValue -> object.set(name, fieldValue)));
        }
        return value;
    }
}
