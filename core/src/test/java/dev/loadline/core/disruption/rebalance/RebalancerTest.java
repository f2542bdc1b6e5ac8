package dev.loadline.core.disruption.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When moves are made, with a pod that is evicted first. The node hot is at 95%, and web is enough to cool it. */
class RebalancerTest {
    private final MoveScene scene = new MoveScene();
    private final MoveCluster cluster = scene.cluster;
    private final List<String> evicted = scene.evicted;
    private final List<String> told = scene.told;

    @BeforeEach
    void aHotNode() {
        cluster.node("hot", 5.6);
        cluster.node("cool", 0);
        cluster.app("web", "hot", 2);
        cluster.controllers.put("web-abc", new ControllerState(2, false, ControllerState.GONE.template(), null, null));
        cluster.namespace("loadline.dev/move: allow");
    }

    @Test
    void waitsForAfterThenStoresTheMoveAndEvictsThreeSecondsLater() {
        scene.pass(10);
        assertThat(stored("hot")).isEmpty();
        scene.pass(3);
        assertThat(stored("hot")).singleElement().matches(Eviction::isOpenMove);
        assertThat(evicted).isEmpty();
        scene.pass(1);
        assertThat(evicted).containsExactly("web");

        scene.pass(600);
        assertThat(told).containsExactly("evicted web", "web READY");
        assertThat(scene.statuses).containsExactly("Moving", "none");
    }

    @Test
    void keepsTheWorkloadOffTheNodeOnlyWhileTheMoveIsOpen() {
        scene.pass(11);
        assertThat(cluster.whole.explain(cluster.pod("web-twin")).keptOff()).isEqualTo("hot");
        scene.pass(10);
        assertThat(cluster.whole.explain(cluster.pod("web-twin")).keptOff()).isNull();
    }

    @Test
    void aPlanGoesOnUntilTheNodeIsUnderHigh() {
        cluster.delete("web");
        cluster.controllers.remove("web-abc");
        cluster.node("hot", 4.6);
        List.of("a", "b", "c").forEach(app -> cluster.app(app, "hot", 1));

        scene.pass(600);

        assertThat(evicted).hasSize(2);
        assertThat(cluster.cpuPercent("hot")).isEqualTo(70);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebalance: {after: 10s}", "dryRun: true, rebalance: {action: Evict, after: 10s}"})
    void reportsOnceAndEvictsNothing(String policy) {
        cluster.policy(policy);

        scene.pass(600);

        assertThat(evicted).isEmpty();
        assertThat(told).containsExactly("would move web");
        assertThat(scene.statuses).containsExactly("WouldMove");
    }

    @Test
    void ignoreSaysNothing() {
        cluster.policy("rebalance: {action: Ignore, after: 10s}");
        scene.pass(60);

        assertThat(told).isEmpty();
    }

    @Test
    void aSilentAgentMovesNothingEvenBeforeItsVerdictSaysSo() {
        cluster.policy("rebalance: {action: Evict, after: 182s}");
        scene.pass(2);
        scene.agentsReport = false;
        scene.pass(600);

        assertThat(told).isEmpty();
    }

    @Test
    void aSampleFromBeforeTheOperatorStartedMovesNothing() {
        cluster.report();
        scene.agentsReport = false;
        scene.pass(600);

        assertThat(told).isEmpty();
    }

    @Test
    void withoutTheWebhookItSaysSoOnceAndMovesWhenThatIsBack() {
        scene.webhookWorks = false;
        scene.pass(300);
        assertThat(told).containsExactly("withheld WEBHOOK");

        scene.webhookWorks = true;
        scene.pass(70);
        assertThat(evicted).containsExactly("web");
    }

    static Stream<Consumer<RebalancerTest>> changesOfMind() {
        return Stream.of(
                test -> test.scene.webhookWorks = false,
                test -> test.cluster.delete("web-twin"),
                test -> test.cluster.node("hot", 0),
                test -> test.cluster.node("cool", 6),
                test -> test.cluster.policy("rebalance: {action: Report}"),
                test -> test.cluster.node(
                        "hot", 5.6, node -> node.getMetadata().getAnnotations().put(Keys.IGNORE, "true")),
                test -> test.cluster.change(
                        "web", pod -> pod.getMetadata().getAnnotations().put(Keys.MOVE, "never")));
    }

    @ParameterizedTest
    @MethodSource("changesOfMind")
    void aStoredMoveIsGivenUpIfThingsChangeBeforeTheEviction(Consumer<RebalancerTest> change) {
        scene.pass(11);
        change.accept(this);
        scene.pass(120);

        assertThat(evicted).isEmpty();
        assertThat(told).containsOnlyOnce("web ABANDONED");
    }

    @Test
    void aLeaderThatWakesUpLateDoesNotEvict() {
        scene.pass(11);
        cluster.now = cluster.now.plusSeconds(14);
        scene.pass(9);

        assertThat(told).containsExactly("web ABANDONED");
    }

    @Test
    void aNewLeaderTakesTheStepThatIsDue() {
        scene.pass(11);
        scene.restart();
        scene.pass(25);

        assertThat(told).containsExactly("evicted web", "web READY");
    }

    @Test
    void aStandbyDoesNothing() {
        scene.leader = false;
        scene.pass(60);

        assertThat(told).isEmpty();
        assertThat(scene.statuses).isEmpty();
    }

    @Test
    void aReplacementRestsForAnHourAcrossARestart() {
        scene.pass(20);
        scene.restart();
        cluster.node("hot", 0);
        cluster.node("cool", 5.6);

        scene.pass(3500);
        assertThat(evicted).containsExactly("web");
        assertThat(told).contains("withheld RESTING");
        scene.pass(200);
        assertThat(evicted).containsExactly("web", "web-1");
    }

    @Test
    void anEvictionThatTheApiServerRefusesMakesWayForAnotherPod() {
        cluster.node("hot", 2.6);
        cluster.app("other", "hot", 3);
        scene.blocked.add("web");

        scene.pass(60);

        assertThat(evicted).containsExactly("other");
    }

    @Test
    void anEvictionWhoseAnswerIsLostIsFollowedAndNotSentAgain() {
        scene.answer = Result.FAILED;
        scene.pass(300);

        assertThat(evicted).containsExactly("web");
        assertThat(told).containsExactly("web READY");
    }

    @Test
    void aWorkloadWhoseReplacementComesBackWaitsAnHourAndThenTwo() {
        scene.scheduler = pod -> "hot";

        scene.pass(3600);
        assertThat(told).containsExactly("evicted web", "web RETURNED", "withheld BACKED_OFF");
        scene.pass(7000);
        assertThat(evicted).hasSize(2);
        scene.pass(600);
        assertThat(evicted).hasSize(3);
    }

    @Test
    void whereNoReplacementGetsReadyMovesStopAtFiveAndThenPause() {
        scene.startSeconds = 10_000;
        hotNodes(9);

        scene.pass(300);
        assertThat(scene.startedAt).hasSize(5);
        scene.pass(600);

        assertThat(scene.startedAt).hasSizeBetween(5, 7);
        assertThat(told).contains("withheld PAUSED");
        scene.restart();

        assertThat(PastMoves.of(cluster.whole.evictions().get()).pause(cluster.now))
                .isPresent();
    }

    @Test
    void noMinuteHoldsMoreThanFiveEvictionsAcrossARestart() {
        hotNodes(11);

        scene.pass(45);
        scene.restart();
        scene.pass(300);

        assertThat(scene.startedAt).hasSize(12);
        for (int i = 5; i < scene.startedAt.size(); i++) {
            assertThat(Duration.between(scene.startedAt.get(i - 5), scene.startedAt.get(i)))
                    .isGreaterThan(Duration.ofMinutes(1));
        }
    }

    @Test
    void aGuardAndAMoveTakeTurnsInAWorkload() {
        scene.pass(11);
        var byGuard = new Eviction("shop", "web-twin", "Deployment/web", cluster.now, 1);
        assertThat(scene.evictor.reserve(cluster.state("cool"), cluster.pod("web-twin"), byGuard, () -> true))
                .isEmpty();
        scene.pass(10);
        assertThat(scene.evictor.reserve(cluster.state("cool"), cluster.pod("web-twin"), byGuard, () -> true))
                .isPresent();

        assertThat(cluster.planner().obstacleTo(cluster.pod("web-1")))
                .map(Obstacle::why)
                .contains("a guard has just evicted a pod of Deployment/web");
    }

    private void hotNodes(int count) {
        for (int i = 0; i < count; i++) {
            cluster.node("hot" + i, 5.6);
            cluster.node("cool" + i, 0);
            cluster.app("app" + i, "hot" + i, 2);
        }
    }

    private List<Eviction> stored(String node) {
        return cluster.state(node).stats().evictions();
    }
}
