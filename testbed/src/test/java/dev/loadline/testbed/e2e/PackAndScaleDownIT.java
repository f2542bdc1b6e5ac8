package dev.loadline.testbed.e2e;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The strategy pack on the real scheduler, and deletion costs on real ReplicaSets. Nodes have 8 cores. */
@EndToEnd(shared = true)
class PackAndScaleDownIT {
    private static final String OUR_COST = "-7919";
    private static final String SCALE_DOWN = "rebalance: {scaleDown: true}";

    private Testbed bed;

    @BeforeAll
    void keep(Testbed testbed) {
        bed = testbed;
    }

    @Test
    void aPolicyThatPacksFillsNodesToItsLimitAndLeavesTheRestEmpty() {
        var pool = new Pool(bed, "pack")
                .withPolicy("hints: {strategy: pack, packTo: 55}")
                .withNodesAt(25, 10, 0, 0, 70);
        IntStream.range(0, 5).forEach(i -> pool.awaitLoad(i, i < 4 ? "low" : "medium"));
        var shop = new Shop(bed, "pack", true);
        bed.kubectl().run("annotate", "namespace", "pack", Keys.EXPECTED_CPU + "=1");
        Pod trial = shop.draft("trial", "", "nodeSelector: {pool: pack}");
        Wait.patiently("the policy's strategy")
                .untilAsserted(() -> assertThat(Shop.reason(
                                bed.client().resource(trial).dryRun().create()))
                        .contains("Prefers pack-0 by pack", "as annotated"));

        assertThat(byNode(shop.job("work", 5, "nodeSelector: {pool: pack}")))
                .isEqualTo(Map.of("pack-0", 2L, "pack-1", 3L));
    }

    @Test
    void aScaleDownTakesThePodsOnTheHotNodeFirst() {
        var pool = spreadOverThreeNodes("down", 9, true);
        pool.report(0, 80);
        awaitMarked("down", Map.of("down-0", 3L));

        bed.kubectl().run("scale", "deployment", "web", "--namespace=down", "--replicas=6");

        Wait.patiently("the scale-down")
                .untilAsserted(() -> assertThat(byNode(pods("down"))).isEqualTo(Map.of("down-1", 3L, "down-2", 3L)));
    }

    @Test
    void theLastReplicaOfAZoneAndAnotherCostAreLeftAlone() {
        var pool = spreadOverThreeNodes("zone", 9, true);
        bed.kubectl().run("label", "node", pool.node(0), Shop.ZONE + "=alone");
        String priced = pods("zone").stream()
                .filter(pod -> pod.getSpec().getNodeName().equals(pool.node(0)))
                .map(pod -> pod.getMetadata().getName())
                .findFirst()
                .orElseThrow();
        bed.kubectl().run("annotate", "pod", priced, "--namespace=zone", Keys.POD_DELETION_COST + "=-3");

        pool.report(0, 80);
        awaitMarked("zone", Map.of("zone-0", 1L));
        pool.report(0, 10);
        awaitMarked("zone", Map.of());

        assertThat(pods("zone").stream().map(PackAndScaleDownIT::cost)).containsOnlyOnce("-3");
    }

    @Test
    void theCostGoesWithEachOffSwitch() {
        var pool = spreadOverThreeNodes("undo", 3, false);
        pool.report(0, 80);
        var marked = Map.of("undo-0", 1L);
        bed.kubectl().run("label", "namespace", "undo", Keys.HINTS + "=enabled");
        awaitMarked("undo", marked);

        bed.kubectl().run("annotate", "node", "undo-0", Keys.IGNORE + "=true");
        awaitMarked("undo", Map.of());
        bed.kubectl().run("annotate", "node", "undo-0", Keys.IGNORE + "-");
        awaitMarked("undo", marked);
        for (String fields : List.of("dryRun: true, " + SCALE_DOWN, "priority: 0")) {
            pool.withPolicy(fields);
            awaitMarked("undo", Map.of());
            pool.withPolicy(SCALE_DOWN);
            awaitMarked("undo", marked);
        }
        bed.kubectl().run("label", "namespace", "undo", Keys.HINTS + "-");
        awaitMarked("undo", Map.of());
    }

    /** A Deployment with as many Ready pods on each of three idle nodes, under a policy with scaleDown. */
    private Pool spreadOverThreeNodes(String name, int replicas, boolean optedIn) {
        var pool = new Pool(bed, name).withPolicy(SCALE_DOWN).withNodesAt(10, 10, 10);
        new Shop(bed, name, optedIn)
                .deploy(
                        "web",
                        replicas,
                        "nodeSelector: {pool: " + name + "}, topologySpreadConstraints: [{maxSkew: 1, topologyKey:"
                                + " kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector:"
                                + " {matchLabels: {app: web}}}]");
        bed.kubectl().run("rollout", "status", "deployment/web", "--namespace=" + name, "--timeout=3m");
        return pool;
    }

    private void awaitMarked(String namespace, Map<String, Long> byNode) {
        Wait.patiently("our cost to be on " + byNode)
                .untilAsserted(() -> assertThat(byNode(pods(namespace).stream()
                                .filter(pod -> cost(pod).equals(OUR_COST))
                                .toList()))
                        .isEqualTo(byNode));
    }

    private List<Pod> pods(String namespace) {
        return bed.client().pods().inNamespace(namespace).list().getItems();
    }

    private static String cost(Pod pod) {
        return pod.getMetadata().getAnnotations().getOrDefault(Keys.POD_DELETION_COST, "");
    }

    private static Map<String, Long> byNode(List<Pod> pods) {
        return pods.stream().collect(groupingBy(pod -> pod.getSpec().getNodeName(), counting()));
    }
}
