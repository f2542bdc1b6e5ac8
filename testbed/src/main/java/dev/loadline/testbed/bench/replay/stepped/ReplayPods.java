package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The pods of one replay. The real controllers make and drop them, and they start and end in simulated time. Each change
 * waits until the controllers and the scheduler have nothing left to do, so that time never runs ahead of the cluster.
 */
public final class ReplayPods {
    /** A new pod starts this long after it is bound, and one that is told to end works on for as long. */
    private static final int START_SECONDS = 30;

    private final SteppedClock clock;
    private final ClusterSlice cluster;
    private final @Nullable SteppedOperator operator;
    private final Map<String, ReplayNode> nodes;
    private final Map<String, ReplayDeployment> deployments = new LinkedHashMap<>();

    /** Those that the API server has, by name. */
    private final Map<String, ReplayPod> stored = new HashMap<>();

    private final Set<ReplayPod> unbound = new LinkedHashSet<>();
    private final Map<ReplayPod, ReplayPod> replacementOfDetached = new HashMap<>();
    private final Queue<Due> due = new ArrayDeque<>();

    /** The replicas that have yet to start, though a move has taken the pod that they replace. */
    private final Set<ReplayPod> missed = new HashSet<>();

    private Moves moves = Moves.NONE;

    private record Due(int atSeconds, Runnable action) {}

    public ReplayPods(
            SteppedClock clock,
            ClusterSlice cluster,
            @Nullable SteppedOperator operator,
            Map<String, ReplayNode> nodes) {
        this.clock = clock;
        this.cluster = cluster;
        this.operator = operator;
        this.nodes = nodes;
    }

    public Moves moves() {
        return moves;
    }

    public int workloads() {
        return deployments.size();
    }

    /** How many pods fit on no node. */
    public int pending() {
        return unbound.size();
    }

    /** Those that fit on no node. */
    public List<ReplayPod> unbound() {
        return List.copyOf(unbound);
    }

    /** Those that the API server has. */
    public List<ReplayPod> all() {
        return deployments.values().stream()
                .flatMap(deployment -> deployment.owned().stream())
                .toList();
    }

    /** Whether a disruption budget of one pod would let this one go. */
    public boolean mayEvict(ReplayPod pod) {
        ReplayDeployment deployment = deploymentOf(pod);
        return !pod.detached()
                && !deployment.rollingOut()
                && deployment.owned().stream().allMatch(ReplayPod::started)
                && replacementOfDetached.keySet().stream()
                        .noneMatch(other ->
                                other.workload().name().equals(pod.workload().name()));
    }

    /** Call when there is new room. It waits until the scheduler has bound what fits. */
    public void schedule() {
        await(() -> true, () -> "the scheduler");
    }

    /** After the API server has taken it. The kubelet grants it now, or once there is room. */
    public void resize(ReplayPod pod, long millicores) {
        pod.resize(millicores);
        if (pod.nodeName() == null) {
            pod.grant();
        } else {
            nodeOf(pod).grantResizes().forEach(this::show);
        }
        show(pod);
        schedule();
    }

    public void annotate(ReplayPod pod, String key, @Nullable String value) {
        pod.edit(meta -> meta.getAnnotations().compute(key, (same, before) -> value));
        show(pod);
    }

    /** Call once in each tick. */
    public void startAndEnd() {
        missed.removeIf(pod -> pod.started() || pod.terminating());
        moves = moves.plus(new Moves(0, 0, 0, missed.size() * SteppedClock.TICK_SECONDS));
        if (due.isEmpty()) {
            return;
        }
        while (!due.isEmpty() && due.element().atSeconds() <= clock.seconds()) {
            due.remove().action().run();
        }
        for (ReplayDeployment deployment : deployments.values()) {
            if (deployment.rollingOut() && deployment.hasUntoldStarts()) {
                change(deployment, () -> deployment.tellStarts(cluster));
            }
        }
    }

    public void create(Workload workload) {
        var deployment = new ReplayDeployment(workload);
        deployments.put(workload.name(), deployment);
        change(deployment, () -> cluster.create(workload));
    }

    /** A workload that has not arrived is passed over. */
    public void rollOut(Workload workload) {
        ReplayDeployment deployment = deployments.get(workload.name());
        if (deployment != null) {
            change(deployment, () -> deployment.rollOut(cluster));
        }
    }

    /** The pod goes first, and its replacement takes over its load when it starts. */
    public void evict(ReplayPod pod) {
        terminate(pod);
        missed.add(counted(pod, replace(pod, () -> cluster.evict(pod.name()))));
    }

    /** The same for an eviction that is no move. */
    public void drain(ReplayPod pod) {
        terminate(pod);
        replace(pod, () -> cluster.evict(pod.name()));
    }

    /** Once the replacement has started, each of the two carries the replica's whole load. */
    public void detach(ReplayPod pod) {
        PodView before = pod.view();
        pod.edit(meta -> {
            meta.getLabels().remove(Keys.POD_TEMPLATE_HASH);
            meta.getAnnotations().put(Keys.DETACHED_FROM, pod.replicaSet());
            meta.getOwnerReferences().get(0).setController(false);
        });
        show(pod);
        replacementOfDetached.put(
                pod, counted(pod, replace(pod, () -> cluster.write(writer -> writer.detach(before)))));
    }

    public void evictDetached(ReplayPod pod) {
        terminate(pod);
        change(deploymentOf(pod), () -> cluster.evict(pod.name()));
        missed.add(Objects.requireNonNull(replacementOfDetached.remove(pod)));
    }

    /** The real ReplicaSet chooses which pod it drops. */
    public void putBack(ReplayPod pod) {
        ReplayDeployment deployment = deploymentOf(pod);
        ReplayPod next = Objects.requireNonNull(replacementOfDetached.remove(pod));
        change(deployment, () -> deployment.tellStarts(cluster));
        PodView before = pod.view();
        pod.edit(meta -> {
            meta.getAnnotations().remove(Keys.DETACHED_FROM);
            meta.getLabels().put(Keys.POD_TEMPLATE_HASH, Workloads.templateHashOf(pod.replicaSet()));
            meta.getOwnerReferences().get(0).setController(true);
        });
        show(pod);
        List<ReplayPod> owned = deployment.owned();
        change(deployment, () -> cluster.write(writer -> writer.putBack(before)));
        if (!next.terminating()) {
            missed.add(next);
            owned.stream().filter(ReplayPod::terminating).findFirst().ifPresent(next::takeLoadOf);
        }
        moves = moves.plus(new Moves(0, 0, clock.scored() ? 1 : 0, 0));
    }

    void setDeletionCost(ReplayPod pod, @Nullable String cost) {
        cluster.write(writer -> writer.setDeletionCost(pod.view(), cost));
        annotate(pod, Keys.POD_DELETION_COST, cost);
    }

    ControllerState controller(ControllerId id) {
        return stored.values().stream()
                .filter(pod -> !pod.detached() && pod.replicaSet().equals(id.name()))
                .findFirst()
                .map(pod -> deploymentOf(pod).stateOf(pod.revision()))
                .orElse(ControllerState.GONE);
    }

    /** Empty if the API server no longer has it. */
    public Optional<ReplayPod> find(PodView view) {
        return Optional.ofNullable(stored.get(view.name()));
    }

    /** The request has the real ReplicaSet make a pod in this one's place. */
    private ReplayPod replace(ReplayPod pod, Runnable request) {
        ReplayDeployment deployment = deploymentOf(pod);
        List<ReplayPod> others = deployment.owned();
        change(deployment, request, () -> !others.containsAll(deployment.owned()));
        List<ReplayPod> owned = deployment.owned();
        return owned.get(owned.size() - 1);
    }

    private ReplayPod counted(ReplayPod pod, ReplayPod next) {
        if (clock.scored()) {
            moves = moves.plus(new Moves(1, Objects.equals(next.nodeName(), pod.nodeName()) ? 1 : 0, 0, 0));
        }
        return next;
    }

    private void change(ReplayDeployment deployment, Runnable request) {
        change(deployment, request, () -> true);
    }

    /** Room that the change frees may go to a Pending pod of any workload. */
    private void change(ReplayDeployment deployment, Runnable request, BooleanSupplier tookEffect) {
        writeTaints();
        request.run();
        await(() -> tookEffect.getAsBoolean() && deployment.atRest(), deployment::toString);
    }

    private void await(BooleanSupplier done, Supplier<String> what) {
        while (!done.getAsBoolean() || unbound.stream().anyMatch(this::fits)) {
            take(cluster.nextEvent(() -> what.get() + ", with " + unbound.size() + " pods unbound"));
        }
        unbound.forEach(this::show);
    }

    private boolean fits(ReplayPod pod) {
        return nodes.values().stream().anyMatch(node -> node.hasRoomFor(pod));
    }

    private void take(ClusterSlice.PodEvent event) {
        ReplayPod known = stored.get(event.pod().getMetadata().getName());
        if (event.gone()) {
            if (known != null) {
                terminate(known);
            }
            return;
        }
        ReplayPod pod = known == null ? add(event.pod()) : known;
        String node = event.pod().getSpec().getNodeName();
        if (node != null) {
            bind(pod, node);
        }
    }

    private ReplayPod add(Pod created) {
        if (operator != null
                && cluster.isHinted()
                && !created.getMetadata().getAnnotations().containsKey(Keys.HINT_ID)) {
            throw new IllegalStateException("The operator did not review the pod "
                    + created.getMetadata().getName());
        }
        ReplayPod pod = Objects.requireNonNull(deployments.get(ClusterSlice.workloadOf(created)))
                .add(created, clock.instant());
        stored.put(pod.name(), pod);
        unbound.add(pod);
        return pod;
    }

    private void bind(ReplayPod pod, String node) {
        unbound.remove(pod);
        pod.bind(node, clock.instant());
        nodeOf(pod).add(pod, clock);
        show(pod);
        later(() -> {
            if (!pod.terminating()) {
                pod.start(clock.instant());
                show(pod);
            }
        });
    }

    private void terminate(ReplayPod pod) {
        stored.remove(pod.name());
        deploymentOf(pod).remove(pod);
        pod.terminate(clock.instant());
        if (unbound.remove(pod)) {
            hide(pod);
            return;
        }
        nodeOf(pod).readAfterChange(clock);
        nodeOf(pod).grantResizes().forEach(this::show);
        show(pod);
        later(() -> {
            nodeOf(pod).remove(pod);
            hide(pod);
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

    private void hide(ReplayPod pod) {
        if (operator != null) {
            operator.remove(pod.toPod());
        }
    }

    private ReplayDeployment deploymentOf(ReplayPod pod) {
        return Objects.requireNonNull(deployments.get(pod.workload().name()));
    }

    private ReplayNode nodeOf(ReplayPod pod) {
        return Objects.requireNonNull(nodes.get(pod.nodeName()), pod.name());
    }
}
