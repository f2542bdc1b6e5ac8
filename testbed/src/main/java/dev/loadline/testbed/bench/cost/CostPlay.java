package dev.loadline.testbed.bench.cost;

import dev.loadline.api.Defaults;
import dev.loadline.api.Durations;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.resize.ResizeListener;
import dev.loadline.core.resize.Resizer;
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
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Four days of one scenario on a pool that grows and shrinks, with requests set one way. */
final class CostPlay {
    private static final int ARRIVAL_SECONDS = 60;
    private static final double FIRST_REQUESTED_SHARE = 0.85;

    /** The operator stores workloads and resizes within seconds, which would take the benchmark four times as long. */
    private static final int SIZING_SECONDS = 60;

    private final List<Workload> workloads;
    private final SteppedClock clock;
    private final ClusterSlice cluster;
    private final @Nullable SteppedOperator operator;
    private final @Nullable VpaRule vpa;
    private final NodePool pool;
    private final ReplayPods pods;
    private final Autoscaler autoscaler;
    private final SteppedResizes resizes;
    private long ticks;
    private long nodeTicks;
    private long hotNodeTicks;
    private long pendingPodTicks;
    private double unmetCoreTicks;

    private CostPlay(
            Scenario scenario,
            Autoscaler.Kind kind,
            SteppedClock clock,
            ClusterSlice cluster,
            @Nullable SteppedOperator operator,
            @Nullable VpaRule vpa) {
        workloads = scenario.workloads();
        this.clock = clock;
        this.cluster = cluster;
        this.operator = operator;
        this.vpa = vpa;
        pool = new NodePool(cluster, operator, clock);
        pods = new ReplayPods(clock, cluster, operator, pool.nodes());
        autoscaler = new Autoscaler(kind, pool, pods, clock);
        resizes = new SteppedResizes(cluster, pods, clock);
    }

    /** The name is for the namespace and the nodes, and so must be new to the plane. */
    static CostScore play(
            SharedControlPlane plane,
            String name,
            CostWay way,
            Autoscaler.Kind kind,
            Scenario scenario,
            SteppedClock clock) {
        var settings = new WorkloadSettings(
                scenario.workloads().size(),
                Durations.parse(Defaults.MIN_HISTORY).orElseThrow(),
                true);
        SteppedOperator operator = way.usesLoadline()
                ? new SteppedOperator(PlacementSettings.DEFAULTS, way.policy(), settings, clock)
                : null;
        VpaRule vpa = way == CostWay.VPA ? new VpaRule(scenario.workloads(), clock) : null;
        UnaryOperator<byte[]> admission = vpa == null ? null : vpa::review;
        if (operator != null) {
            admission = way == CostWay.EVERYTHING ? operator::review : operator::reviewSize;
        }
        double requestedCores = scenario.workloads().stream()
                .mapToDouble(workload -> workload.requestCores() * workload.replicas())
                .sum();
        List<Integer> nodes = Collections.nCopies(
                (int) Math.ceil(requestedCores / NodePool.NODE_CORES / FIRST_REQUESTED_SHARE), NodePool.NODE_CORES);
        try (ClusterSlice cluster = plane.slice(name, nodes, way.namespaceLabels(), admission)) {
            var play = new CostPlay(scenario, kind, clock, cluster, operator, vpa);
            Runnable loadline = operator == null ? () -> {} : play.loopsOf(operator, way);
            while (clock.tick()) {
                play.tick();
                loadline.run();
            }
            return play.score(scenario.pods());
        }
    }

    private Runnable loopsOf(SteppedOperator loadline, CostWay way) {
        loadline.follow(cluster.namespace(), List.of());
        workloads.stream().map(cluster::deploymentOf).forEach(loadline.cluster().listers().deployments::put);
        var resizer = new Resizer(loadline.cluster(), resizes, new ResizeListener() {});
        Rebalancer rebalancer = loadline.rebalancer(new SteppedMoves(loadline, pods));
        return () -> {
            if (clock.seconds() % SIZING_SECONDS == 0) {
                loadline.storeWorkloads();
                for (int second = 0; second < SIZING_SECONDS && resizer.pass(() -> true); ) {
                    second++;
                }
            }
            if (way == CostWay.EVERYTHING) {
                SteppedMoves.pass(rebalancer, clock);
            }
        };
    }

    /** Scores and measures the tick that has passed, and then acts. */
    private void tick() {
        if (clock.scored()) {
            count();
        }
        if (operator != null) {
            report(operator);
        }
        pods.startAndEnd();
        if (clock.firstTickOfStep()) {
            workloads.stream()
                    .filter(workload -> workload.rollouts().contains(clock.step()))
                    .forEach(pods::rollOut);
            if (vpa != null) {
                vpa.update(pods, pool, resizes);
            }
        }
        int arrived = pods.workloads();
        if (arrived < workloads.size() && clock.seconds() > arrived * ARRIVAL_SECONDS) {
            pods.create(workloads.get(arrived));
        }
        autoscaler.tick();
    }

    /** A reading stands for the time since the last, so each step is also read at its end. Otherwise its load would be learned early. */
    private void report(SteppedOperator to) {
        for (ReplayNode node : pool.nodes().values()) {
            if (clock.lastTickOfStep() || node.readingDue(clock) || to.overloaded(node.name())) {
                node.read(clock).ifPresent(status -> to.put(node.name(), status));
            }
        }
        to.assess();
    }

    private void count() {
        ticks++;
        pendingPodTicks += pods.pending();
        for (ReplayNode node : pool.nodes().values()) {
            double demandCores = node.demandCores(clock.step());
            nodeTicks++;
            hotNodeTicks += demandCores > ReplayNode.HOT_SHARE * node.cores() ? 1 : 0;
            unmetCoreTicks += Math.max(0, demandCores - node.cores());
        }
    }

    private CostScore score(int replicas) {
        double tickHours = SteppedClock.TICK_SECONDS / 3600.0;
        double days = ticks * tickHours / 24;
        return new CostScore(
                days,
                replicas * days,
                nodeTicks * tickHours / 24,
                hotNodeTicks * tickHours,
                unmetCoreTicks * tickHours,
                pendingPodTicks * tickHours * 60,
                autoscaler.evictions() + (vpa == null ? 0 : vpa.evictions()),
                pods.moves().count(),
                resizes.count());
    }
}
