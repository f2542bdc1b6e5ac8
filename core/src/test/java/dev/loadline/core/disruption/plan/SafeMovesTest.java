package dev.loadline.core.disruption.plan;

import static dev.loadline.core.disruption.rebalance.MoveCluster.requesting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.rebalance.MoveCluster;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.storage.ClaimView;
import dev.loadline.core.model.storage.VolumeView;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What planning foresees. The node hot has 8 cores, of which the host burns 5.6 and the pod web 2. */
class SafeMovesTest {
    private final MoveCluster cluster = new MoveCluster();

    @BeforeEach
    void aHotAndACoolNode() {
        cluster.node("hot", 5.6);
        cluster.node("cool", 1);
        cluster.app("web", "hot", 2, requesting("1"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{}                                  | false",
                "{scopes: [NotTerminating]}          | false",
                "{scopes: [NotBestEffort]}           | false",
                "{scopes: [BestEffort]}              | true",
                "{scopes: [Terminating]}             | true",
                "{scopes: [CrossNamespacePodAffinity]} | true",
                "{scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [gold]}]}}    | false",
                "{scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [gold]}]}} | true"
            })
    void aFullQuotaKeepsThePodsInItsScopes(String spec, boolean moves) {
        cluster.change("web", pod -> pod.getSpec().setPriorityClassName("gold"));
        cluster.whole
                .listers()
                .quotas
                .put(MoveCluster.parse(
                        "{metadata: {namespace: shop, name: q}, spec: %s, status: {hard: {pods: 2}, used: {pods: 2}}}"
                                .formatted(spec),
                        ResourceQuota.class));

        assertThat(cause()).isEqualTo(moves ? null : Cause.QUOTA);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"cache, logs | true", "logs,cache | true", "cache | false"})
    void volumesThatAreNamedAsSafeHoldNoPod(String named, boolean moves) {
        cluster.change("web", pod -> {
            pod.getMetadata().getAnnotations().put(Keys.AUTOSCALER_SAFE_VOLUMES, named);
            pod.getSpec().getVolumes().add(MoveCluster.parse("{name: cache, emptyDir: {}}", Volume.class));
            pod.getSpec().getVolumes().add(MoveCluster.parse("{name: logs, hostPath: {path: /var/log}}", Volume.class));
        });

        assertThat(cause()).isEqualTo(moves ? null : Cause.LOCAL_DATA);
    }

    @Test
    void aClaimThatOneNodeMountsStopsASecondCopy() {
        cluster.whole.listers().claims.put("shop", "data", new ClaimView("shop", "data", "v", null, null, false));
        cluster.whole.listers().volumes.put("", "v", new VolumeView("v", List.of(), Map.of()));
        cluster.change(
                "web",
                pod -> pod.getSpec()
                        .getVolumes()
                        .add(MoveCluster.parse("persistentVolumeClaim: {claimName: data}", Volume.class)));
        assertThat(cluster.plan("hot").whyWithheld()).contains("a second copy could not mount its claim data");

        cluster.namespace("loadline.dev/move: allow");

        assertThat(cluster.plan("hot").moves()).extracting(Move::replacesFirst).containsExactly(false);
    }

    @Test
    void aPodThatWasShrunkInPlaceIsPlannedWithItsTemplatesRequests() {
        cluster.app("tenant", "cool", 0.1, requesting("6"));
        assertThat(cause()).isNull();

        cluster.controllers.put(
                "web-abc", MoveCluster.withTemplate("{containers: [{name: main, resources: {requests: {cpu: 3}}}]}"));

        assertThat(cluster.plan("hot").whyWithheld()).contains("1 short of CPU");
    }

    @Test
    void loadThatIsLeavingCountsAsGone() {
        cluster.node("hot", 3.6);
        cluster.app("other", "hot", 2);
        cluster.change("web", pod -> pod.getMetadata().setDeletionTimestamp(cluster.now.toString()));

        assertThat(cluster.plan("hot")).isEqualTo(NodePlan.NOTHING);
    }

    @Test
    void threeReplicasOnThreeNodesStayApart() {
        cluster.node("mild", 2);
        cluster.delete("web-twin");
        cluster.run("web-b", "web", "cool", CpuAndMemory.NONE, pod -> {});
        cluster.run("web-c", "web", "mild", CpuAndMemory.NONE, pod -> {});
        cluster.controllers.put("web-abc", ControllerState.ofDeployment(3));

        assertThat(cluster.plan("hot").whyWithheld())
                .contains("would go to cool, and that would leave 2 of its 3 replicas on one node");
        assertThat(cause()).isEqualTo(Cause.SPREAD);
    }

    @Test
    void theSchedulersOwnSpreadingIsForeseen() {
        cluster.node("warm", 6.4);
        cluster.app("filler", "cool", 0.1, requesting("6"));
        cluster.delete("web-twin");
        for (int i = 0; i < 11; i++) {
            cluster.run("web-" + i, "web", i < 3 ? "cool" : "hot", CpuAndMemory.NONE, pod -> {});
        }
        cluster.controllers.put("web-abc", ControllerState.ofDeployment(12));
        for (int i = 3; i < 11; i++) {
            cluster.change("web-" + i, pod -> pod.getSpec().setNodeName("far-away"));
        }

        assertThat(cluster.plan("hot").whyWithheld())
                .contains("the scheduler's own scores would take its replacement to warm");
    }

    @Test
    void aPodOverItsRequestsGoesBeforeALighterOneWithinThem() {
        cluster.node("hot", 2.6);
        cluster.change("web", requesting("2"));
        cluster.app("hog", "hot", 3, requesting("100m"));

        assertThat(cluster.plan("hot").moves())
                .extracting(move -> move.pod().name())
                .containsExactly("hog");
    }

    @Test
    void ifItCannotMoveThenTheEventNamesItAndWhatHoldsIt() {
        cluster.node("hot", 2.6);
        cluster.change("web", requesting("2"));
        cluster.app("hog", "hot", 3, pod -> pod.getMetadata().getAnnotations().put(Keys.MOVE, "never"));

        NodePlan plan = cluster.plan("hot");

        assertThat(plan.describe(plan.moves().get(0)))
                .startsWith("shop/web")
                .endsWith("shop/hog is furthest over its requests there, but loadline.dev/move on it forbids moves");
        assertThat(OverloadCause.on(cluster.state("hot"), cluster.pods.onNode("hot"))
                        .orElseThrow()
                        .describe())
                .contains("it uses 3000m of CPU and requests none");
    }

    @Test
    void noPodIsBlamedWhoseExcessDoesNotMatter() {
        cluster.change("web", requesting("1950m"));
        cluster.report();

        assertThat(OverloadCause.on(cluster.state("hot"), cluster.pods.onNode("hot")))
                .isEmpty();
    }

    @Test
    void aPodThatFillsEachNodeThatItGetsIsNotChased() {
        cluster.node("hot", 0.2);
        cluster.use("web", 7.5);
        cluster.change("web", pod -> pod.getMetadata().getAnnotations().put(Keys.MOVED_FROM, "cool"));

        assertThat(cause()).isEqualTo(Cause.OVERLOADS_ANY_NODE);
    }

    @Test
    void theNextPodWaitsUntilTheLastReplacementHasRunForTenMinutesWithNoRestart() {
        cluster.change("web-twin", pod -> {
            pod.getMetadata().getAnnotations().put(Keys.MOVED_FROM, "elsewhere");
            pod.getStatus()
                    .getContainerStatuses()
                    .add(MoveCluster.parse(
                            "state: {running: {startedAt: '%s'}}".formatted(cluster.now), ContainerStatus.class));
        });

        cluster.now = cluster.now.plusSeconds(599);
        assertThat(cause()).isEqualTo(Cause.WORKLOAD_BUSY);
        cluster.now = cluster.now.plusSeconds(1);
        assertThat(cause()).isNull();
    }

    @Nested
    class WhereItFitsOnNoNode {
        @BeforeEach
        void requestsFillBothNodes() {
            cluster.policy("rebalance: {scaleUp: true}");
            cluster.app("tenant", "cool", 0.1, requesting("7500m"));
            cluster.app("neighbour", "hot", 0, requesting("6500m"));
        }

        @Test
        void itAsksForOneOnlyWithScaleUp() {
            assertThat(cluster.plan("hot").moves())
                    .extracting(Move::describe)
                    .containsExactly(
                            "shop/web, which uses 2000m of CPU, from hot (CPU 95% to 70%) to a new node, since it fits on none");

            cluster.policy("rebalance: {scaleUp: false}");

            assertThat(cause()).isEqualTo(Cause.NO_COOL_NODE);
        }

        @Test
        void notIfItWouldFitOnItsOwnNode() {
            cluster.delete("neighbour");

            assertThat(cause()).isEqualTo(Cause.NO_COOL_NODE);
        }

        @Test
        void notIfItCouldPreempt() {
            cluster.change("tenant", pod -> pod.getSpec().setPriority(-1));
            assertThat(cluster.plan("hot").whyWithheld()).contains("could preempt");

            cluster.change("web", pod -> pod.getSpec().setPreemptionPolicy("Never"));

            assertThat(cause()).isNull();
        }

        @Test
        void notIfItMustBeEvictedFirst() {
            Hindrance.NO_SURGE.applyTo(cluster, "web");
            cluster.namespace("loadline.dev/move: allow");

            assertThat(cause()).isEqualTo(Cause.NO_COOL_NODE);
        }
    }

    /** Null if a pod moves. */
    private Cause cause() {
        NodePlan plan = cluster.plan("hot");
        return plan.moves().isEmpty() ? plan.withheld().obstacle().cause() : null;
    }
}
