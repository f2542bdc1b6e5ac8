package dev.loadline.operator.disruption;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.move.MoveApi;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.stats.RebalancingCondition;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.placement.WebhookProbe;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.kube.CustomResources;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** {@link MoveApi} on the real API server. */
@Singleton
record KubernetesMoveApi(
        KubernetesClient client,
        NodeCache cluster,
        ControllerReader controllers,
        PodWriter pods,
        KubernetesEvictionApi evictions,
        WriteGate gate,
        Clock clock)
        implements MoveApi {
    private static final Logger LOG = Logger.getLogger(KubernetesMoveApi.class);

    @Override
    public Optional<ControllerState> recentController(ControllerId id) {
        return controllers.recent(id);
    }

    @Override
    public Optional<ControllerState> currentController(ControllerId id) {
        return controllers.current(id);
    }

    /** A dry run on the node's stats object takes the way that a new pod does, and needs no right to create one. */
    @Override
    public boolean webhookSteers(String node, boolean knowingOfMove) {
        String question = WebhookProbe.question(knowingOfMove);
        PatchContext dryRun = new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withDryRun(List.of("All"))
                .build();
        try {
            GenericKubernetesResource answer = CustomResources.statsNamed(client, node)
                    .patch(dryRun, "{\"metadata\": {\"labels\": {\"%s\": \"%s\"}}}".formatted(Keys.PROBE, question));
            return WebhookProbe.YES.equals(answer.getMetadata().getLabels().get(Keys.PROBE));
        } catch (KubernetesClientException e) {
            LOG.warnf("Cannot probe the webhook, so no pod is moved: %s", e.getMessage());
            return false;
        }
    }

    @Override
    public void setStatus(StatsView stats, @Nullable MoveStatus status) {
        RebalancingCondition stored = stats.rebalancing();
        var patch = new JsonPatch(stats.resourceVersion());
        if (stored != null) {
            patch.remove("/status/conditions/" + stored.index());
        }
        if (status != null) {
            patch.put(
                    "/status/conditions/-",
                    new ConditionBuilder()
                            .withType(RebalancingCondition.TYPE)
                            .withStatus(status.reason().equals(MoveStatus.MOVING) ? "True" : "False")
                            .withReason(status.reason())
                            .withMessage(status.message())
                            .withLastTransitionTime(clock.instant()
                                    .truncatedTo(ChronoUnit.SECONDS)
                                    .toString())
                            .build());
        }
        try {
            cluster.refreshStats(CustomResources.statsNamed(client, stats.name())
                    .subresource("status")
                    .patch(JsonPatch.TYPE, patch.json()));
        } catch (KubernetesClientException e) {
            LOG.debugf("Cannot write the condition of %s: %s", stats.name(), e.getMessage());
        }
    }

    @Override
    public Reply detach(PodView pod) {
        return gate.allowsOn(WriteGate.Write.MOVE, pod.nodeName())
                ? pods.detach(pod)
                : new Reply(Result.FAILED, "this replica may no longer move pods off its node");
    }

    @Override
    public Reply putBack(PodView pod) {
        Reply reply = pods.putBack(pod);
        if (reply.result() == Result.FAILED) {
            LOG.warnf(
                    "Cannot put %s back into its ReplicaSet, and will keep trying: %s", pod.fullName(), reply.detail());
        }
        return reply;
    }

    @Override
    public Reply evictDetached(PodView pod) {
        return pods.withCurrent(
                pod,
                current -> PodViews.of(current).detached()
                        ? evictions.evict(pod, current.getMetadata().getResourceVersion())
                        : new Reply(Result.GONE, ""));
    }

    @Override
    public Reply setDeletionCost(PodView pod, @Nullable String cost) {
        return pods.setDeletionCost(pod, cost);
    }
}
