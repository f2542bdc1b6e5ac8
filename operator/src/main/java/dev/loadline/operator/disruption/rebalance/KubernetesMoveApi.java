package dev.loadline.operator.disruption.rebalance;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.rebalance.MoveApi;
import dev.loadline.core.disruption.rebalance.MoveStatus;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.stats.RebalancingCondition;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.placement.WebhookProbe;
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
record KubernetesMoveApi(KubernetesClient client, NodeCache cluster, ControllerReader controllers, Clock clock)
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
        String question = knowingOfMove ? WebhookProbe.ABOUT_MOVE : WebhookProbe.ABOUT_HINTS;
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
}
