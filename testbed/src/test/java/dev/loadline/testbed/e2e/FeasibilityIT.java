package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Random pods against the real scheduler. A copy of each is pinned to every node that its hint names, and to one that
 * it does not. The scheduler must bind the first kind, and the second only if a soft rule is all that left the node out.
 */
@EndToEnd(shared = true)
class FeasibilityIT {
    private static final int PODS = 12;
    private static final List<String> NODES = List.of("n0", "n1", "n2", "n3", "n4", "n5");
    private static final String DATABASE = "{topologyKey: %s, labelSelector: {matchLabels: {app: db}}}";

    private final Random random = new Random(1);

    @Test
    void theSchedulerAcceptsTheNodesThatAHintNamesAndNoOthers(Testbed bed) {
        for (int i = 0; i < NODES.size(); i++) {
            bed.stats()
                    .report(
                            bed.add(FakeNode.named("n" + i)
                                    .withLabel("pool", "feasibility")
                                    .inZone("z" + i % 3)
                                    .withCores(2 + i)),
                            10 * i,
                            10);
        }
        bed.kubectl().run("taint", "node", "n3", "special:NoSchedule");
        bed.kubectl().run("cordon", "n4");
        var shop = new Shop(bed, "feasibility", true);
        shop.createPod(
                "db",
                "",
                "nodeName: n1, containers: [{name: main, image: none,"
                        + " ports: [{containerPort: 80, hostPort: 80}], resources: {requests: {cpu: 1}}}]");
        shop.awaitLabelled(NODES);
        shop.awaitReason("nodeSelector: {pool: feasibility}", "best of 4 nodes");

        var verdicts = new ArrayList<Boolean>();
        for (int i = 0; i < PODS; i++) {
            Pod pod = shop.draft("pod-" + i, "", randomSpec());
            Set<String> named =
                    Shop.steeredTo(bed.client().resource(pod).dryRun().create());
            var others = NODES.stream().filter(node -> !named.contains(node)).toList();
            for (String node : NODES) {
                if (named.contains(node) || node.equals(others.get(i % others.size()))) {
                    Pod pinned = pinned(pod, node);
                    boolean feasible = named.contains(node)
                            || Shop.hinted(bed.client()
                                            .resource(pinned)
                                            .dryRun()
                                            .create())
                                    .contains(node);
                    assertThat(schedulerAccepts(bed, pinned))
                            .as("%s for %s", node, pod.getSpec())
                            .isEqualTo(feasible);
                    verdicts.add(feasible);
                }
            }
        }
        assertThat(verdicts).filteredOn(accepted -> accepted).hasSizeGreaterThan(PODS);
        assertThat(verdicts).contains(false);
    }

    private String randomSpec() {
        return String.join(
                ", ",
                "containers: [{name: main, image: none, ports: [%s], resources: {requests: {cpu: %s}}}]"
                        .formatted(oneOf("", "", "{containerPort: 80, hostPort: 80}"), oneOf("100m", "2", "2001m")),
                "initContainers: [{name: first, image: none, %s resources: {requests: {cpu: %s}}}]"
                        .formatted(oneOf("", "restartPolicy: Always,"), oneOf("0", "1", "3")),
                "tolerations: [%s]".formatted(oneOf("", "{key: special, operator: Exists}")),
                "nodeSelector: {pool: feasibility, %s}".formatted(oneOf("", "", "", Shop.ZONE + ": z0")),
                "affinity: {%s}"
                        .formatted(oneOf(
                                "",
                                "podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}"
                                        .formatted(DATABASE.formatted(Shop.ZONE)),
                                "podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}"
                                        .formatted(DATABASE.formatted(Shop.ZONE)))));
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Pod pinned(Pod pod, String node) {
        return new PodBuilder(pod)
                .editMetadata()
                .withName(pod.getMetadata().getName() + "-" + node)
                .endMetadata()
                .editSpec()
                .addToNodeSelector("kubernetes.io/hostname", node)
                .endSpec()
                .build();
    }

    private static boolean schedulerAccepts(Testbed bed, Pod pod) {
        pod.getMetadata().getLabels().put(Keys.HINTS, "disabled");
        var copy = bed.client().resource(pod);
        copy.create();
        Pod judged = Wait.patiently("the scheduler's verdict")
                .until(copy::get, seen -> !seen.getStatus().getConditions().isEmpty());
        copy.withGracePeriod(0).delete();
        return judged.getSpec().getNodeName() != null;
    }
}
