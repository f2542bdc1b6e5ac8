package dev.loadline.operator.place;

import static dev.loadline.operator.place.Scene.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.operator.state.CatalogViews;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeasibilityTest {
    private static final String WITH_CLAIM = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

    private final Scene scene = new Scene();

    @Test
    void onlyReadyUncordonedNodesThatAreNotIgnoredAreNamed() {
        scene.node("fine").cpu(80).report();
        scene.node("down")
                .edit(node -> node.getStatus().getConditions().clear())
                .report();
        scene.node("cordoned")
                .edit(node -> node.getSpec().setUnschedulable(true))
                .report();
        scene.node("ignored")
                .edit(node -> node.getMetadata().setAnnotations(Map.of(Keys.IGNORE, "true")))
                .report();
        scene.node("gone").report();
        scene.placer.nodeRemoved("gone");

        assertThat(scene.ranked(pod())).containsExactly("fine");
    }

    @Test
    void requiredTermsAreAlternativesOnTopOfTheNodeSelector() {
        scene.node("a").label("disk", "ssd").label("gen", "7").report();
        scene.node("b").label("disk", "ssd").label("gen", "3").report();
        scene.node("c").label("disk", "ssd").report();
        scene.node("d").label("gen", "9").report();

        assertThat(scene.ranked(pod("""
                nodeSelector: {disk: ssd}
                affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
                  {}, {matchExpressions: [{key: gen, operator: Gt, values: ["5"]}]},
                  {matchFields: [{key: metadata.name, operator: In, values: [c]}]}]}}}
                """))).containsExactly("a", "c");
    }

    @Test
    void hardTaintsNeedTolerationsAndSoftOnesAreALastResort() {
        scene.node("gpu").taint("gpu", "NoSchedule").report();
        scene.node("leaving").taint("gpu", "NoExecute").report();
        scene.node("soft").cpu(10).taint("spot", "PreferNoSchedule").report();

        assertThat(scene.ranked(pod())).containsExactly("soft");
        assertThat(scene.ranked(pod("tolerations: [{key: gpu, effect: NoSchedule}]")))
                .containsExactly("gpu");
        assertThat(scene.ranked(pod("tolerations: [{operator: Exists}]"))).hasSize(3);
    }

    @Test
    void requestsIncludeInitContainersSidecarsAndOverhead() {
        scene.node("four").cores(4).report();
        scene.node("five").cores(5).cpu(50).report();
        scene.node("six").cores(6).cpu(60).report();

        assertThat(scene.ranked(pod("""
                overhead: {cpu: 1}
                initContainers:
                - {restartPolicy: Always, resources: {requests: {cpu: 1}}}
                - {resources: {requests: {cpu: 3}}}
                containers: [{resources: {requests: {cpu: 2}}}]
                """))).containsExactlyInAnyOrder("five", "six");
        assertThat(scene.ranked(pod("resources: {requests: {cpu: 6}}").requests("cpu", "1")))
                .containsExactly("six");
    }

    @Test
    void aBurstFillsANodesRequestsExactly() {
        scene.node("one").cores(1).report();

        assertThat(scene.burst(pod().requests("cpu", "100m"), 10)).isEqualTo(Map.of("one", 10));
        assertThat(scene.rank(pod().requests("cpu", "1m")).reason()).contains("No hint", "1 short of CPU");
    }

    @Test
    void memoryExtendedResourcesAndThePodCountMustFit() {
        scene.node("plain").offers("memory", "64Gi").report();
        scene.node("gpu").offers("example.com/gpu", "1").report();
        scene.node("full").offers("pods", "1").report();
        scene.running(pod(), "full");
        TestPod needsGpu = pod().requests("example.com/gpu", "1");

        assertThat(scene.ranked(pod())).containsExactlyInAnyOrder("plain", "gpu");
        assertThat(scene.ranked(pod().requests("memory", "33Gi"))).containsExactly("plain");
        assertThat(scene.burst(needsGpu, 1)).containsOnlyKeys("gpu");
        assertThat(scene.ranked(needsGpu)).isEmpty();
    }

    @Test
    void hostPortsClashByProtocolAndAddress() {
        scene.nodes(0, 0, 0, 0);
        scene.running(pod("containers: [{ports: [{hostPort: 80}]}]"), "n0");
        scene.running(pod("containers: [{ports: [{hostPort: 80, protocol: UDP}]}]"), "n1");
        scene.running(pod("containers: [{ports: [{hostPort: 80, hostIP: 127.0.0.2}]}]"), "n2");
        scene.delete(scene.running(pod("containers: [{ports: [{hostPort: 80}]}]"), "n3"));

        assertThat(scene.ranked(pod("containers: [{ports: [{hostPort: 80, hostIP: 127.0.0.1}]}]")))
                .containsExactly("n1", "n2", "n3");
        assertThat(scene.ranked(pod("{hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]}")))
                .containsExactly("n1", "n3");
    }

    @Test
    void podAffinityFollowsThePodsThatItNamesOrStartsAGroup() {
        threeZones();
        String nearDatabase = podTerm("podAffinity", "labelSelector: {matchLabels: {app: db}}");

        assertThat(scene.ranked(pod(nearDatabase))).isEmpty();
        assertThat(scene.ranked(pod(nearDatabase).label("app", "db"))).hasSize(3);

        scene.running(pod().label("app", "db"), "b");
        scene.running(pod().label("app", "db").in("other"), "c");
        assertThat(scene.ranked(pod(nearDatabase).label("app", "db"))).containsExactly("b");
        assertThat(scene.ranked(
                        pod(podTerm("podAffinity", "labelSelector: {matchLabels: {app: db}}, namespaceSelector: {}"))))
                .containsExactly("b", "c");
    }

    @Test
    void antiAffinityBindsBothWays() {
        threeZones();
        String awayFromWeb = podTerm("podAntiAffinity", "labelSelector: {matchLabels: {app: web}}");
        scene.running(pod().label("app", "web"), "a");
        scene.running(pod(awayFromWeb), "b");

        assertThat(scene.ranked(pod(awayFromWeb))).containsExactly("b", "c");
        assertThat(scene.ranked(pod().label("app", "web"))).containsExactly("a", "c");
    }

    @Test
    void matchLabelKeysNarrowATermToThePodsOwnRevision() {
        threeZones();
        scene.running(pod().label("rev", "1"), "a");
        scene.running(pod().label("rev", "2"), "b");

        assertThat(scene.ranked(pod(podTerm("podAntiAffinity", "labelSelector: {}, matchLabelKeys: [rev]"))
                        .label("rev", "2")))
                .containsExactly("a", "c");
    }

    @Test
    void aBoundVolumeKeepsThePodInItsZone() {
        threeZones();
        claim("{volumeName: disk}");

        volume("""
                metadata: {name: disk}
                spec: {nodeAffinity: {required: {nodeSelectorTerms: [
                  {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]}]}}}
                """);
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("c");

        volume("metadata: {name: disk, labels: {failure-domain.beta.kubernetes.io/zone: a__b}}");
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("a", "b");
    }

    @Test
    void aVolumeThatIsYetToBeMadeIsJudgedOnlyIfItFollowsThePod() {
        threeZones();
        claim("{storageClassName: fast}");

        storageClass("volumeBindingMode: Immediate");
        assertThat(scene.rank(pod(WITH_CLAIM)).reason())
                .isEqualTo("No hint: Loadline cannot judge where the volume of claim data will be.");

        storageClass("volumeBindingMode: WaitForFirstConsumer\nprovisioner: kubernetes.io/no-provisioner");
        assertThat(scene.ranked(pod(WITH_CLAIM))).isEmpty();

        storageClass("""
                volumeBindingMode: WaitForFirstConsumer
                allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]
                """);
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("b");
        assertThat(scene.ranked(pod("volumes: [{ephemeral: {volumeClaimTemplate: {spec: {storageClassName: fast}}}}]")))
                .containsExactly("b");
    }

    @Test
    void aConstraintThatCannotBeJudgedGetsNoHint() {
        threeZones();

        assertThat(scene.rank(pod("resourceClaims: [{name: gpu}]")).reason())
                .isEqualTo("No hint: Loadline cannot judge its resource claims.");
        assertThat(scene.rank(pod(WITH_CLAIM)).outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
        assertThat(scene.rank(pod("volumes: [{iscsi: {iqn: x}}]")).outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
    }

    private void threeZones() {
        Stream.of("a", "b", "c").forEach(name -> scene.node(name).zone(name).report());
    }

    private void claim(String spec) {
        scene.catalog.put(CatalogViews.of(
                Scene.parse("metadata: {namespace: shop, name: data}\nspec: " + spec, PersistentVolumeClaim.class)));
    }

    private void volume(String yaml) {
        scene.catalog.put(CatalogViews.of(Scene.parse(yaml, PersistentVolume.class)));
    }

    private void storageClass(String yaml) {
        scene.catalog.put(CatalogViews.of(Scene.parse("metadata: {name: fast}\n" + yaml, StorageClass.class)));
    }

    private static String podTerm(String kind, String fields) {
        return "affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, %s}]}}"
                .formatted(kind, Scene.ZONE, fields);
    }
}
