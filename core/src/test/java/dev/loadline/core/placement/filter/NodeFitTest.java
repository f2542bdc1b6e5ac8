package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.Ranking.RuledOut;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeFitTest {
    private final TestCluster scene = new TestCluster();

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
        scene.state.nodes().removeNode("gone");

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
        scene.node("gpu").cores(16).offers("example.com/gpu", "1").report();
        scene.node("full").offers("pods", "1").report();
        scene.running(pod(), "full");
        TestPod needsGpu = pod().requests("example.com/gpu", "1");

        assertThat(scene.ranked(pod())).containsExactly("plain");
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
    void anExtendedResourceIsFreeAgainOnceItsPodIsGone() {
        scene.node("gpu").offers("example.com/gpu", "1").report();
        TestPod needsGpu = pod().requests("example.com/gpu", "1");

        scene.delete(scene.running(needsGpu, "gpu"));

        assertThat(scene.ranked(needsGpu)).containsExactly("gpu");
    }

    @Test
    void anExplanationSaysWhatEachNodeLacks() {
        scene.node("exact").cores(2).report();
        scene.node("small").cores(1).report();
        scene.node("tight").offers("memory", "1Gi").report();
        scene.node("down")
                .edit(node -> node.getStatus().getConditions().clear())
                .report();
        scene.node("cordoned")
                .edit(node -> node.getSpec().setUnschedulable(true))
                .report();
        scene.node("ignored")
                .edit(node -> node.getMetadata().setAnnotations(Map.of(Keys.IGNORE, "true")))
                .report();
        scene.node("spot").taint("spot", "PreferNoSchedule").report();
        Pod pod = pod().requests("cpu", "2").requests("memory", "32Gi").build();

        assertThat(scene.placement
                        .explain(PodViews.of(pod), scene.now)
                        .ranking()
                        .ruledOut())
                .containsExactly(
                        new RuledOut("small", "has 1000m of CPU unrequested, and the pod requests 2000m"),
                        new RuledOut("tight", "has 1Gi of memory unrequested, and the pod requests 32Gi"),
                        new RuledOut("down", "not Ready"),
                        new RuledOut("cordoned", "cordoned"),
                        new RuledOut("ignored", "ignored by annotation"),
                        new RuledOut("spot", "has the taint spot, so the pod prefers other nodes"));
    }
}
