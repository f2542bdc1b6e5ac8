package dev.loadline.core.disruption.rebalance;

import dev.loadline.api.Keys;
import dev.loadline.api.PastEviction;
import dev.loadline.api.Workloads;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.move.DetachedPods;
import dev.loadline.core.disruption.move.MoveApi;
import dev.loadline.core.disruption.move.MoveListener;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.placement.WebhookProbe;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A leader on a {@link MoveCluster}, second by second, with stand-ins for the API server, the ReplicaSets, the scheduler
 * and the kubelets. A ReplicaSet adopts, creates and drops pods in the real one's order.
 */
final class MoveScene implements EvictionApi, MoveApi, MoveListener {
    final MoveCluster cluster = new MoveCluster();
    final List<String> told = new ArrayList<>();
    final List<String> statuses = new ArrayList<>();
    final List<String> evicted = new ArrayList<>();
    final List<Instant> startedAt = new ArrayList<>();
    final Set<String> blocked = new HashSet<>();

    /** Where a new pod is bound; null leaves it unschedulable. */
    Function<PodView, String> scheduler = cluster::hintFor;

    /** Is asked before each write, and may throw as if the leader had died there. */
    Runnable beforeWrite = () -> {};

    /** Runs whenever a pod has been taken away. */
    Runnable afterRemoval = () -> {};

    int startSeconds = 5;
    boolean drains;
    boolean webhookWorks = true;
    boolean leader = true;
    boolean agentsReport = true;
    Result answer = Result.DONE;
    Evictor evictor;
    DetachedPods detached;
    private Rebalancer rebalancer;

    MoveScene() {
        cluster.policy("rebalance: {action: Evict, after: 10s}");
        restart();
    }

    void restart() {
        evictor = new Evictor(cluster.whole, this);
        detached = new DetachedPods(cluster.whole, this, this);
        rebalancer = new Rebalancer(evictor, this, this, detached, Duration.ofMinutes(5));
    }

    /** Agents write each second at first, and then every ten. */
    void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.now = cluster.now.plusSeconds(1);
            List.copyOf(cluster.controllers.keySet()).forEach(this::reconcile);
            if (agentsReport && (i < 20 || i % 10 == 0)) {
                cluster.report();
            }
            rebalancer.pass(() -> leader, () -> leader);
        }
    }

    List<PodView> podsOf(String app) {
        return cluster.pods.inNamespace("shop").stream()
                .filter(pod -> pod.active() && app.equals(pod.labels().get("app")))
                .sorted(Comparator.comparing(PodView::name))
                .toList();
    }

    void controller(String app, int replicas, boolean rollingOut, int minReadySeconds, String refusal) {
        cluster.controllers.put(
                app + "-abc",
                new ControllerState(
                        replicas,
                        rollingOut,
                        ControllerState.GONE.template(),
                        Duration.ofSeconds(minReadySeconds),
                        refusal));
    }

    void crash(String name) {
        cluster.change(
                name,
                pod -> pod.setStatus(MoveCluster.parse(
                        "{phase: Running, containerStatuses: [{restartCount: 1}]}", PodStatus.class)));
    }

    private void reconcile(String replicaSet) {
        String app = replicaSet.replaceFirst("-abc$", "");
        ControllerState wanted = cluster.controllers.get(replicaSet);
        List<PodView> all = podsOf(app);
        List<PodView> own = all.stream().filter(pod -> !pod.detached()).toList();
        for (PodView pod : own) {
            if (pod.controllerKind() == null) {
                cluster.change(
                        pod.name(),
                        it -> it.getMetadata().getOwnerReferences().get(0).setController(true));
            } else if (pod.phase() == PodPhase.PENDING && pod.nodeName() == null && scheduler.apply(pod) != null) {
                String node = scheduler.apply(pod);
                cluster.change(pod.name(), it -> it.getSpec().setNodeName(node));
            } else if (pod.phase() == PodPhase.PENDING
                    && pod.nodeName() != null
                    && !cluster.now.isBefore(pod.createdAt().plusSeconds(startSeconds))) {
                cluster.change(
                        pod.name(),
                        it -> it.setStatus(MoveCluster.parse(
                                "{phase: Running, conditions: [{type: Ready, status: 'True'}]}", PodStatus.class)));
            }
        }
        if (own.size() < wanted.replicas() && wanted.refusal() == null && !all.isEmpty()) {
            create(all.stream()
                    .max(Comparator.comparing(pod -> !pod.name().endsWith("twin")))
                    .orElseThrow());
        } else if (own.size() > wanted.replicas()) {
            remove(own.stream()
                    .min(Comparator.comparing((PodView pod) -> pod.nodeName() != null)
                            .thenComparing(PodView::ready)
                            .thenComparingLong(
                                    pod -> Long.parseLong(Objects.requireNonNullElse(pod.deletionCost(), "0")))
                            .thenComparing(PodView::createdAt))
                    .orElseThrow());
        }
    }

    void create(PodView like) {
        String node = scheduler.apply(like);
        String keptOff = cluster.whole.explain(like).keptOff();
        cluster.copy(like.name(), node, pod -> {
            pod.setStatus(MoveCluster.parse(
                    node == null ? "conditions: [{type: PodScheduled, reason: Unschedulable}]" : "{}",
                    PodStatus.class));
            Optional.ofNullable(keptOff)
                    .ifPresent(from -> pod.getMetadata().getAnnotations().put(Keys.MOVED_FROM, from));
        });
    }

    private void remove(PodView pod) {
        if (drains) {
            cluster.change(pod.name(), it -> it.getMetadata().setDeletionTimestamp(cluster.now.toString()));
        } else {
            cluster.delete(pod.name());
        }
        afterRemoval.run();
    }

    private Reply write(PodView pod, Consumer<ObjectMeta> change) {
        beforeWrite.run();
        cluster.change(pod.name(), it -> change.accept(it.getMetadata()));
        return Reply.DONE;
    }

    @Override
    public Reply dryRun(PodView pod) {
        return new Reply(blocked.contains(pod.name()) ? Result.BLOCKED : Result.DONE, "none may go");
    }

    @Override
    public Reply evict(PodView pod) {
        beforeWrite.run();
        if (blocked.contains(pod.name())) {
            return dryRun(pod);
        }
        evicted.add(pod.name());
        if (!pod.detached()) {
            create(pod);
        }
        remove(pod);
        return new Reply(answer, "");
    }

    @Override
    public Reply evictDetached(PodView pod) {
        return evict(pod);
    }

    @Override
    public Reply store(StatsView stats, List<PastEviction> evictions) {
        beforeWrite.run();
        cluster.write(stats.name(), "evictions", evictions);
        return Reply.DONE;
    }

    @Override
    public Reply detach(PodView pod) {
        return write(pod, meta -> {
            meta.getLabels().remove(Keys.POD_TEMPLATE_HASH);
            meta.getAnnotations()
                    .put(Keys.DETACHED_FROM, meta.getOwnerReferences().get(0).getName());
            meta.getOwnerReferences().get(0).setController(false);
        });
    }

    @Override
    public Reply putBack(PodView pod) {
        return write(
                pod,
                meta -> meta.getLabels()
                        .put(
                                Keys.POD_TEMPLATE_HASH,
                                Workloads.templateHashOf(meta.getAnnotations().remove(Keys.DETACHED_FROM))));
    }

    @Override
    public Reply setDeletionCost(PodView pod, String cost) {
        return write(pod, meta -> meta.getAnnotations().compute(Keys.POD_DELETION_COST, (key, before) -> cost));
    }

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
        return webhookWorks
                && WebhookProbe.isYes(WebhookProbe.question(knowingOfMove), node, cluster.placement, cluster.now);
    }

    @Override
    public void setStatus(StatsView stats, MoveStatus status) {
        statuses.add(status == null ? "none" : status.reason());
        cluster.write(
                stats.name(),
                "conditions",
                status == null
                        ? List.of()
                        : List.of(
                                Map.of("type", "Rebalancing", "reason", status.reason(), "message", status.message())));
    }

    @Override
    public void wouldMove(NodePlan plan, Move move) {
        told.add("would move " + move.pod().name());
    }

    @Override
    public void withheld(NodeState node, NodePlan plan) {
        told.add("withheld " + plan.withheld().obstacle().cause());
    }

    @Override
    public void started(String node, Eviction record) {
        startedAt.add(cluster.now);
    }

    @Override
    public void evicted(PodView pod, String node, Eviction record, List<PodView> replacements) {
        told.add("evicted " + pod.name());
    }

    @Override
    public void putBack(PodView pod, String why) {
        told.add("put back %s: %s".formatted(pod.name(), why));
    }

    @Override
    public void ended(String node, Eviction record, String why) {
        told.add(record.pod() + " " + record.move().outcome());
    }
}
