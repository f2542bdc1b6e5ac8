package dev.loadline.testbed.bench.replay;

import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pods of one replay. The real controllers make and drop them, and they start and end in simulated time. */
final class ReplayPods {
    /** A new pod starts this long after it is bound, and one that is told to end works on for as long. */
    private static final int START_SECONDS = 30;

    private final SteppedClock clock;
    private final ClusterSlice cluster;
    private final @Nullable SteppedOperator operator;
    private final Map<String, ReplayNode> nodes;
    private final Map<String, List<ReplayPod>> replicasByWorkload = new HashMap<>();
    private final Queue<Due> due = new ArrayDeque<>();

    /** The replicas that have yet to start, though a move has taken the pod that they replace. */
    private final Set<ReplayPod> missed = new HashSet<>();

    private Score.Moves moves = Score.Moves.NONE;

    private record Due(int atSeconds, Runnable action) {}

    ReplayPods(
            SteppedClock clock,
            ClusterSlice cluster,
            @Nullable SteppedOperator operator,
            Map<String, ReplayNode> nodes) {
        this.clock = clock;
        this.cluster = cluster;
        this.operator = operator;
        this.nodes = nodes;
    }

    Score.Moves moves() {
        return moves;
    }

    int workloads() {
        return replicasByWorkload.size();
    }

    /** Call once in each tick. */
    void startAndEnd() {
        missed.removeIf(pod -> pod.started() || pod.terminating());
        moves = moves.plus(new Score.Moves(0, 0, 0, missed.size() * SteppedClock.TICK_SECONDS));
        while (!due.isEmpty() && due.element().atSeconds() <= clock.seconds()) {
            due.remove().action().run();
        }
    }

    void create(Workload workload) {
        writeTaints();
        var replicas = new ArrayList<ReplayPod>();
        for (Pod pod : cluster.create(workload)) {
            replicas.add(add(pod, workload, replicas.size()));
        }
        replicasByWorkload.put(workload.name(), replicas);
    }

    /** Each new pod takes over the load of an old one. A workload that has not arrived is passed over. */
    void rollOut(Workload workload) {
        List<ReplayPod> replicas = replicas(workload);
        if (!replicas.isEmpty()) {
            writeTaints();
            replicas.forEach(this::terminate);
            List<Pod> bound = cluster.rollOut(workload);
            replicas.replaceAll(old -> add(bound.get(old.replica()), workload, old.replica()));
        }
    }

    /** The pod goes first, and its replacement takes over its load when it starts. */
    void evict(ReplayPod pod) {
        terminate(pod);
        missed.add(replace(pod, () -> cluster.evict(pod.name())));
    }

    /** Once the replacement has started, each of the two carries the replica's whole load. */
    void detach(ReplayPod pod) {
        PodView before = pod.view();
        pod.edit(meta -> {
            meta.getLabels().remove(Keys.POD_TEMPLATE_HASH);
            meta.getAnnotations().put(Keys.DETACHED_FROM, pod.replicaSet());
            meta.getOwnerReferences().get(0).setController(false);
        });
        show(pod);
        replace(pod, () -> cluster.write(writer -> writer.detach(before)));
    }

    void evictDetached(ReplayPod pod) {
        cluster.evict(pod.name());
        terminate(pod);
        missed.add(replicas(pod.workload()).get(pod.replica()));
    }

    /** The real ReplicaSet chooses which of the two it drops, or drops this one if a rollout has taken the other. */
    void putBack(ReplayPod pod) {
        List<ReplayPod> replicas = replicas(pod.workload());
        ReplayPod next = replicas.get(pod.replica());
        cluster.write(writer -> writer.putBack(pod.view()));
        pod.edit(meta -> {
            meta.getAnnotations().remove(Keys.DETACHED_FROM);
            meta.getLabels().put(Keys.POD_TEMPLATE_HASH, Workloads.templateHashOf(pod.replicaSet()));
            meta.getOwnerReferences().get(0).setController(true);
        });
        boolean rolledOut = !next.replicaSet().equals(pod.replicaSet());
        if (cluster.awaitDeletion(rolledOut ? List.of(pod.name()) : List.of(pod.name(), next.name()))
                .equals(pod.name())) {
            terminate(pod);
            missed.addAll(rolledOut ? List.of() : List.of(next));
        } else {
            show(pod);
            terminate(next);
            replicas.set(pod.replica(), pod);
        }
        moves = moves.plus(new Score.Moves(0, 0, clock.secondDay() ? 1 : 0, 0));
    }

    void setDeletionCost(ReplayPod pod, @Nullable String cost) {
        cluster.write(writer -> writer.setDeletionCost(pod.view(), cost));
        pod.edit(meta -> meta.getAnnotations().compute(Keys.POD_DELETION_COST, (key, before) -> cost));
        show(pod);
    }

    ControllerState controller(ControllerId id) {
        return replicasByWorkload.values().stream()
                .filter(replicas -> replicas.get(0).replicaSet().equals(id.name()))
                .findFirst()
                .map(replicas -> ControllerState.ofDeployment(replicas.size()))
                .orElse(ControllerState.GONE);
    }

    ReplayPod find(PodView view) {
        return Objects.requireNonNull(nodes.get(view.nodeName())).pods().stream()
                .filter(pod -> pod.name().equals(view.name()))
                .findFirst()
                .orElseThrow();
    }

    /** The request has the real ReplicaSet make a pod in this one's place. */
    private ReplayPod replace(ReplayPod pod, Runnable request) {
        writeTaints();
        request.run();
        ReplayPod next = add(cluster.awaitBound(1).get(0), pod.workload(), pod.replica());
        replicas(pod.workload()).set(pod.replica(), next);
        if (clock.secondDay()) {
            moves = moves.plus(new Score.Moves(1, next.nodeName().equals(pod.nodeName()) ? 1 : 0, 0, 0));
        }
        return next;
    }

    private ReplayPod add(Pod bound, Workload workload, int replica) {
        if (operator != null && !bound.getMetadata().getAnnotations().containsKey(Keys.HINT_ID)) {
            throw new IllegalStateException(
                    "The operator did not review the pod " + bound.getMetadata().getName());
        }
        var pod = new ReplayPod(bound, workload, replica, clock.instant());
        nodeOf(pod).add(pod, clock);
        show(pod);
        later(() -> {
            pod.start(clock.instant());
            show(pod);
        });
        return pod;
    }

    private void terminate(ReplayPod pod) {
        pod.terminate(clock.instant());
        nodeOf(pod).readAfterChange(clock);
        show(pod);
        later(() -> {
            nodeOf(pod).remove(pod);
            if (operator != null) {
                operator.remove(pod.toPod());
            }
        });
    }

    private void later(Runnable action) {
        due.add(new Due(clock.nextWholeTickSeconds() + START_SECONDS, action));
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
