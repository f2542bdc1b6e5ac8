package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The blocks of docs/recipes.md, as a reader would copy them. */
@EndToEnd
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecipesIT {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final FakeNode X86 = FakeNode.named("x86");
    private static final FakeNode ARM = FakeNode.named("arm").withCores(16).withLabel("kubernetes.io/arch", "arm64");
    private static final FakeNode SHARED = FakeNode.named("shared-1").withLabel("pool", "shared");
    private static final FakeNode SPARE = FakeNode.named("shared-2").withLabel("pool", "shared");

    private OperatorProcess operator;

    @BeforeAll
    void install(Testbed bed) {
        bed.install(Shop.PATIENT_WEBHOOK);
        List.of(X86, ARM, SHARED, SPARE).forEach(bed::add);
        report(bed, X86, 10, 24_000);
        report(bed, ARM, 40, 40_000);
        report(bed, SHARED, 72, 24_000);
        report(bed, SPARE, 55, 24_000);
        operator = bed.startOperator();
        Wait.patiently("labels")
                .until(() -> operator.metrics().sum("loadline_writes_total", "step=\"mark-node\"") >= 4);
        bed.addNamespace("probe", Map.of(Keys.HINTS, "enabled"));
        Wait.patiently("the webhook")
                .until(() -> trialPod(bed, "probe").getSpec().getAffinity() != null);
    }

    @Test
    @Order(1)
    void aCiJobRunsOnTheLeastLoadedNode(Testbed bed) {
        bed.apply(recipe("CI runners on the least loaded node"));

        Wait.patiently("the build")
                .untilAsserted(() -> assertThat(bed.kubectl()
                                .run("get", "pods", "--namespace=ci", "-o=jsonpath={.items[*].spec.nodeName}"))
                        .isEqualTo("x86"));
    }

    @Test
    @Order(2)
    void aSharedPoolIsTaintedSooner(Testbed bed) {
        assertThat(bed.node(SHARED.name()).getMetadata().getLabels()).containsEntry(Keys.CPU, "medium");

        bed.apply(recipe("A node pool shared with processes outside Kubernetes"));

        Wait.patiently("the taint")
                .untilAsserted(
                        () -> assertThat(bed.node(SHARED.name()).getSpec().getTaints())
                                .containsExactly(new Taint("NoSchedule", Keys.OVERLOADED_TAINT, null, "cpu")));
        assertThat(bed.node(SPARE.name()).getSpec().getTaints()).isEmpty();
    }

    @Test
    @Order(3)
    void theLargerArmNodeHasMoreFreeCompute(Testbed bed) {
        bed.apply(recipe("Mixed ARM and x86"));

        Wait.patiently("the override")
                .untilAsserted(
                        () -> assertThat(bed.kubectl().run("get", "nrs", "arm", "-o=jsonpath={.spec.cpuTotalMHz}"))
                                .isEqualTo("40000"));
        Wait.patiently("a hint")
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(trialPod(bed, "compute")
                                .getMetadata()
                                .getAnnotations()
                                .get(Keys.PREFERRED_NODES))
                        .startsWith("arm,"));
    }

    @Test
    @Order(4)
    void argoCdIsToldOfWhatTheOperatorChanges(Testbed bed) {
        JsonNode exclusion = yaml(yaml(recipe("Argo CD"))
                        .get("resource.exclusions")
                        .asText())
                .get(0);
        assertThat(bed.kubectl()
                        .run(
                                "get",
                                exclusion.at("/kinds/0").asText() + "."
                                        + exclusion.at("/apiGroups/0").asText()))
                .contains("x86");

        JsonNode ignored = yaml(DocExamples.blockAfter("docs/deploy.md", "Argo CD and Flux"))
                .at("/spec/ignoreDifferences");
        String rendered = bed.helm().run("get", "manifest", "loadline", "--namespace=loadline-system");
        assertThat(rendered).doesNotContain("caBundle:", "tls.key:");
        assertThat(ignored).hasSize(2).allSatisfy(entry -> {
            String path = entry.has("jsonPointers")
                    ? entry.at("/jsonPointers/0").asText().replace('/', '.')
                    : entry.at("/jqPathExpressions/0").asText().replace("[]", "[*]");
            assertThat(bed.kubectl()
                            .run(
                                    "get",
                                    entry.get("kind").asText(),
                                    entry.get("name").asText(),
                                    "--namespace=loadline-system",
                                    "-o=jsonpath={" + path + "}"))
                    .isNotBlank();
        });
    }

    @Test
    @Order(5)
    void theLabeldropRuleDropsOurLabelsAndNoOthers(Testbed bed) {
        String drop = yaml(recipe("Keep load labels out of Prometheus"))
                .at("/scrape_configs/0/relabel_configs/1/regex")
                .asText();
        var labels = new ArrayList<>(bed.node("x86").getMetadata().getLabels().keySet());
        labels.add(Keys.MONITOR_PREFIX + "open-files");

        // Prometheus writes _ for any other character, and anchors the expression at both ends.
        assertThat(labels)
                .contains(Keys.LOAD)
                .filteredOn(label -> !label.replaceAll("\\W", "_").matches(drop))
                .containsExactlyInAnyOrderElementsOf(X86.labels().keySet());
    }

    @Test
    @Order(6)
    void aTrialSaysWhatWouldHappenAndDoesNoneOfIt(Testbed bed) {
        Path values = bed.dir().resolve("trial.yaml");
        Disk.write(values, recipe("A trial in observe mode"));
        operator.process().terminate();
        bed.install("--values=" + values);
        bed.startOperator();

        Wait.patiently("a dry run").untilAsserted(() -> {
            assertThat(bed.client().nodes().list().getItems())
                    .extracting(LabelsAndTaints::on)
                    .containsOnly(LabelsAndTaints.NONE);
            assertThat(bed.kubectl().run("get", "nrs", SHARED.name(), "-o=jsonpath={.status.assessment.message}"))
                    .contains("would be tainted");
            Pod pod = trialPod(bed, "default");
            assertThat(Shop.reason(pod)).contains("Dry run, so not applied: would prefer");
            assertThat(Shop.hinted(pod)).isNotEmpty();
            assertThat(pod.getSpec().getAffinity()).isNull();
        });
    }

    private static void report(Testbed bed, FakeNode node, int cpuPercent, int totalMHz) {
        var status = RawStats.status(node, cpuPercent, 10);
        status.put(
                "cpu",
                Map.of(
                        "cores",
                        node.cores(),
                        "percent",
                        cpuPercent,
                        "totalMHz",
                        totalMHz,
                        "usedMHz",
                        totalMHz * cpuPercent / 100));
        bed.stats().report(node.name(), status);
    }

    private static Pod trialPod(Testbed bed, String namespace) {
        return YAML.unmarshal(
                bed.kubectl()
                        .run("run", "trial", "--image=none", "--namespace=" + namespace, "--dry-run=server", "-o=json"),
                Pod.class);
    }

    private static String recipe(String heading) {
        return DocExamples.blockAfter("docs/recipes.md", heading);
    }

    private static JsonNode yaml(String text) {
        return YAML.unmarshal("---\n" + text, JsonNode.class);
    }
}
