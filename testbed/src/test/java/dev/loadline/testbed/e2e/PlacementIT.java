package dev.loadline.testbed.e2e;

import static dev.loadline.testbed.e2e.Shop.ZONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Hints against the real scheduler: zone a is idle and large, b and c are busy. No level label is published. */
@EndToEnd
class PlacementIT {
    private static final Map<String, Integer> LOADS = Map.of("a1", 2, "a2", 10, "b1", 55, "b2", 60, "c1", 65, "c2", 70);

    private Shop hinted;
    private Shop plain;
    private OperatorProcess operator;

    @BeforeAll
    void sixNodesInThreeZones(Testbed bed) {
        bed.install(Shop.PATIENT_WEBHOOK);
        bed.apply(
                "---\n{apiVersion: loadline.dev/v1alpha1, kind: LoadPolicy, metadata: {name: quiet}, spec: {publishLabels: []}}");
        LOADS.forEach((name, load) -> {
            var node = FakeNode.named(name).inZone(name.substring(0, 1)).withCores(name.startsWith("a") ? 256 : 64);
            bed.stats().report(bed.add(node.withMemoryGib(256)), load, 5);
        });
        operator = bed.startOperator();
        hinted = new Shop(bed, "hinted", true);
        plain = new Shop(bed, "plain", false);
        hinted.awaitLabelled(LOADS.keySet());
        hinted.awaitReason("Prefers a1 by least-loaded, best of 6 nodes");
    }

    @Test
    void aPodLandsOnItsHintWithNoLevelLabelPublished(Testbed bed) {
        hinted.createPod("last", Keys.STRATEGY + ": prefer-last", "");

        Pod pod = hinted.bound("last", 1).get(0);

        assertThat(bed.node("c2").getMetadata().getLabels()).doesNotContainKey(Keys.LOAD);
        assertThat(Shop.hinted(pod)).containsExactly("c2", "c1", "b2");
        assertThat(pod.getSpec().getNodeName()).isEqualTo("c2");
        assertThat(Shop.reason(pod)).contains("70% of 64 cores");
        Wait.patiently("the landing to be counted")
                .until(() -> operator.metrics().sum("loadline_hint_landings_total", "node=\"first\"") > 0);
    }

    @Test
    void podsThatAreNotOptedInAreLeftAlone() {
        Pod pod = plain.createPod("untouched", "", "");

        assertThat(pod.getMetadata().getAnnotations()).isEmpty();
        assertThat(pod.getSpec().getAffinity()).isNull();
    }

    @Test
    void aWrongStrategyGetsAWarningAndTheDefault(Testbed bed) {
        var result = bed.kubectl()
                .attempt(
                        "run",
                        "typo",
                        "--namespace=hinted",
                        "--image=none",
                        "--annotations=" + Keys.STRATEGY + "=fastest");

        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).contains("Warning", "\"fastest\" is unknown", "least-host-cpu");
        assertThat(Shop.reason(hinted.pod("typo"))).contains("by least-loaded");
    }

    @Test
    void threeReplicasLandOnThreeNodesInThreeZones(Testbed bed) {
        assertThat(byZone(hinted.deploy("trio", 3, ""))).isEqualTo(Map.of("a", 1L, "b", 1L, "c", 1L));

        var template = bed.client()
                .apps()
                .deployments()
                .inNamespace("hinted")
                .withName("trio")
                .require()
                .getSpec()
                .getTemplate();
        assertThat(template.getSpec().getAffinity()).isNull();
    }

    @Test
    void aWeightOnePreferenceComesOutAsItDoesWithoutLoadline() {
        String spec = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1,"
                + " preference: {matchExpressions: [{key: " + ZONE + ", operator: In, values: [c]}]}}]}}";

        assertSameZones(plain.job("fond", 20, spec), hinted.job("fond", 20, spec));
    }

    @Test
    void aZoneSpreadComesOutAsItDoesWithoutLoadline() {
        String spec = "topologySpreadConstraints: [{topologyKey: " + ZONE + ", maxSkew: 1,"
                + " whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: even}}}]";

        assertSameZones(plain.deploy("even", 30, spec), hinted.deploy("even", 30, spec));
    }

    @Test
    void aStatefulSetsPodIsHintedOnlyWithinItsVolumesZone(Testbed bed) {
        bed.apply("""
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: zonal}
                spec:
                  capacity: {storage: 1Gi}
                  accessModes: [ReadWriteOnce]
                  local: {path: /data}
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [c]}]}]}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data-db-0, namespace: hinted}
                spec: {volumeName: zonal, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(ZONE));
        var claim = bed.client().persistentVolumeClaims().inNamespace("hinted").withName("data-db-0");
        Wait.patiently("the claim to be bound")
                .until(() -> "Bound".equals(claim.require().getStatus().getPhase()));

        Pod pod = hinted.run(
                        "StatefulSet",
                        "db",
                        1,
                        "",
                        "volumeClaimTemplates: [{metadata: {name: data},"
                                + " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]")
                .get(0);

        assertThat(Shop.hinted(pod)).containsExactlyInAnyOrder("c1", "c2");
        assertThat(Shop.steeredTo(pod)).containsExactlyInAnyOrder("c1", "c2");
    }

    private static void assertSameZones(List<Pod> unsteered, List<Pod> steered) {
        Map<String, Long> without = byZone(unsteered);
        int pods = steered.size();

        assertThat(steered).allSatisfy(pod -> assertThat(Shop.steeredTo(pod)).isNotEmpty());
        for (String zone : List.of("a", "b", "c")) {
            assertThat((double) byZone(steered).getOrDefault(zone, 0L) / pods)
                    .as("the share in zone %s: %s with Loadline, %s without", zone, byZone(steered), without)
                    .isCloseTo((double) without.getOrDefault(zone, 0L) / pods, within(0.0501));
        }
    }

    private static Map<String, Long> byZone(List<Pod> pods) {
        return pods.stream()
                .collect(Collectors.groupingBy(
                        pod -> pod.getSpec().getNodeName().substring(0, 1), Collectors.counting()));
    }
}
