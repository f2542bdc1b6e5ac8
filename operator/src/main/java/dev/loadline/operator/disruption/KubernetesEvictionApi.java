package dev.loadline.operator.disruption;

import dev.loadline.api.PastEviction;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.kube.CustomResources;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The Eviction API, one request a call. Fabric8's own {@code evict} will not do. Its client sends a request again
 * on a 429 or a 500, which here are answers and not faults, so a pod could go long after the decision was
 * made. It then turns every 429 into {@code false}, which loses the budget's name and hides plain throttling.
 */
@Singleton
public class KubernetesEvictionApi implements EvictionApi {
    private final NodeCache nodes;
    private final Predicate<PodView> mayEvict;

    private final KubernetesClient client;

    @Inject
    KubernetesEvictionApi(KubernetesClient client, NodeCache nodes, WriteGate gate) {
        this(client, nodes, pod -> gate.allowsOn(WriteGate.Write.EVICTION, pod.nodeName()));
    }

    KubernetesEvictionApi(KubernetesClient client, NodeCache nodes, Predicate<PodView> mayEvict) {
        this.mayEvict = mayEvict;
        this.nodes = nodes;
        var once = new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .build();
        this.client = client.newClient(once).adapt(KubernetesClient.class);
    }

    @Override
    public Reply dryRun(PodView pod) {
        return send(pod, null, List.of("All"));
    }

    @Override
    public Reply evict(PodView pod) {
        return evict(pod, null);
    }

    /** With a version, it is {@code GONE} if the pod has changed since. */
    Reply evict(PodView pod, @Nullable String resourceVersion) {
        return mayEvict.test(pod)
                ? send(pod, resourceVersion, List.of())
                : new Reply(Result.FAILED, "this replica may no longer evict from its node");
    }

    @Override
    public Reply store(StatsView stats, List<PastEviction> evictions) {
        var patch = new JsonPatch(stats.resourceVersion());
        patch.put("/status/evictions", evictions);
        try {
            nodes.refreshStats(CustomResources.statsNamed(client, stats.name())
                    .subresource("status")
                    .patch(JsonPatch.TYPE, patch.json()));
            return Reply.DONE;
        } catch (KubernetesClientException e) {
            return refusal(e);
        }
    }

    private Reply send(PodView pod, @Nullable String resourceVersion, List<String> dryRun) {
        Eviction eviction = new EvictionBuilder()
                .withNewMetadata()
                .withNamespace(pod.namespace())
                .withName(pod.name())
                .endMetadata()
                .withDeleteOptions(new DeleteOptionsBuilder()
                        .withDryRun(dryRun)
                        .withNewPreconditions(resourceVersion, pod.uid())
                        .build())
                .build();
        // In the query too: that is where admission webhooks learn that they must have no side effects.
        String path = "/api/v1/namespaces/%s/pods/%s/eviction%s"
                .formatted(pod.namespace(), pod.name(), dryRun.isEmpty() ? "" : "?dryRun=All");
        try {
            client.raw(path, "POST", eviction);
            return Reply.DONE;
        } catch (KubernetesClientException e) {
            return refusal(e);
        }
    }

    public static Reply refusal(KubernetesClientException e) {
        Status status = e.getStatus();
        if (status == null) {
            return new Reply(Result.FAILED, "the API server did not answer");
        }
        if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND || e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
            return new Reply(Result.GONE, "");
        }
        if (status.getDetails() != null) {
            for (var cause : status.getDetails().getCauses()) {
                if ("DisruptionBudget".equals(cause.getReason())) {
                    return new Reply(Result.BLOCKED, String.valueOf(cause.getMessage()));
                }
            }
        }
        String message = String.valueOf(status.getMessage());
        return message.contains("more than one PodDisruptionBudget")
                ? new Reply(Result.BLOCKED, message)
                : new Reply(Result.FAILED, "the API server answered " + e.getCode() + ": " + message);
    }
}
