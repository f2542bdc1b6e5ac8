package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.api.AgentlessNodes;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Tool;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the values for platforms and for packaging render to. {@link PlatformsIT} runs those that can be run. */
@EndToEnd
class ChartOptionsIT {
    private static final String EVERY_OBJECT = ChartRenderIT.EVERY_OPTION
            + ",podMonitor.enabled=true,alertRules.enabled=true,openshift.enabled=true,webhook.certManager.enabled=true";

    private final Manifests defaults = Manifests.render();

    @Test
    void theChartHasTheProjectsVersion() {
        assertThat(Disk.read(Checkout.chart().resolve("Chart.yaml")).lines())
                .as("run release/version")
                .contains("version: " + Checkout.version(), "appVersion: " + Checkout.version());
    }

    @Test
    void readOnlyLeavesNoRightToWriteButOurOwnObjectsWhateverElseIsSet() {
        var manifests = Manifests.render(ChartRenderIT.EVERY_OPTION, "readOnly=true");

        var writable = Stream.concat(
                        manifests.all(ClusterRole.class).stream().flatMap(role -> role.getRules().stream()),
                        manifests.all(Role.class).stream().flatMap(role -> role.getRules().stream()))
                .filter(rule -> !Set.of("get", "list", "watch").containsAll(rule.getVerbs()))
                .filter(rule -> !rule.getApiGroups().equals(List.of("loadline.dev")))
                .flatMap(rule -> rule.getResources().stream());
        assertThat(writable).containsOnly("events", "leases");
        assertThat(kinds(manifests)).doesNotContain("MutatingWebhookConfiguration", "Job", "Secret");
        assertThat(ChartRenderIT.env(manifests.one(Deployment.class)))
                .containsEntry("LOADLINE_MODE", "observe")
                .containsEntry("LOADLINE_ALLOW_EVICTION", "false")
                .containsEntry("LOADLINE_REBALANCE_ALLOW_EVICTION", "false");
    }

    @Test
    void everyObjectTakesTheNameAndTheCommonLabels() {
        var objects = Manifests.render(
                        EVERY_OBJECT, "fullnameOverride=steer", "commonLabels.app\\.kubernetes\\.io/name=other")
                .objects();

        assertThat(objects)
                .filteredOn(object -> !object.get("kind").asText().equals("CustomResourceDefinition"))
                .hasSizeGreaterThan(40)
                .allSatisfy(object -> {
                    assertThat(object.at("/metadata/name").asText()).startsWith("steer");
                    assertThat(object.at("/metadata/labels/team").asText()).isEqualTo("platform");
                    assertThat(object.at("/metadata/labels/app.kubernetes.io~1name")
                                    .asText())
                            .isEqualTo("loadline");
                });
    }

    @Test
    void theCrdsTakeTheCommonLabelsOrAreLeftOut() {
        assertThat(Manifests.render("commonLabels.team=platform").objects())
                .filteredOn(object -> object.get("kind").asText().equals("CustomResourceDefinition"))
                .extracting(crd -> crd.at("/metadata/labels/team").asText())
                .hasSize(5)
                .containsOnly("platform");
        assertThat(kinds(Manifests.render("crds.enabled=false")))
                .contains("Deployment")
                .doesNotContain("CustomResourceDefinition");
    }

    @Test
    void theHooksRunOnTheNodesThatTheOperatorMayUse() {
        var manifests = Manifests.render(
                "operator.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key=system",
                "operator.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].operator=Exists");

        assertThat(pods(manifests).subList(1, 4))
                .extracting(pod -> pod.getAffinity().getNodeAffinity().toString())
                .allMatch(terms -> terms.contains("key=system"));
    }

    @Test
    void aDigestPinsTheImageInEveryPod() {
        var agent = "sha256:" + "a".repeat(64);
        var operator = "sha256:" + "b".repeat(64);

        var manifests = Manifests.render(
                "agent.imageDigest=" + agent, "operator.image=own/op@" + agent, "operator.imageDigest=" + operator);

        assertThat(pods(manifests))
                .extracting(pod -> pod.getContainers().get(0).getImage())
                .containsExactly(
                        "localhost/loadline-agent:" + Checkout.version() + "@" + agent,
                        "own/op@" + operator,
                        "own/op@" + operator,
                        "own/op@" + operator);
    }

    @Test
    void onOpenShiftNoPodNamesAUserAndTheAgentMayUseAnSccThatAllowsItsVolumes() {
        var manifests = Manifests.render(ChartRenderIT.EVERY_OPTION, "openshift.enabled=true");

        assertThat(pods(manifests)).allSatisfy(pod -> {
            assertThat(pod.getSecurityContext().getRunAsUser()).isNull();
            assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
        });
        JsonNode scc = manifests.objects().stream()
                .filter(object -> object.get("kind").asText().equals("SecurityContextConstraints"))
                .findFirst()
                .orElseThrow();
        assertThat(scc.get("volumes")).map(JsonNode::asText).contains("hostPath", "emptyDir", "configMap", "projected");
        assertThat(manifests.all(ClusterRole.class))
                .filteredOn(role -> role.getRules().stream()
                        .anyMatch(rule -> rule.getVerbs().contains("use")
                                && rule.getResourceNames()
                                        .contains(scc.at("/metadata/name").asText())))
                .extracting(role -> role.getMetadata().getName())
                .containsExactly("loadline-agent");
        assertThat(kinds(Manifests.render("openshift.enabled=true,openshift.createScc=false")))
                .doesNotContain("SecurityContextConstraints");
    }

    @Test
    void securityContextsSpreadAndAccountAnnotationsAreTheUsers() {
        var manifests = Manifests.render(
                ChartRenderIT.EVERY_OPTION,
                "agent.podSecurityContext.seLinuxOptions.type=spc_t,operator.securityContext.runAsUser=1000");

        assertThat(agent(manifests).getSecurityContext().getSeLinuxOptions().getType())
                .isEqualTo("spc_t");
        assertThat(agent(manifests).getSecurityContext().getRunAsUser()).isNull();
        assertThat(operator(manifests)
                        .getContainers()
                        .get(0)
                        .getSecurityContext()
                        .getRunAsUser())
                .isEqualTo(1000);
        assertThat(operator(manifests).getTopologySpreadConstraints().get(0).getLabelSelector())
                .isEqualTo(manifests.one(Deployment.class).getSpec().getSelector());
        assertThat(manifests.all(ServiceAccount.class))
                .filteredOn(account ->
                        "b".equals(account.getMetadata().getAnnotations().get("a")))
                .extracting(account -> account.getMetadata().getName())
                .containsExactly("loadline-operator");
    }

    @Test
    void onTheNodesNetworkDefaultPortsMoveAndChosenOnesStay() {
        assertThat(ports(defaults)).containsExactly(8080, 8081, 10250);
        assertThat(ports(Manifests.render("operator.hostNetwork=true"))).containsExactly(9742, 9744, 9743);
        var chosen = Manifests.render("operator.hostNetwork=true,webhook.port=9443");
        assertThat(ports(chosen)).containsExactly(9742, 9744, 9443);
        assertThat(ChartRenderIT.env(chosen.one(Deployment.class)))
                .containsEntry("QUARKUS_HTTP_PORT", "9742")
                .containsEntry("LOADLINE_DASHBOARD_PORT", "9744")
                .containsEntry("LOADLINE_WEBHOOK_PORT", "9443");
    }

    @Test
    void eachOfTheUsersNodeTermsLeavesOutTheNodesThatTheCodeExpectsNoAgentOn() {
        var terms = agent(Manifests.render("""
                        --set-json=agent.affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": \
                        {"nodeSelectorTerms": [{"matchExpressions": [{"key": "a", "operator": "Exists"}]}, \
                        {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["b"]}]}]}}}"""))
                .getAffinity()
                .getNodeAffinity()
                .getRequiredDuringSchedulingIgnoredDuringExecution()
                .getNodeSelectorTerms();

        assertThat(terms.get(0).getMatchExpressions().get(0).getKey()).isEqualTo("a");
        assertThat(terms.get(1).getMatchFields()).hasSize(1);
        assertThat(terms)
                .allSatisfy(term -> assertThat(term.getMatchExpressions())
                        .filteredOn(rule -> rule.getOperator().equals("NotIn"))
                        .hasSize(2)
                        .allMatch(rule -> AgentlessNodes.matches(
                                Map.of(rule.getKey(), rule.getValues().get(0)))));
    }

    @Test
    void clusterAutoscalerIsToldThatEveryLocalVolumeOfTheOperatorMayGo() {
        var template = defaults.one(Deployment.class).getSpec().getTemplate();

        var safe = template.getMetadata()
                .getAnnotations()
                .get("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes");

        assertThat(template.getSpec().getVolumes())
                .filteredOn(volume -> volume.getEmptyDir() != null || volume.getHostPath() != null)
                .extracting(volume -> volume.getName())
                .containsExactly(safe.split(",", -1));
    }

    @Test
    void aFlagThatTheJdkLacksStopsNeitherProgram() {
        for (var pod : List.of(agent(defaults), operator(defaults))) {
            var result = java(jvmFlags(pod) + " -XX:FlagOfALaterJdk=1", "-version");

            assertThat(result.exitCode()).as(result.err()).isZero();
        }
    }

    @Test
    void theOperatorsHeapFollowsItsLimitOnAJdkThatCannotFindIt() {
        var flags = java(jvmFlags(operator(defaults)), "-XX:-UseContainerSupport", "-XX:+PrintFlagsFinal", "-version");

        long heapBytes = Long.parseLong(flags.out().replaceFirst("(?s).* MaxHeapSize += (\\d+).*", "$1"));

        assertThat(heapBytes >> 20).as("70%% of 1000 MiB").isBetween(690L, 710L);
    }

    @Test
    void grafanasSidecarFindsTheDashboardWhole() throws IOException {
        var map = Manifests.render("grafanaDashboard.enabled=true,grafanaDashboard.namespace=monitoring")
                .one(ConfigMap.class);

        assertThat(map.getMetadata().getLabels()).containsEntry("grafana_dashboard", "1");
        assertThat(map.getMetadata().getNamespace()).isEqualTo("monitoring");
        var json = new ObjectMapper();
        assertThat(json.readTree(map.getData().get("loadline.json")))
                .isEqualTo(json.readTree(
                        Checkout.chart().resolve("dashboards/loadline.json").toFile()));
    }

    /** After {@code --reuse-values}, the defaults are those of the release that was installed. */
    @Test
    void theChartRendersWithTheReleasedValuesAsItsOnlyDefaults(@TempDir Path dir) {
        var copy = dir.resolve("loadline");
        new Tool(Path.of("cp"), Map.of()).run("-r", Checkout.chart().toString(), copy.toString());
        Disk.write(
                copy.resolve("values.yaml"),
                Disk.read(Checkout.root().resolve("testbed/src/test/resources/released/0.1.0/default-values.yaml")));

        var manifests =
                new Manifests(Manifests.helm().run("template", "loadline", copy.toString(), "--kube-version=1.34.0"));

        assertThat(kinds(manifests)).isEqualTo(kinds(defaults));
        assertThat(manifests.yaml()).doesNotContain("<nil>", "pods/eviction");
        assertThat(ports(manifests)).isEqualTo(ports(defaults));
    }

    private static Tool.Result java(String options, String... args) {
        return new Tool(Checkout.java(), Map.of("JAVA_TOOL_OPTIONS", options)).attempt(args);
    }

    /** As the kubelet would give them to a container with a limit of 1000 MiB. */
    private static String jvmFlags(PodSpec pod) {
        var flags = "";
        var limitVariable = "";
        for (var variable : pod.getContainers().get(0).getEnv()) {
            var source = variable.getValueFrom();
            if (source != null && source.getResourceFieldRef() != null) {
                assertThat(source.getResourceFieldRef().getResource()).isEqualTo("limits.memory");
                limitVariable = variable.getName();
            } else if (variable.getName().equals("JAVA_TOOL_OPTIONS")) {
                flags = variable.getValue().replace("$(" + limitVariable + ")", Long.toString(1000L << 20));
            }
        }
        return flags;
    }

    private static List<String> kinds(Manifests manifests) {
        return manifests.objects().stream()
                .map(object -> object.get("kind").asText())
                .toList();
    }

    private static List<Integer> ports(Manifests manifests) {
        return operator(manifests).getContainers().get(0).getPorts().stream()
                .map(ContainerPort::getContainerPort)
                .toList();
    }

    private static List<PodSpec> pods(Manifests manifests) {
        return List.of(
                agent(manifests),
                operator(manifests),
                manifests.one(Job.class).getSpec().getTemplate().getSpec(),
                manifests.one(Pod.class).getSpec());
    }

    private static PodSpec agent(Manifests manifests) {
        return manifests.one(DaemonSet.class).getSpec().getTemplate().getSpec();
    }

    private static PodSpec operator(Manifests manifests) {
        return manifests.one(Deployment.class).getSpec().getTemplate().getSpec();
    }
}
