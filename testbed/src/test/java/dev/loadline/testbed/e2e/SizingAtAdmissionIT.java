package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Plugin;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Resizing on a Kubernetes that cannot resize a running pod. */
@EndToEnd
@EnabledIfEnvironmentVariable(named = "LOADLINE_KUBERNETES", matches = SizingAtAdmissionIT.NO_RESIZE_IN_PLACE)
public class SizingAtAdmissionIT {
    public static final String NO_RESIZE_IN_PLACE = "1\\.3[0-2].*";

    @Test
    void onlyNewPodsAreSizedAndCheckSaysSo(Testbed bed) {
        bed.install(Shop.PATIENT_WEBHOOK, "sizing.allowResize=true", "sizing.minHistory=5s", "hints.warmUp=1s");
        FakeNode node = bed.add(FakeNode.named("a"));
        bed.addNamespace("shop", Map.of(Keys.SIZING, "enabled"));
        bed.apply("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: web, namespace: shop}
                spec: {selector: {matchLabels: {app: web}}, template: {%s}}
                """.formatted(Shop.template(
                "web", "", "containers: [{name: app, image: none, resources: {requests: {cpu: 2, memory: 2Gi}}}]")));
        Simulation simulation = bed.simulate(20);
        simulation.setPodUse((pod, age) -> new ResourceUsage(0.2, 200L << 20));
        simulation.start(node, 2, 2);
        bed.startOperator();
        Tool kubectl = Plugin.kubectl(bed);
        Wait.patiently("advice")
                .until(() -> kubectl.run(
                                "get", "wrs", "-n=shop", "-o=jsonpath={.items[*].status.containers[*].cpu.recommended}")
                        .endsWith("m"));

        kubectl.run("scale", "deployment/web", "-n=shop", "--replicas=2");

        Wait.patiently("one pod as written and one sized")
                .untilAsserted(() -> assertThat(
                                bed.client().pods().inNamespace("shop").list().getItems())
                        .map(pod -> PodViews.of(pod).resources().requests().cores() < 1)
                        .containsExactlyInAnyOrder(true, false));
        assertThat(Plugin.run(kubectl, "check").out()).contains("Only new pods are sized on a,");
    }
}
