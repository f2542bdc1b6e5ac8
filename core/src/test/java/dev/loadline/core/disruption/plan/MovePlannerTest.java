package dev.loadline.core.disruption.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.rebalance.MoveCluster;
import dev.loadline.core.placement.Ranking;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The hot node has 8 cores, so it is overloaded from 7.2 and under high below 6. */
class MovePlannerTest {
    private final MoveCluster cluster = new MoveCluster();

    @BeforeEach
    void aCoolNode() {
        cluster.node("cool", 1);
    }

    @Test
    void movesTheLightestPodThatIsEnoughAndSaysWhatThatDoes() {
        cluster.node("hot", 1.6);
        cluster.app("small", "hot", 1);
        cluster.app("enough", "hot", 2);
        cluster.app("large", "hot", 3);

        assertThat(cluster.plan("hot").moves())
                .extracting(Move::describe)
                .containsExactly(
                        "shop/enough, which uses 2000m of CPU, from hot (CPU 95% to 70%) to cool (CPU 13% to 38%)");
    }

    @Test
    void takesTheHeaviestFirstWhereNoOnePodIsEnough() {
        cluster.node("hot", 4.9);
        cluster.app("a", "hot", 0.3);
        cluster.app("b", "hot", 0.5);
        cluster.app("c", "hot", 0.6);
        cluster.app("d", "hot", 1.3);

        assertThat(moved()).containsExactly("d", "b");
    }

    @Test
    void lowerPriorityGoesFirstIfItIsEnough() {
        cluster.node("hot", 3.6);
        cluster.app("a", "hot", 1.1);
        cluster.app("b", "hot", 0.9);
        cluster.app("vital", "hot", 2, pod -> pod.getSpec().setPriority(1000));

        assertThat(moved()).containsExactly("a", "b");
    }

    @Test
    void aPodIsLeftIfAHeavierOneHasToGoAnyway() {
        cluster.node("hot", 3.6);
        cluster.app("a", "hot", 1.1);
        cluster.app(
                "stuck", "hot", 0.9, pod -> pod.getMetadata().getAnnotations().put(Keys.MOVE, "never"));
        cluster.app("vital", "hot", 2, pod -> pod.getSpec().setPriority(1000));

        assertThat(moved()).containsExactly("vital");
    }

    @Test
    void relievesMemoryWithThePodThatHoldsMemory() {
        cluster.node("hot", 0);
        cluster.app("busy", "hot", new CpuAndMemory(3, 1L << 30), pod -> {});
        cluster.app("cache", "hot", new CpuAndMemory(0.1, 8L << 30), pod -> {});
        cluster.app("database", "hot", new CpuAndMemory(0.1, 21L << 30), pod -> {});

        assertThat(cluster.plan("hot").moves())
                .singleElement()
                .satisfies(move -> assertThat(move.describe())
                        .startsWith("shop/cache, which uses 8Gi of memory, from hot (memory 94% to 69%)"));
    }

    @Test
    void relievesPodsThatFillAllocatableThoughTheHostIsUnderHigh() {
        cluster.node("hot", 0, MoveCluster.withAllocatable("20Gi"));
        cluster.app("small", "hot", new CpuAndMemory(0.1, 2L << 30), pod -> {});
        cluster.app("cache", "hot", new CpuAndMemory(0.1, 5L << 30), pod -> {});
        cluster.app("database", "hot", new CpuAndMemory(0.1, 12L << 30), pod -> {});

        assertThat(moved()).containsExactly("cache");
        assertThat(Resource.MEMORY.isHigh(cluster.state("hot"))).isTrue();
    }

    @Test
    void aHostProcessMovesNothingThatWouldNotHelp() {
        cluster.node("hot", 7.2);
        cluster.app("web", "hot", 0.5);

        assertThat(cluster.plan("hot").withheld().describe())
                .isEqualTo(
                        "Would move shop/web, but host processes and pods too light to matter would keep the node at 90% CPU");
    }

    @Test
    void endsTheOverloadWhereItCannotGetUnderHigh() {
        cluster.node("hot", 6.1);
        cluster.app("a", "hot", 1);
        cluster.app("b", "hot", 0.4);

        assertThat(moved()).containsExactly("a");
    }

    @Test
    void podsTooLightToMatterStay() {
        cluster.node("hot", 4.5);
        IntStream.range(0, 30).forEach(i -> cluster.app("tiny" + i, "hot", 0.1));

        assertWithheld(Cause.WOULD_NOT_HELP, "too light");
    }

    @Test
    void aPodThatWouldOverloadAnyNodeStays() {
        cluster.node("hot", 0.5);
        cluster.app("hog", "hot", 7);

        assertWithheld(Cause.NO_COOL_NODE, "would go to cool, which would then be at 100% CPU; it must stay under 75%");
    }

    @Test
    void aSecondPlanCountsTheFirst() {
        cluster.node("mild", 2);
        for (String name : List.of("hot", "hot2", "hot3")) {
            cluster.node(name, 4.5);
            cluster.app(
                    "on-" + name,
                    name,
                    3,
                    pod -> pod.getMetadata().getAnnotations().put(Keys.EXPECTED_CPU, "3"));
        }
        cluster.report();
        MovePlanner planner = cluster.planner();

        assertThat(planner.plan(cluster.state("hot")).moves())
                .extracting(Move::to)
                .containsExactly("cool");
        assertThat(planner.plan(cluster.state("hot2")).moves())
                .extracting(Move::to)
                .containsExactly("mild");
        assertThat(planner.plan(cluster.state("hot3")).moves()).isEmpty();
    }

    @Test
    void planningLeavesTheCacheAsItWas() {
        cluster.node("hot", 5.6);
        cluster.app("a", "hot", 1);
        cluster.app("b", "hot", 1);
        cluster.report();
        Ranking before =
                cluster.placement.explain(cluster.pod("a-twin"), cluster.now).ranking();

        assertThat(moved()).hasSize(2);
        assertThat(cluster.placement.explain(cluster.pod("a-twin"), cluster.now).ranking())
                .isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spec: {unschedulable: true}                            | cordoned",
                "spec: {taints: [{key: gpu, effect: NoSchedule}]}       | tainted",
                "spec: {taints: [{key: gpu, effect: PreferNoSchedule}]} | its present node"
            })
    void theOnlyCoolNodeIsClosed(String node, String why) {
        cluster.node(
                "cool",
                1,
                cool -> cool.setSpec(MoveCluster.parse(node, Node.class).getSpec()));
        cluster.node("hot", 5.6);
        cluster.app("web", "hot", 2);

        assertWithheld(Cause.NO_COOL_NODE, why);
    }

    @Test
    void aPodThatPrefersItsNodeWouldComeBackAndSoStays() {
        cluster.node("hot", 5.6);
        cluster.app("web", "hot", 2, pod -> pod.getSpec().setAffinity(MoveCluster.parse("""
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - {weight: 50, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [hot]}]}}
                """, Affinity.class)));

        assertWithheld(Cause.NO_COOL_NODE, "its present node");
    }

    @Test
    void aNodeWithoutStatsIsNoTarget() {
        cluster.node("hot", 5.6);
        cluster.app("web", "hot", 2);
        cluster.report();
        cluster.node("new", 0);

        assertThat(cluster.planner().plan(cluster.state("hot")).withheld().describe())
                .contains("new, which has no fresh stats");
    }

    @ParameterizedTest
    @EnumSource(Hindrance.class)
    void aHinderedPodStaysAndAnotherGoes(Hindrance hindrance) {
        cluster.node("hot", 2.6);
        cluster.app("first", "hot", 2);
        cluster.app("second", "hot", 3);
        assertThat(moved()).containsExactly("first");

        hindrance.applyTo(cluster, "first");

        assertThat(moved()).containsExactly("second");
        assertThat(obstacleTo("first")).map(Obstacle::cause).contains(hindrance.cause);
    }

    @ParameterizedTest
    @EnumSource(Hindrance.class)
    void allowAdmitsOnlyWhatItNames(Hindrance hindrance) {
        cluster.node("hot", 5.6);
        cluster.app("web", "hot", 2);
        hindrance.applyTo(cluster, "web");
        cluster.namespace("loadline.dev/move: ' Allow'");

        assertThat(!moved().isEmpty())
                .isEqualTo(Set.of(
                                Hindrance.STATEFUL_SET,
                                Hindrance.JOB,
                                Hindrance.NO_SURGE,
                                Hindrance.SERVICE_BY_HASH,
                                Hindrance.BUDGET_BY_HASH,
                                Hindrance.NETWORK_POLICY_BY_HASH,
                                Hindrance.LONE,
                                Hindrance.EMPTY_DIR)
                        .contains(hindrance));
    }

    @Test
    void neverOnTheNamespaceOutweighsAllowOnThePod() {
        cluster.node("hot", 5.6);
        cluster.app("web", "hot", 2, pod -> pod.getMetadata().getAnnotations().put(Keys.MOVE, "allow"));
        cluster.namespace("loadline.dev/move: never");

        assertWithheld(Cause.REFUSED, "on its namespace");
    }

    @Test
    void anEmptyDirInMemoryIsNoDataOnDisk() {
        cluster.node("hot", 5.6);
        cluster.app(
                "web",
                "hot",
                2,
                pod -> pod.getSpec().getVolumes().add(MoveCluster.parse("emptyDir: {medium: Memory}", Volume.class)));

        assertThat(moved()).containsExactly("web");
    }

    private List<String> moved() {
        return cluster.plan("hot").moves().stream()
                .map(move -> move.pod().name())
                .toList();
    }

    private Optional<Obstacle> obstacleTo(String pod) {
        return cluster.planner().obstacleTo(cluster.pod(pod));
    }

    private void assertWithheld(Cause cause, String words) {
        NodePlan plan = cluster.plan("hot");
        assertThat(plan.moves()).isEmpty();
        assertThat(plan.withheld().obstacle().cause()).isEqualTo(cause);
        assertThat(plan.withheld().describe()).contains(words);
    }
}
