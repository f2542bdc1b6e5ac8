package dev.loadline.core.disruption.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.api.PastEviction;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.placement.WebhookProbe;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps of a move, second by second. No request is sent. The node hot is at 95%, and web is enough to cool it. */
class RebalancerTest {
    private final MoveCluster cluster = new MoveCluster();
    private final List<String> evicted = new ArrayList<>();
    private final List<Instant> evictedAt = new ArrayList<>();
    private final List<String> told = new ArrayList<>();
    private final List<String> statuses = new ArrayList<>();
    private final Set<String> blocked = new HashSet<>();
    private Consumer<PodView> controller = pod -> cluster.replace(pod.name(), cluster.hintFor(pod));
    private Result answer = Result.DONE;
    private boolean webhookWorks = true;
    private boolean leader = true;
    private boolean agentsReport = true;
    private Evictor evictor;
    private Rebalancer rebalancer;

    @BeforeEach
    void aHotNode() {
        cluster.policy("rebalance: {action: Evict, after: 10s}");
        cluster.node("hot", 5.6);
        cluster.node("cool", 0);
        cluster.app("web", "hot", 2);
        restart();
    }

    @Test
    void waitsForAfterThenStoresTheMoveAndEvictsThreeSecondsLater() {
        pass(10);
        assertThat(stored("hot")).isEmpty();
        pass(3);
        assertThat(stored("hot")).singleElement().matches(Eviction::isOpenMove);
        assertThat(evicted).isEmpty();
        pass(1);
        assertThat(evicted).containsExactly("web");

        pass(600);
        assertThat(told).containsExactly("evicted web", "web READY");
        assertThat(statuses).containsExactly("Moving", "none");
    }

    @Test
    void keepsTheWorkloadOffTheNodeOnlyWhileTheMoveIsOpen() {
        pass(11);
        assertThat(cluster.whole.explain(cluster.pod("web-twin")).keptOff()).isEqualTo("hot");
        pass(10);
        assertThat(cluster.whole.explain(cluster.pod("web-twin")).keptOff()).isNull();
    }

    @Test
    void aPlanGoesOnUntilTheNodeIsUnderHigh() {
        cluster.delete("web");
        cluster.node("hot", 4.6);
        List.of("a", "b", "c").forEach(app -> cluster.app(app, "hot", 1));

        pass(600);

        assertThat(evicted).hasSize(2);
        assertThat(cluster.cpuPercent("hot")).isEqualTo(70);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebalance: {after: 10s}", "dryRun: true, rebalance: {action: Evict, after: 10s}"})
    void reportsOnceAndEvictsNothing(String policy) {
        cluster.policy(policy);

        pass(600);

        assertThat(evicted).isEmpty();
        assertThat(told).containsExactly("would move web");
        assertThat(statuses).containsExactly("WouldMove");
    }

    @Test
    void ignoreSaysNothing() {
        cluster.policy("rebalance: {action: Ignore, after: 10s}");
        pass(60);

        assertThat(told).isEmpty();
    }

    @Test
    void aSilentAgentMovesNothingEvenBeforeItsVerdictSaysSo() {
        cluster.policy("rebalance: {action: Evict, after: 182s}");
        pass(2);
        agentsReport = false;
        pass(600);

        assertThat(told).isEmpty();
    }

    @Test
    void aSampleFromBeforeTheOperatorStartedMovesNothing() {
        cluster.report();
        agentsReport = false;
        pass(600);

        assertThat(told).isEmpty();
    }

    @Test
    void withoutTheWebhookItSaysSoOnceAndMovesWhenThatIsBack() {
        webhookWorks = false;
        pass(300);
        assertThat(told).containsExactly("withheld WEBHOOK");

        webhookWorks = true;
        pass(70);
        assertThat(evicted).containsExactly("web");
    }

    static Stream<Consumer<RebalancerTest>> changesOfMind() {
        return Stream.of(
                test -> test.webhookWorks = false,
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
        pass(11);
        change.accept(this);
        pass(120);

        assertThat(evicted).isEmpty();
        assertThat(told).containsOnlyOnce("web ABANDONED");
    }

    @Test
    void aLeaderThatWakesUpLateDoesNotEvict() {
        pass(11);
        cluster.now = cluster.now.plusSeconds(14);
        pass(1);

        assertThat(told).containsExactly("web ABANDONED");
    }

    @Test
    void aNewLeaderNeverEvictsForAMoveThatItDidNotStore() {
        pass(11);
        restart();
        pass(25);

        assertThat(told).containsExactly("web ABANDONED");
        pass(600);
        assertThat(evicted).containsExactly("web");
    }

    @Test
    void aStandbyDoesNothing() {
        leader = false;
        pass(60);

        assertThat(told).isEmpty();
        assertThat(statuses).isEmpty();
    }

    @Test
    void aReplacementRestsForAnHourAcrossARestart() {
        pass(20);
        restart();
        cluster.node("hot", 0);
        cluster.node("cool", 5.6);

        pass(3500);
        assertThat(evicted).containsExactly("web");
        assertThat(told).contains("withheld RESTING");
        pass(200);
        assertThat(evicted).containsExactly("web", "web-1");
    }

    @Test
    void anEvictionThatTheApiServerRefusesMakesWayForAnotherPod() {
        cluster.node("hot", 2.6);
        cluster.app("other", "hot", 3);
        blocked.add("web");

        pass(60);

        assertThat(evicted).containsExactly("other");
    }

    @Test
    void anEvictionWhoseAnswerIsLostIsFollowedAndNotSentAgain() {
        answer = Result.FAILED;
        pass(300);

        assertThat(evicted).containsExactly("web");
        assertThat(told).containsExactly("web READY");
    }

    @Test
    void aWorkloadWhoseReplacementComesBackWaitsAnHourAndThenTwo() {
        controller = pod -> cluster.replace(pod.name(), "hot");

        pass(3600);
        assertThat(told).containsExactly("evicted web", "web RETURNED", "withheld BACKED_OFF");
        pass(7000);
        assertThat(evicted).hasSize(2);
        pass(600);
        assertThat(evicted).hasSize(3);
    }

    @Test
    void whereNoReplacementGetsReadyMovesStopAtFiveAndThenPause() {
        controller = pod -> cluster.change(
                cluster.replace(pod.name(), cluster.hintFor(pod)),
                next -> next.getStatus().getConditions().clear());
        hotNodes(9);

        pass(300);
        assertThat(evicted).hasSize(5);
        pass(600);

        assertThat(evicted).hasSizeBetween(5, 7);
        assertThat(told).contains("withheld PAUSED");
        restart();

        assertThat(PastMoves.of(cluster.whole.evictions().get()).pause(cluster.now))
                .isPresent();
    }

    @Test
    void noMinuteHoldsMoreThanFiveEvictionsAcrossARestart() {
        hotNodes(11);

        pass(45);
        restart();
        pass(300);

        assertThat(evictedAt).hasSize(12);
        for (int i = 5; i < evictedAt.size(); i++) {
            assertThat(Duration.between(evictedAt.get(i - 5), evictedAt.get(i))).isGreaterThan(Duration.ofMinutes(1));
        }
    }

    @Test
    void aGuardAndAMoveTakeTurnsInAWorkload() {
        pass(11);
        var byGuard = new Eviction("shop", "web-twin", "Deployment/web", cluster.now, 1);
        assertThat(evictor.reserve(cluster.state("cool"), cluster.pod("web-twin"), byGuard, () -> true))
                .isEmpty();
        pass(10);
        assertThat(evictor.reserve(cluster.state("cool"), cluster.pod("web-twin"), byGuard, () -> true))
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

    /** Agents write each second at first, and then every ten. */
    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.now = cluster.now.plusSeconds(1);
            if (agentsReport && (i < 20 || i % 10 == 0)) {
                cluster.report();
            }
            rebalancer.pass(() -> leader);
        }
    }

    private void restart() {
        evictor = new Evictor(cluster.whole, new Evictions());
        var outside = new Outside();
        rebalancer = new Rebalancer(evictor, outside, outside, Duration.ofMinutes(5));
    }

    private final class Evictions implements EvictionApi {
        @Override
        public Reply store(StatsView stats, List<PastEviction> evictions) {
            cluster.write(stats.name(), "evictions", evictions);
            return Reply.DONE;
        }

        @Override
        public Reply dryRun(PodView pod) {
            return new Reply(blocked.contains(pod.name()) ? Result.BLOCKED : Result.DONE, "");
        }

        @Override
        public Reply evict(PodView pod) {
            evicted.add(pod.name());
            evictedAt.add(cluster.now);
            controller.accept(pod);
            return new Reply(answer, "");
        }
    }

    private final class Outside implements MoveApi, MoveListener {
        @Override
        public Optional<ControllerState> recentController(ControllerId id) {
            return cluster.controller(id);
        }

        @Override
        public Optional<ControllerState> currentController(ControllerId id) {
            return cluster.controller(id);
        }

        @Override
        public boolean webhookSteers(String node, boolean knowingOfMove) {
            String question = knowingOfMove ? WebhookProbe.ABOUT_MOVE : WebhookProbe.ABOUT_HINTS;
            return webhookWorks && WebhookProbe.isYes(question, node, cluster.placement, cluster.now);
        }

        @Override
        public void setStatus(StatsView stats, MoveStatus status) {
            statuses.add(status == null ? "none" : status.reason());
            cluster.write(
                    stats.name(),
                    "conditions",
                    status == null
                            ? List.of()
                            : List.of(Map.of(
                                    "type", "Rebalancing", "reason", status.reason(), "message", status.message())));
        }

        @Override
        public void wouldMove(Move move) {
            told.add("would move " + move.pod().name());
        }

        @Override
        public void withheld(NodeState node, NodePlan.Withheld withheld) {
            told.add("withheld " + withheld.obstacle().cause());
        }

        @Override
        public void evicted(Move move) {
            told.add("evicted " + move.pod().name());
        }

        @Override
        public void ended(String node, Eviction record) {
            told.add(record.pod() + " " + record.move().outcome());
        }
    }
}
