package dev.loadline.testbed.bench.replay;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.bench.replay.stepped.ReplayNode;
import dev.loadline.testbed.bench.replay.stepped.ReplayPods;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.bench.replay.stepped.SteppedMoves;
import dev.loadline.testbed.bench.replay.stepped.SteppedOperator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Two days of one scenario, run one way. */
final class Replay {

    /** Deployments arrive one by one, so that each is running when the next comes. */
    private static final int ARRIVAL_SECONDS = 60;

    private final Way way;
    private final Random random;
    private final Scenario scenario;
    private final SteppedClock clock;
    private final ReplayPods pods;
    private final @Nullable SteppedOperator operator;
    private final Map<String, ReplayNode> nodes = new LinkedHashMap<>();
    private double emptyNodeSeconds;
    private double hotNodeSeconds;
    private double unmetCoreSeconds;
    private double pendingPodSeconds;

    private Replay(
            Way way,
            Scenario scenario,
            SteppedClock clock,
            ClusterSlice cluster,
            @Nullable SteppedOperator operator,
            long seed) {
        this.way = way;
        this.scenario = scenario;
        this.clock = clock;
        pods = new ReplayPods(clock, cluster, operator, nodes);
        this.operator = operator;
        random = new Random(seed);
        cluster.nodes().forEach(size -> nodes.put(size.name(), new ReplayNode(size, random.nextLong())));
    }

    /** Plays until the clock ends. The name is for the namespace and the nodes, and so must be new to the plane. */
    static Score play(
            SharedControlPlane plane, String name, Way way, Scenario scenario, SteppedClock clock, long seed) {
        SteppedOperator operator = way.usesLoadline()
                ? new SteppedOperator(way.settings(), way.policy(), WorkloadSettings.storing(0), clock)
                : null;
        try (ClusterSlice cluster = plane.slice(
                name,
                Scenario.NODE_CORES,
                operator == null ? Map.of() : Map.of(Keys.HINTS, "enabled"),
                operator == null ? null : operator::review)) {
            if (operator != null) {
                operator.follow(cluster.namespace(), cluster.nodes());
            }
            var replay = new Replay(way, scenario, clock, cluster, operator, seed);
            Rebalancer rebalancer = operator != null && way == Way.MOVES
                    ? operator.rebalancer(new SteppedMoves(operator, replay.pods))
                    : null;
            while (clock.tick()) {
                replay.tick();
                if (rebalancer != null) {
                    SteppedMoves.pass(rebalancer, clock);
                }
            }
            return new Score(
                    scenario.pods(),
                    replay.hotNodeSeconds / 3600,
                    replay.unmetCoreSeconds / 3600,
                    replay.emptyNodeSeconds / 3600,
                    replay.pendingPodSeconds / 60,
                    replay.pods.moves());
        }
    }

    /** Scores and measures the tick that has passed, and then acts. */
    private void tick() {
        if (clock.scored()) {
            nodes.values().forEach(this::score);
            pendingPodSeconds += pods.pending() * SteppedClock.TICK_SECONDS;
        }
        if (operator != null) {
            report(operator);
        }
        pods.startAndEnd();
        List<Workload> workloads = scenario.workloads();
        if (clock.firstTickOfStep()) {
            workloads.stream()
                    .filter(workload -> workload.rollouts().contains(clock.step()))
                    .forEach(pods::rollOut);
        }
        int arrived = pods.workloads();
        if (arrived < workloads.size() && clock.seconds() > arrived * ARRIVAL_SECONDS) {
            pods.create(workloads.get(arrived));
        }
        if (way == Way.BLIND && BlindEviction.isDue(clock)) {
            BlindEviction.victims(nodes.values(), clock.step(), random).forEach(pods::evict);
        }
    }

    private void score(ReplayNode node) {
        double demandCores = node.demandCores(clock.step());
        emptyNodeSeconds += node.isEmpty() ? SteppedClock.TICK_SECONDS : 0;
        hotNodeSeconds += demandCores > ReplayNode.HOT_SHARE * node.cores() ? SteppedClock.TICK_SECONDS : 0;
        unmetCoreSeconds += Math.max(0, demandCores - node.cores()) * SteppedClock.TICK_SECONDS;
    }

    private void report(SteppedOperator to) {
        for (ReplayNode node : nodes.values()) {
            if (node.readingDue(clock) || to.overloaded(node.name())) {
                node.read(clock).ifPresent(status -> to.put(node.name(), status));
            }
        }
        to.assess();
    }
}
