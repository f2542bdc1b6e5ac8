package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.api.LoadPolicy;
import dev.loadline.api.LoadPolicyStatus;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.process.Wait;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

@EndToEnd(shared = true)
class PoliciesIT {

    @Test
    void theApiServerRefusesThresholdsOutOfOrderByName(Testbed bed) {
        var result = bed.kubectl().attemptPipe("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: backwards}
                spec: {cpu: {medium: 80, high: 40}}
                """, "apply", "--filename=-");

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("spec.cpu", "medium", "high").doesNotContain("spec.memory");
    }

    @Test
    void aNodeFollowsTheMatchingPolicyOfHighestPriority(Testbed bed) {
        var pool = new Pool(bed, "strict")
                .withPolicy("cpu: {medium: 10, high: 20}")
                .withNodesAt(30, 30, 30);
        pool.awaitLoad(0, "high");
        awaitStatus(bed, "strict", status -> assertThat(status.nodes).isEqualTo(3));

        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: very-lax}
                spec: {priority: 1, nodeSelector: {matchLabels: {kubernetes.io/hostname: strict-0}}}
                """);

        pool.awaitLoad(0, "low");
        awaitStatus(bed, "very-lax", status -> assertThat(status.nodes).isEqualTo(1));
        awaitStatus(bed, "strict", status -> assertThat(status.nodes).isEqualTo(2));
        assertThat(pool.marks(1).load()).isEqualTo("high");

        bed.kubectl().run("delete", "loadpolicy", "very-lax");
        pool.awaitLoad(0, "high");
    }

    @Test
    void aPolicyThatCannotBeUnderstoodSaysWhyAndHarmsNoNode(Testbed bed) {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: broken}
                spec: {priority: 9, nodeSelector: {matchExpressions: [{key: pool, operator: Resembles, values: [x]}]}}
                """);

        awaitStatus(
                bed,
                "broken",
                status -> assertThat(status.conditions)
                        .isNotNull()
                        .anySatisfy(condition ->
                                assertThat(condition.getMessage()).contains("nodeSelector", "pool", "NotIn")));
        new Pool(bed, "bystander").withNodesAt(60).awaitLoad(0, "medium");
    }

    @Test
    void aPolicyChoosesTheLabelsAndTellsTheAgentItsThresholds(Testbed bed) {
        var pool = new Pool(bed, "labels")
                .withPolicy("publishLabels: [headroom, least-loaded], cpu: {high: 77}")
                .withNodesAt(65, 15, 45, 55);

        Wait.patiently("the chosen labels").untilAsserted(() -> {
            assertThat(pool.marks(1).labels())
                    .isEqualTo(Map.of(Keys.NODE, "labels-1", Keys.HEADROOM, "80", Keys.LEAST_LOADED, "true"));
            assertThat(pool.marks(0).labels()).isEqualTo(Map.of(Keys.NODE, "labels-0", Keys.HEADROOM, "30"));
            assertThat(bed.kubectl().run("get", "nrs", "labels-0", "-o=jsonpath={.spec.cpu.high}"))
                    .isEqualTo("77");
        });
    }

    @Test
    void aDryRunSaysWhatWouldHappenAndDoesNothing(Testbed bed) {
        var pool = new Pool(bed, "dry").withPolicy("dryRun: true, taint: {after: 1s}");
        // Once it has a status the operator has seen it, and will not take the nodes for the default policy's.
        awaitStatus(bed, "dry", status -> assertThat(status.nodes).isZero());
        var history = pool.watch();

        pool.withNodesAt(95, 10).awaitAssessment(0, assessment -> {
            assertThat(assessment.load).isEqualTo("high");
            assertThat(assessment.taint).isEqualTo("granted");
            assertThat(assessment.tainted).isFalse();
        });
        assertThat(history.changes()).isEmpty();

        pool.withPolicy("dryRun: false, taint: {after: 1s}").awaitTaint(0);
    }

    @Test
    void theIgnoreAnnotationClearsANodeUntilItIsRemoved(Testbed bed) {
        var pool = new Pool(bed, "ignored").withPolicy("taint: {after: 1s}").withNodesAt(95, 10);
        pool.awaitTaint(0);

        bed.kubectl().run("annotate", "node", "ignored-0", "loadline.dev/ignore=true");
        Wait.patiently("a clean node")
                .untilAsserted(() -> assertThat(pool.marks(0)).isEqualTo(LabelsAndTaints.NONE));
        assertThat(pool.marks(1).load()).isEqualTo("low");

        bed.kubectl().run("annotate", "node", "ignored-0", "loadline.dev/ignore-");
        pool.awaitLoad(0, "high");
        pool.awaitTaint(0);
    }

    @Test
    void statsThatCannotBeUnderstoodSayWhyAndHarmNoOtherNode(Testbed bed) {
        var pool = new Pool(bed, "garbled").withNodesAt(10);
        bed.add(pool.fake(1));

        bed.stats().report("garbled-1", Map.of("cpu", Map.of("cores", 8)));
        pool.report(0, 60);

        pool.awaitLoad(0, "medium");
        var stats = bed.client().resources(NodeResourceStats.class).withName("garbled-1");
        Wait.patiently("a condition")
                .untilAsserted(() -> assertThat(stats.require().getStatus().conditions)
                        .isNotNull()
                        .anySatisfy(
                                condition -> assertThat(condition.getMessage()).contains("cpu.percent")));
        assertThat(pool.marks(1).load()).isIn("", "unknown");
    }

    private static void awaitStatus(Testbed bed, String name, Consumer<LoadPolicyStatus> requirements) {
        var policy = bed.client().resources(LoadPolicy.class).withName(name);
        Wait.patiently("the status of " + name)
                .untilAsserted(() ->
                        assertThat(policy.require().getStatus()).isNotNull().satisfies(requirements));
    }
}
