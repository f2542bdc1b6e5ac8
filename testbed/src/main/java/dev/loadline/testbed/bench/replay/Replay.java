package dev.loadline.testbed.bench.replay;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Two days of one scenario, run one way. */
final class Replay {
    /** A new pod starts this long after it is bound. The pod that it replaces works on until then. */
    private static final int START_SECONDS = 30;

    /** Deployments arrive one by one, so that each is running when the next comes. */
    private static final int ARRIVAL_SECONDS = 60;

    /** A move's steps are this far apart. */
    private static final int MOVE_STEP_SECONDS = 3;

    private final Way way;
    private final Random random;
    private final Scenario scenario;
    private final SteppedClock clock;
    private final ClusterSlice cluster;
    private final @Nullable SteppedOperator operator;
    private final Map<String, ReplayNode> nodes = new LinkedHashMap<>();
    private final Map<String, List<ReplayPod>> replicasByWorkload = new HashMap<>();
    private final Queue<Handover> handovers = new ArrayDeque<>();
    private Score.Evictions evictions = Score.Evictions.NONE;
    private double emptyNodeSeconds;
    private double hotNodeSeconds;
    private double unmetCoreSeconds;

    /** The moment at which a pod starts, and the one before it, if any, ends. */
    private record Handover(int atSeconds, @Nullable ReplayPod from, ReplayPod to) {}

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
        this.cluster = cluster;
        this.operator = operator;
        random = new Random(seed);
        cluster.nodes().forEach(size -> nodes.put(size.name(), new ReplayNode(size, random.nextLong())));
    }

    /** Plays until the clock ends. The name is for the namespace and the nodes, and so must be new to the plane. */
    static Score play(
            SharedControlPlane plane, String name, Way way, Scenario scenario, SteppedClock clock, long seed) {
        SteppedOperator operator = way.usesLoadline() ? new SteppedOperator(way, clock) : null;
        try (ClusterSlice cluster =
                plane.slice(name, Scenario.NODE_CORES, operator == null ? null : operator::review)) {
            if (operator != null) {
                operator.follow(cluster.namespace(), cluster.nodes());
            }
            var replay = new Replay(way, scenario, clock, cluster, operator, seed);
            Rebalancer rebalancer = operator != null && way == Way.MOVES
                    ? operator.rebalancer(new SteppedMoves(operator, replay::evict, replay::controller))
                    : null;
            while (clock.tick()) {
                replay.tick();
                if (rebalancer != null) {
                    replay.rebalance(rebalancer);
                }
            }
            return new Score(
                    scenario.pods(),
                    replay.hotNodeSeconds / 3600,
                    replay.unmetCoreSeconds / 3600,
                    replay.emptyNodeSeconds / 3600,
                    replay.evictions);
        }
    }

    /** Scores and measures the tick that has passed, and then acts. */
    private void tick() {
        if (clock.secondDay()) {
            nodes.values().forEach(this::score);
        }
        if (operator != null) {
            report(operator);
        }
        while (!handovers.isEmpty() && handovers.element().atSeconds() <= clock.seconds()) {
            complete(handovers.remove());
        }
        List<Workload> workloads = scenario.workloads();
        if (clock.firstTickOfStep()) {
            workloads.stream()
                    .filter(workload -> workload.rollouts().contains(clock.step())
                            && !replicas(workload).isEmpty())
                    .forEach(this::rollOut);
        }
        int arrived = replicasByWorkload.size();
        if (arrived < workloads.size() && clock.seconds() > arrived * ARRIVAL_SECONDS) {
            create(workloads.get(arrived));
        }
        if (way == Way.BLIND && BlindEviction.isDue(clock)) {
            BlindEviction.victims(nodes.values(), clock.step(), random).forEach(this::evict);
        }
    }

    private void rebalance(Rebalancer rebalancer) {
        do {
            rebalancer.pass(() -> true);
        } while (rebalancer.isMidMove() && clock.nudge(MOVE_STEP_SECONDS));
    }

    private ControllerState controller(ControllerId id) {
        return replicasByWorkload.values().stream()
                .filter(replicas -> replicas.get(0).replicaSet().equals(id.name()))
                .findFirst()
                .map(replicas -> new ControllerState(replicas.size(), false, true))
                .orElse(ControllerState.GONE);
    }

    private void evict(PodView view) {
        evict(Objects.requireNonNull(nodes.get(view.nodeName())).pods().stream()
                .filter(pod -> pod.name().equals(view.name()))
                .findFirst()
                .orElseThrow());
    }

    /** The real ReplicaSet makes the replacement, which takes over the pod's load when it starts. */
    private void evict(ReplayPod pod) {
        writeTaints();
        pod.terminate(clock.instant());
        nodeOf(pod).readAfterEviction(clock);
        show(pod);
        List<ReplayPod> replicas = replicas(pod.workload());
        ReplayPod next = add(cluster.evict(pod.name()), pod.workload(), pod.replica(), pod);
        replicas.set(pod.replica(), next);
        int scored = clock.secondDay() ? 1 : 0;
        evictions = evictions.plus(new Score.Evictions(
                scored,
                next.nodeName().equals(pod.nodeName()) ? scored : 0,
                replicas.stream().anyMatch(ReplayPod::ready) ? 0 : 1));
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

    private void create(Workload workload) {
        writeTaints();
        var replicas = new ArrayList<ReplayPod>();
        for (Pod pod : cluster.create(workload)) {
            replicas.add(add(pod, workload, replicas.size(), null));
        }
        replicasByWorkload.put(workload.name(), replicas);
    }

    /** Each new pod takes over the load of an old one. */
    private void rollOut(Workload workload) {
        writeTaints();
        List<ReplayPod> replicas = replicas(workload);
        for (ReplayPod pod : replicas) {
            pod.terminate(clock.instant());
            nodeOf(pod).readEachTickFor(START_SECONDS + SteppedClock.TICK_SECONDS, clock);
            show(pod);
        }
        List<Pod> bound = cluster.rollOut(workload);
        for (int replica = 0; replica < bound.size(); replica++) {
            replicas.set(replica, add(bound.get(replica), workload, replica, replicas.get(replica)));
        }
    }

    private ReplayPod add(Pod bound, Workload workload, int replica, @Nullable ReplayPod before) {
        if (operator != null && !bound.getMetadata().getAnnotations().containsKey(Keys.HINT_ID)) {
            throw new IllegalStateException(
                    "The operator did not review the pod " + bound.getMetadata().getName());
        }
        var pod = new ReplayPod(bound, workload, replica, clock.instant());
        nodeOf(pod).add(pod, clock);
        handovers.add(new Handover(clock.nextWholeTickSeconds() + START_SECONDS, before, pod));
        show(pod);
        return pod;
    }

    private void complete(Handover handover) {
        handover.to().start(clock.instant());
        show(handover.to());
        ReplayPod ended = handover.from();
        if (ended != null) {
            nodeOf(ended).remove(ended);
            if (operator != null) {
                operator.remove(ended.toPod());
            }
        }
    }

    /** Only the scheduler reads taints, so they are written only when it is about to get a pod. */
    private void writeTaints() {
        if (operator != null) {
            for (String node : nodes.keySet()) {
                cluster.setTaints(node, operator.taints(node));
            }
        }
    }

    private void show(ReplayPod pod) {
        if (operator != null) {
            operator.put(pod.toPod());
        }
    }

    private List<ReplayPod> replicas(Workload workload) {
        return replicasByWorkload.getOrDefault(workload.name(), List.of());
    }

    private ReplayNode nodeOf(ReplayPod pod) {
        return Objects.requireNonNull(nodes.get(pod.nodeName()), pod.nodeName());
    }
}
