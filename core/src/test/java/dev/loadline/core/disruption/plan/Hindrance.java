package dev.loadline.core.disruption.plan;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Selector;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.rebalance.MoveCluster;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.pod.ControllerState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Each way to keep one app's pod from being moved. */
enum Hindrance {
    OPTED_OUT(Cause.NOT_OPTED_IN),
    WARMING_UP(Cause.NOT_SETTLED),
    NOT_READY(Cause.NOT_SETTLED),
    STATEFUL_SET(Cause.OWNER),
    JOB(Cause.OWNER),
    NO_SURGE(Cause.OWNER),
    SERVICE_BY_HASH(Cause.OWNER),
    BUDGET_BY_HASH(Cause.OWNER),
    NETWORK_POLICY_BY_HASH(Cause.OWNER),
    DAEMON_SET(Cause.EXEMPT),
    NO_OWNER(Cause.EXEMPT),
    SYSTEM_CRITICAL(Cause.EXEMPT),
    NEVER(Cause.REFUSED),
    MISTYPED_NEVER(Cause.REFUSED),
    NEVER_AS_LABEL(Cause.REFUSED),
    KARPENTER(Cause.REFUSED),
    AUTOSCALER(Cause.REFUSED),
    DESCHEDULER(Cause.REFUSED),
    EMPTY_DIR(Cause.LOCAL_DATA),
    HOST_PATH(Cause.LOCAL_DATA),
    LONE(Cause.LONE_REPLICA),
    TWIN_NOT_READY(Cause.REPLICA_MISSING),
    REPLICA_NOT_CREATED(Cause.REPLICA_MISSING),
    NEW_REVISION(Cause.ROLLOUT),
    ROLLOUT_WITHOUT_PODS(Cause.ROLLOUT),
    CONTROLLER_UNREADABLE(Cause.UNREAD),
    PINNED_BY_TEMPLATE(Cause.NO_COOL_NODE),
    BUDGET(Cause.BUDGET),
    TWO_BUDGETS(Cause.BUDGET),
    REPLACEMENT(Cause.RESTING),
    OTHER_SCHEDULER(Cause.NO_COOL_NODE);

    final Cause cause;

    Hindrance(Cause cause) {
        this.cause = cause;
    }

    /** To the pod that is named as its app. */
    void applyTo(MoveCluster cluster, String app) {
        Consumer<Consumer<Pod>> pod = change -> cluster.change(app, change);
        BiConsumer<String, String> annotate = (key, value) ->
                pod.accept(it -> it.getMetadata().getAnnotations().put(key, value));
        BiConsumer<String, String> label =
                (key, value) -> pod.accept(it -> it.getMetadata().getLabels().put(key, value));
        Consumer<String> owner = kind -> List.of(app, app + "-twin")
                .forEach(name -> cluster.change(
                        name, it -> it.getMetadata().getOwnerReferences().get(0).setKind(kind)));
        Consumer<String> volume =
                yaml -> pod.accept(it -> it.getSpec().getVolumes().add(MoveCluster.parse(yaml, Volume.class)));
        Consumer<Integer> createdAgo = seconds -> pod.accept(it -> it.getMetadata()
                .setCreationTimestamp(cluster.now.minusSeconds(seconds).toString()));
        Consumer<ControllerState> controller = state -> cluster.controllers.put(app + "-abc", state);
        BiConsumer<String, Integer> budget = (name, allowed) -> cluster.whole
                .listers()
                .budgets
                .put(
                        "shop",
                        app + name,
                        new BudgetView("shop", app + name, Selector.ofLabels(Map.of("app", app)), allowed));
        Map<String, String> byHash = Map.of("app", app, Keys.POD_TEMPLATE_HASH, "abc");
        switch (this) {
            case OPTED_OUT -> label.accept(Keys.HINTS, "disabled");
            case WARMING_UP -> createdAgo.accept(119);
            case NOT_READY -> pod.accept(it -> it.getStatus().getConditions().clear());
            case STATEFUL_SET -> owner.accept("StatefulSet");
            case JOB -> owner.accept("Job");
            case NO_SURGE ->
                controller.accept(new ControllerState(2, false, ControllerState.GONE.template(), null, null));
            case SERVICE_BY_HASH ->
                cluster.whole.listers().services.put("shop", app, new ServiceView("shop", app, byHash));
            case BUDGET_BY_HASH ->
                cluster.whole
                        .listers()
                        .budgets
                        .put("shop", app, new BudgetView("shop", app, Selector.ofLabels(byHash), 1));
            case NETWORK_POLICY_BY_HASH ->
                cluster.whole.listers().networkPolicies.put(MoveCluster.parse("""
        metadata: {namespace: other, name: %1$s}
        spec: {ingress: [{from: [{podSelector: {matchLabels: {app: %1$s, pod-template-hash: abc}}}]}]}
        """.formatted(app), NetworkPolicy.class));
            case DAEMON_SET -> owner.accept("DaemonSet");
            case NO_OWNER ->
                pod.accept(it -> it.getMetadata().getOwnerReferences().clear());
            case SYSTEM_CRITICAL -> pod.accept(it -> it.getSpec().setPriority(2_000_000_000));
            case NEVER -> annotate.accept(Keys.MOVE, "never");
            case MISTYPED_NEVER -> annotate.accept(Keys.MOVE, "no");
            case NEVER_AS_LABEL -> label.accept(Keys.MOVE, "Never");
            case KARPENTER -> annotate.accept("karpenter.sh/do-not-disrupt", "true");
            case AUTOSCALER -> annotate.accept("cluster-autoscaler.kubernetes.io/safe-to-evict", "False");
            case DESCHEDULER -> annotate.accept("descheduler.alpha.kubernetes.io/prefer-no-eviction", "");
            case EMPTY_DIR -> volume.accept("emptyDir: {}");
            case HOST_PATH -> volume.accept("hostPath: {path: /data}");
            case LONE -> {
                cluster.delete(app + "-twin");
                controller.accept(ControllerState.ofDeployment(1));
            }
            case TWIN_NOT_READY ->
                cluster.change(
                        app + "-twin", it -> it.getStatus().getConditions().clear());
            case REPLICA_NOT_CREATED -> controller.accept(ControllerState.ofDeployment(3));
            case NEW_REVISION ->
                cluster.run(app + "-next", app, "far-away", CpuAndMemory.NONE, it -> {
                    it.getMetadata().getLabels().put("pod-template-hash", "def");
                    it.getMetadata().getOwnerReferences().get(0).setName(app + "-def");
                });
            case ROLLOUT_WITHOUT_PODS ->
                controller.accept(new ControllerState(2, true, ControllerState.GONE.template(), Duration.ZERO, null));
            case CONTROLLER_UNREADABLE -> cluster.controllers.remove(app + "-abc");
            case PINNED_BY_TEMPLATE -> controller.accept(MoveCluster.withTemplate("{nodeName: hot}"));
            case BUDGET -> budget.accept("-strict", 0);
            case TWO_BUDGETS -> List.of("-left", "-right").forEach(name -> budget.accept(name, 1));
            case REPLACEMENT -> {
                annotate.accept(Keys.MOVED_FROM, "elsewhere");
                createdAgo.accept(3599);
            }
            case OTHER_SCHEDULER -> pod.accept(it -> it.getSpec().setSchedulerName("volcano"));
        }
    }
}
