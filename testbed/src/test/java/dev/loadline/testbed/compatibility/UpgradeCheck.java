package dev.loadline.testbed.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.cluster.LabelsAndTaintsHistory;
import dev.loadline.testbed.e2e.EndToEnd;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** From a release's own chart and programs to today's, and back. {@code release/test-upgrade} builds and runs it. */
@EndToEnd
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeCheck {
    private static final String NAMESPACE = "--namespace=" + Release.NAMESPACE;

    /** Longer than the released values' operator.fallAfter and a change of leader. */
    private static final Duration SETTLING = Duration.ofSeconds(15);

    private final Path released = Path.of(System.getProperty("released.checkout"));
    private final StoredFiles files = new StoredFiles(JsonFacts.documents(released.resolve("helm/loadline/Chart.yaml"))
            .get(0)
            .get("version")
            .asText());
    private final List<JsonNode> stored = files.objectsAsOfNow();
    private Testbed bed;
    private OperatorProcess operator;
    private LabelsAndTaintsHistory history;
    private List<LabelsAndTaintsHistory.Change> marksAtFirst;
    private String values;
    private String certificate;
    private boolean mayEvict;
    private List<String> oldAgentArgs;

    @BeforeAll
    void installTheRelease(Testbed testbed) {
        bed = testbed;
        var busy = bed.add(FakeNode.named("busy").withLabel("kept", "yes").withLabel("tier", "edge"));
        var warm = bed.add(FakeNode.named("warm").withLabel("kept", "yes").withLabel("tier", "edge"));
        var cool = bed.add(FakeNode.named("cool").withLabel("kept", "yes").withLabel("tier", "edge"));
        helm(
                "install",
                Release.NAME,
                released.resolve("helm/loadline").toString(),
                "--create-namespace",
                "--wait",
                "--values=" + files.values(),
                "--set=guards.allowEviction=false,operator.fallAfter=5s",
                "--set=webhook.url=https://127.0.0.1:"
                        + bed.replicas().webhook().port());
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: kept}
                spec: {priority: 1000, nodeSelector: {matchLabels: {kept: "yes"}}, taint: {after: 1s}}
                ---
                apiVersion: loadline.dev/v1alpha1
                kind: NodeMonitor
                metadata: {name: cores}
                spec: {nodeSelector: {matchLabels: {agent: real}}, expression: host.cpu.cores, interval: 5s, levels: {medium: "1", high: "9999"}}
                """);
        stored.stream().filter(object -> !isStats(object)).forEach(object -> bed.apply(object.toString()));
        bed.stats().report(busy, 99, 10);
        bed.stats().report(warm, 60, 10);
        bed.stats().report(cool, 10, 10);
        bed.addNamespace("shop", Map.of("loadline.dev/hints", "enabled"));
        history = bed.own(new LabelsAndTaintsHistory(bed.client(), "kept=yes"));
        startOperator(released);
        Wait.patiently("the release's verdicts").untilAsserted(() -> {
            assertThat(history.tainted()).containsExactly("busy");
            assertThat(history.now("warm").load()).isEqualTo("medium");
            assertThat(history.now("cool").load()).isEqualTo("low");
        });
        awaitHints();
        marksAtFirst = history.changes();
        values = helm("get", "values", Release.NAME);
        certificate = certificate();
        mayEvict = mayEvict();
        oldAgentArgs = bed.release().agent("cool").args();
    }

    @Test
    @Order(1)
    void anUpgradeWithReusedValuesKeepsWhatWasStored() {
        operator.process().terminate();
        // Written while no operator runs, since one would delete the stats of a node that is not there.
        var stats = stored.stream().filter(UpgradeCheck::isStats).toList();
        stats.forEach(object -> StoredFiles.store(bed, object));

        helm("upgrade", Release.NAME, Checkout.chart().toString(), "--reuse-values", "--wait");

        assertThat(stats)
                .isNotEmpty()
                .allSatisfy(object -> assertThat(JsonFacts.values(StoredFiles.read(bed, object)))
                        .containsAll(JsonFacts.values(object)));
        assertSpecsWhole();
        assertThat(helm("get", "values", Release.NAME)).isEqualTo(values);
        assertThat(mayEvict()).isEqualTo(mayEvict);
        assertThat(helm("get", "manifest", Release.NAME)).contains("--metrics-detail=node");
    }

    /** Agents roll out slowly, and until its turn each keeps the arguments that the old chart gave it. */
    @Test
    @Order(2)
    void theNewOperatorWorksWithAnOldAgentAndChangesNoLabel() {
        startOperator(Checkout.root());

        assertJudgesWithOldAgent("old-agent");
        assertNothingChanged();
    }

    @Test
    @Order(3)
    void anUpgradeThatTakesTheNewDefaultsKeepsTheValuesToo() {
        helm("upgrade", Release.NAME, Checkout.chart().toString(), "--reset-then-reuse-values", "--wait");

        assertThat(helm("get", "values", Release.NAME)).isEqualTo(values);
        assertThat(mayEvict()).isEqualTo(mayEvict);
    }

    @Test
    @Order(4)
    void aRollbackDropsOnlyTheNewFields() {
        bed.kubectl().run("patch", "loadpolicy/kept", "--type=merge", """
                --patch={"spec": {"rebalance": {"action": "Ignore"}, "hints": {"packTo": 50}}}""");
        operator.process().terminate();

        helm("rollback", Release.NAME, "1", "--wait");
        startOperator(released);

        String spec = bed.kubectl().run("get", "loadpolicy/kept", "--output=jsonpath={.spec}");
        assertThat(spec).contains("priority", "taint");
        assertThat(List.of("rebalance", "hints"))
                .allMatch(field -> spec.contains(field) != files.equals(StoredFiles.V0_1));
        assertThat(bed.kubectl().run("get", "crds", "--output=name")).contains("workloadresourcestats");
        assertJudgesWithOldAgent("after-rollback");
        assertNothingChanged();
    }

    /** The real agent reports a new node, is given a monitor by the operator, and the operator labels its value. */
    private void assertJudgesWithOldAgent(String node) {
        bed.add(FakeNode.named(node).withLabel("agent", "real"));
        var jar = released.resolve("node-agent/target/loadline-agent.jar");
        Launch current = bed.release().agent(node).quickToStart();
        var launch = new Launch(current.access(), current.env(), current.jvmFlags(), oldAgentArgs);
        try (var agent = AgentProcess.start(jar, launch, bed.dir())) {
            agent.awaitReady();
            Wait.patiently("labels on " + node)
                    .untilAsserted(
                            () -> assertThat(LabelsAndTaints.on(bed.node(node)).labels())
                                    .containsEntry(Keys.MONITOR_PREFIX + "cores", "medium")
                                    .containsKey(Keys.CPU));
        }
        bed.kubectl().run("delete", "node", node);
    }

    private void assertNothingChanged() {
        awaitHints();
        Wait.pause(SETTLING);
        assertThat(history.changes()).isEqualTo(marksAtFirst);
        assertThat(certificate()).isEqualTo(certificate);
        assertThat(operator.metrics().sum("loadline_write_failures_total")).isZero();
        assertSpecsWhole();
    }

    private void assertSpecsWhole() {
        assertThat(stored)
                .filteredOn(object -> !isStats(object))
                .isNotEmpty()
                .allSatisfy(object -> assertThat(
                                JsonFacts.values(StoredFiles.read(bed, object).get("spec")))
                        .containsAll(JsonFacts.values(object.get("spec"))));
    }

    private void awaitHints() {
        Wait.patiently("a hint")
                .until(() -> bed.kubectl()
                        .run("run", "web", "--namespace=shop", "--image=none", "--dry-run=server", "--output=yaml")
                        .contains(Keys.PREFERRED_NODES + ": cool"));
    }

    private void startOperator(Path checkout) {
        var jar = checkout.resolve("operator/target/quarkus-app/quarkus-run.jar");
        operator = bed.own(OperatorProcess.start(jar, bed.release().operator().quickToStart(), bed.dir()));
        bed.replicas().admit(operator);
    }

    private String certificate() {
        return bed.kubectl().run("get", "secret", "loadline-webhook", NAMESPACE, "--output=jsonpath={.data}");
    }

    private boolean mayEvict() {
        return helm("get", "manifest", Release.NAME).contains("pods/eviction");
    }

    private String helm(String... args) {
        var all = new ArrayList<>(List.of(args));
        all.add(NAMESPACE);
        return bed.helm().run(all.toArray(String[]::new));
    }

    private static boolean isStats(JsonNode object) {
        return object.get("kind").asText().endsWith("ResourceStats");
    }
}
