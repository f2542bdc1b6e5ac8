package dev.loadline.operator.placement.annotation;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.operator.kube.RateLimiter;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a hint on a pod that already exists. */
@Singleton
public class PodAnnotationWriter {
    private static final int PER_SECOND = 20;

    private final KubernetesClient client;
    private final RateLimiter limit;
    private final RateLimiter missedLimit;

    PodAnnotationWriter(KubernetesClient client, Clock clock) {
        this.client = client;
        limit = new RateLimiter(PER_SECOND, Duration.ofSeconds(5), clock);
        missedLimit = new RateLimiter(PER_SECOND, Duration.ofSeconds(5), clock);
    }

    /** A pod that the webhook just missed does not wait behind the thousands that a first start can find. */
    Duration reserveTurn(boolean justMissed) {
        return (justMissed ? missedLimit : limit).reserve();
    }

    /** Fails if another pod has taken the name. */
    void write(PodView pod, Map<String, @Nullable String> changes) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ObjectNode annotations =
                patch.putObject("metadata").put("uid", pod.uid()).putObject("annotations");
        changes.forEach(annotations::put);
        try {
            client.pods()
                    .resource(Stubs.named(new Pod(), pod.namespace(), pod.name()))
                    .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
