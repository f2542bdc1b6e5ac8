package dev.loadline.core.disruption.rebalance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.pod.PodView;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One move that replaces first. The node hot is at 95%; web is stored after 11 s, detached after 14 and replaced after 15. */
class ReplaceFirstTest {
    private final MoveScene scene = new MoveScene();
    private final MoveCluster cluster = scene.cluster;

    @BeforeEach
    void aHotNode() {
        cluster.node("hot", 5.6);
        cluster.node("cool", 0);
        cluster.app("web", "hot", 2);
    }

    @ParameterizedTest
    @CsvSource({"0, 15", "90, 90"})
    void thePodGoesOnlyOnceItsReplacementHasBeenReadyForLongEnough(int minReadySeconds, int waitSeconds) {
        scene.controller("web", 2, false, minReadySeconds, null);
        scene.pass(13);
        assertThat(cluster.pod("web").detached()).isFalse();

        scene.pass(7);
        assertThat(cluster.pod("web").workload()).isEqualTo("Deployment/web");
        assertThat(cluster.pod("web-1").ready()).isTrue();

        scene.pass(waitSeconds - 1);
        assertThat(scene.evicted).isEmpty();
        scene.pass(1);
        assertThat(scene.evicted).containsExactly("web");

        scene.pass(600);
        assertThat(scene.told).containsExactly("evicted web", "web READY");
        assertThat(scene.statuses).containsExactly("Moving", "none");
    }

    @Test
    void aPodOfAScaleUpIsNotTakenForAReplacementThoughItIsKeptOffTheNode() {
        cluster.node("spare", 0);
        scene.startSeconds = 0;
        scene.pass(11);

        scene.controller("web", 3, false, 0, null);
        scene.pass(60);

        assertThat(scene.told).containsExactly("evicted web", "web READY");
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                failure("its replacement web-1 crashed", scene -> {
                    scene.controller("web", 2, false, 90, null);
                    scene.pass(66);
                    scene.crash("web-1");
                }),
                failure(
                        "its replacement was refused: violates PodSecurity",
                        scene -> scene.controller("web", 2, false, 0, "violates PodSecurity")),
                failure("its replacement web-1 fits on no node", scene -> scene.scheduler = pod -> null),
                failure("its replacement web-1 landed on the same node", scene -> scene.scheduler = pod -> "hot"),
                failure("its replacement web-1 landed on warm, which is overloaded with it", scene -> {
                    scene.cluster.node("warm", 6.4);
                    scene.cluster.report();
                    scene.scheduler = pod -> "warm";
                }),
                failure("its replacement web-1 landed on cool, which is overloaded", scene -> {
                    scene.pass(10);
                    scene.cluster.use("web-1", 7.5);
                }),
                failure(
                        "its replacement, or another replica, was not Ready for 15s",
                        scene -> scene.startSeconds = 1000),
                failure("a disruption budget forbids it", scene -> scene.blocked.add("web")));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aMoveWhoseReplacementFailsIsUndoneAndItsWorkloadBacksOff(String why, Consumer<MoveScene> failure) {
        scene.pass(14);

        failure.accept(scene);
        scene.pass(400);

        assertThat(scene.told).startsWith("web UNDONE").endsWith("withheld BACKED_OFF");
        assertThat(scene.told.get(1)).startsWith("put back web: " + why);
        assertIsAsBefore();
    }

    static Stream<Consumer<MoveScene>> interruptions() {
        return Stream.of(
                scene -> scene.controller("web", 2, true, 0, null),
                scene -> scene.cluster.node("hot", 5.6, node -> node.getSpec().setUnschedulable(true)),
                scene -> scene.cluster.node("cool", 0, node -> node.getSpec().setUnschedulable(true)),
                scene -> scene.cluster.node(
                        "hot",
                        5.6,
                        node -> node.getSpec()
                                .getTaints()
                                .add(new Taint("NoSchedule", "karpenter.sh/disrupted", null, null))),
                scene -> scene.cluster.node(
                        "hot", 5.6, node -> node.getMetadata().getAnnotations().put(Keys.IGNORE, "true")),
                scene -> scene.cluster.policy("dryRun: true"),
                scene -> scene.cluster.policy("rebalance: {action: Report}"),
                scene -> scene.cluster.namespace("loadline.dev/move: never"),
                scene -> scene.cluster.write("hot", "evictions", List.of()));
    }

    @ParameterizedTest
    @MethodSource("interruptions")
    void aRolloutACordonOrAnOffSwitchUndoesItAtOnceWithNoBackOff(Consumer<MoveScene> interruption) {
        scene.pass(25);

        interruption.accept(scene);
        scene.pass(2);

        assertIsAsBefore();
        assertThat(PastMoves.of(cluster.whole.evictions().get()).failuresOf(cluster.pod("web")))
                .isZero();
    }

    @Test
    void aNewLeaderFinishesItWhateverStepItWasAt() {
        scene.pass(12);
        for (int second = 0; second < 40; second++) {
            scene.restart();
            scene.pass(1);
        }

        assertThat(scene.told).containsExactly("evicted web", "web READY");
    }

    @Test
    void aPodThatOutlivedEveryOperatorForAnHourIsPutBack() {
        scene.pass(15);
        scene.leader = false;
        scene.pass(3600);
        assertThat(scene.detached.strays()).hasSize(1);

        scene.leader = true;
        scene.pass(2);

        assertThat(scene.told).startsWith("put back web: no open move accounts for it");
    }

    @Test
    void aReplacementThatOutlivesTheUndoLosesItsMark() {
        scene.pass(25);
        scene.crash("web-twin");
        cluster.policy("dryRun: true");

        scene.pass(40);

        assertThat(scene.podsOf("web")).extracting(PodView::name).containsExactly("web", "web-1");
        assertThat(cluster.pod("web-1").deletionCost()).isNull();
    }

    @Test
    void aScaleUpMeanwhileOnlyMakesItWaitForEveryNewPod() {
        scene.pass(20);
        cluster.node("spare", 0);
        scene.controller("web", 3, false, 0, null);

        scene.pass(60);

        assertThat(scene.told).containsExactly("evicted web", "web READY");
        assertThat(scene.podsOf("web")).hasSize(3);
    }

    @Test
    void whileThePodDrainsForHalfAnHourAndJustAfterNoOtherGoes() {
        cluster.node("hot", 3.6);
        cluster.app("other", "hot", 2, pod -> pod.getSpec().setPriority(10));
        scene.drains = true;
        scene.pass(1800);

        cluster.delete("web");
        scene.agentsReport = false;
        scene.pass(70);

        assertThat(scene.told).containsExactly("evicted web", "web READY");
    }

    @Test
    void aMoveThatLeavesItsNodeAsHotCountsAsFailed() {
        scene.afterRemoval = () -> cluster.node("hot", 7.6);

        scene.pass(100);

        assertThat(scene.told).startsWith("evicted web", "web READY", "web INEFFECTIVE");
        assertThat(PastMoves.of(cluster.whole.evictions().get()).failuresOf(cluster.pod("web-twin")))
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"570, web READY", "630, web UNDONE"})
    void withScaleUpItWaitsTenMinutesForANode(int nodeComesAfterSeconds, String outcome) {
        cluster.policy("rebalance: {action: Evict, after: 10s, scaleUp: true}");
        cluster.change("web", MoveCluster.requesting("5"));
        cluster.app("tenant", "cool", 0, MoveCluster.requesting("5"));
        scene.scheduler = pod -> cluster.nodes.node("new").isPresent() ? "new" : null;
        scene.pass(14 + nodeComesAfterSeconds);

        cluster.node("new", 0);
        scene.pass(60);

        assertThat(scene.told).contains(outcome);
        assertThat(scene.startedAt).hasSize(1);
    }

    private static Arguments failure(String why, Consumer<MoveScene> cause) {
        return arguments(why, cause);
    }

    private void assertIsAsBefore() {
        assertThat(scene.podsOf("web")).extracting(PodView::name).containsExactly("web", "web-twin");
        assertThat(scene.detached.all()).isEmpty();
        assertThat(scene.evicted).isEmpty();
    }
}
