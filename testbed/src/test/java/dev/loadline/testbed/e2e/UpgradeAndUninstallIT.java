package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.DocExamples;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One release's life, in order, with the real operator. */
@EndToEnd
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeAndUninstallIT {
    private static final String NAMESPACE = "--namespace=" + Release.NAMESPACE;

    private OperatorProcess operator;

    @BeforeAll
    void install(Testbed bed) {
        bed.install();
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: quick}
                spec: {taint: {after: 1s}, rebalance: {scaleDown: true}}
                """);
        bed.stats().report(bed.add(FakeNode.named("hot").withLabel("team", "shop")), 99, 10);
        bed.stats().report(bed.add(FakeNode.named("cool")), 10, 10);
        bed.kubectl().run("taint", "node", "hot", "dedicated=db:PreferNoSchedule");
        operator = bed.startOperator();
        Wait.patiently("labels, the taint and a certificate").untilAsserted(() -> {
            assertThat(keys(bed, "hot")).contains(Keys.LOAD, Keys.OVERLOADED_TAINT);
            assertThat(keys(bed, "cool")).contains(Keys.LOAD);
            assertThat(caBundle(bed)).isNotBlank();
        });
    }

    @Test
    @Order(1)
    void anUpgradeKeepsObjectsLabelsAndTheCertificate(Testbed bed) {
        var nodes = nodeVersions(bed);
        var policy = bed.kubectl().run("get", "loadpolicy", "quick", "-o=jsonpath={.metadata.uid}{.spec}");
        var caBundle = caBundle(bed);
        var secret = bed.kubectl().run("get", "secret", "loadline-webhook", NAMESPACE, "-o=jsonpath={.data}");

        operator.process().terminate();
        bed.install("image.tag=next", "webhook.timeoutSeconds=3");

        assertThat(caBundle(bed)).isEqualTo(caBundle);
        assertThat(bed.kubectl().run("get", "secret", "loadline-webhook", NAMESPACE, "-o=jsonpath={.data}"))
                .isEqualTo(secret);
        assertThat(bed.kubectl().run("get", "loadpolicy", "quick", "-o=jsonpath={.metadata.uid}{.spec}"))
                .isEqualTo(policy);

        operator = bed.startOperator();
        bed.stats().report(bed.add(FakeNode.named("later")), 10, 10);
        Wait.patiently("the new operator to act").until(() -> keys(bed, "later").contains(Keys.LOAD));
        assertThat(nodeVersions(bed)).isEqualTo(nodes);
    }

    @Test
    @Order(2)
    void theUninstallHookClearsOurKeysWhileTheOperatorStillRuns(Testbed bed) {
        new Shop(bed, "shop", true)
                .deploy(
                        "web",
                        3,
                        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname,"
                                + " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]");
        Wait.patiently("a deletion cost on the hot node's pod").until(() -> anyPodHasADeletionCost(bed));
        assertThat(bed.uninstall()).contains("uninstalled");
        assertThat(anyPodHasADeletionCost(bed)).isFalse();
        assertOnlyOthersKeysAreLeft(bed);
        assertThat(bed.kubectl().run("get", "clusterroles,clusterrolebindings,validatingadmissionpolicies", "-o=name"))
                .doesNotContain("loadline");
        assertThat(bed.kubectl().run("get", "loadpolicies", "-o=name")).contains("quick");
    }

    @Test
    @Order(3)
    void theDocumentedCommandClearsOurKeys(Testbed bed) {
        operator.close();
        bed.kubectl()
                .run("label", "node", "hot", Keys.LOAD + "=high", Keys.MONITOR_PREFIX + "files=low", "--overwrite");
        bed.kubectl().run("label", "node", "cool", Keys.NODE + "=cool", "--overwrite");
        bed.kubectl().run("taint", "node", "hot", Keys.OVERLOADED_TAINT + "=cpu:NoSchedule");
        bed.kubectl().run("taint", "node", "cool", Keys.AUTOSCALER_TAINT + "=cpu:PreferNoSchedule");
        var script = DocExamples.blockAfter("docs/deploy.md", "Clear labels and taints");

        var first = bed.shell(script);
        var withNothingLeft = bed.shell(script);

        assertThat(first.exitCode()).as(first.err()).isZero();
        assertThat(withNothingLeft.exitCode()).as(withNothingLeft.err()).isZero();
        assertOnlyOthersKeysAreLeft(bed);
    }

    @Test
    @Order(4)
    void anInstallIntoAnotherNamespaceTakesOverTheKeptCrds(Testbed bed) {
        var install = List.of(
                "install",
                "loadline",
                Checkout.chart().toString(),
                "--namespace=other",
                "--create-namespace",
                "--set=hints.enabled=false");
        assertThat(bed.helm().attempt(install.toArray(String[]::new)).err()).contains("loadline-system");

        bed.helm()
                .run(Stream.concat(install.stream(), Stream.of("--take-ownership"))
                        .toArray(String[]::new));

        assertThat(bed.kubectl().run("get", "loadpolicies", "-o=name")).contains("quick");
    }

    private static void assertOnlyOthersKeysAreLeft(Testbed bed) {
        assertThat(keys(bed, "hot")).contains("team", "dedicated").noneMatch(key -> key.contains("loadline"));
        assertThat(keys(bed, "cool")).noneMatch(key -> key.contains("loadline"));
    }

    private static boolean anyPodHasADeletionCost(Testbed bed) {
        return bed.client().pods().inNamespace("shop").list().getItems().stream()
                .anyMatch(pod -> pod.getMetadata().getAnnotations().containsKey(Keys.POD_DELETION_COST));
    }

    private static List<String> keys(Testbed bed, String name) {
        var node = bed.node(name);
        var taints = node.getSpec().getTaints().stream().map(Taint::getKey);
        return Stream.concat(node.getMetadata().getLabels().keySet().stream(), taints)
                .toList();
    }

    private static String nodeVersions(Testbed bed) {
        return bed.kubectl().run("get", "nodes", "hot", "cool", "-o=jsonpath={.items[*].metadata.resourceVersion}");
    }

    private static String caBundle(Testbed bed) {
        var path = "-o=jsonpath={.webhooks[*].clientConfig.caBundle}";
        return bed.kubectl().run("get", "mutatingwebhookconfiguration", "loadline-webhook", path);
    }
}
