package dev.loadline.operator.policy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.core.cache.StoredStatuses;
import dev.loadline.core.common.FieldReader;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.kube.CacheEventSource;
import dev.loadline.operator.kube.CustomResources;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;

/** Keeps a status true by polling memory, so that changes on a thousand nodes make one write and not a thousand. */
@Singleton
class StatusUpdater {
    static final Duration RESYNC = Duration.ofSeconds(30);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration POLL = Duration.ofSeconds(3);
    private static final Duration UNTIL_KNOWN = Duration.ofSeconds(1);

    private final KubernetesClient client;
    private final WriteGate gate;

    interface Wanted<S> {
        /** Absent if the cache holds another generation. */
        Optional<S> status(String name, long generation, S stored);
    }

    StatusUpdater(KubernetesClient client, WriteGate gate) {
        this.client = client;
        this.gate = gate;
    }

    /** Queues each object as it comes or gets a new spec. From then on {@link #next} asks for it again. */
    static void feed(CacheEventSource<?> queue, StoredStatuses statuses) {
        statuses.listen(
                name -> statuses.get(name).ifPresentOrElse(stored -> queue.enqueue(name), () -> queue.forget(name)));
    }

    <S, R extends HasMetadata> UpdateControl<R> next(
            R named, StoredStatuses statuses, Class<S> statusType, Wanted<S> wanted) {
        String name = named.getMetadata().getName();
        StoredStatuses.Stored stored = statuses.get(name).orElse(null);
        if (stored == null) {
            return UpdateControl.noUpdate();
        }
        S present = read(stored, statusType);
        Optional<S> status =
                gate.allows(Write.NODE_LOAD) ? wanted.status(name, stored.generation(), present) : Optional.empty();
        if (status.isPresent() && !JSON.valueToTree(status.get()).equals(JSON.valueToTree(present))) {
            write(named, stored.resourceVersion(), status.get());
        }
        return UpdateControl.<R>noUpdate().rescheduleAfter(status.isPresent() ? POLL : UNTIL_KNOWN);
    }

    /** A status that cannot be read is overwritten. */
    private static <S> S read(StoredStatuses.Stored stored, Class<S> type) {
        try {
            return FieldReader.read("status", stored.status(), type);
        } catch (IllegalArgumentException e) {
            return FieldReader.read("status", null, type);
        }
    }

    /** Untyped, so that the reply is read whatever its spec holds. */
    private void write(HasMetadata named, String resourceVersion, Object status) {
        var patch = new JsonPatch(resourceVersion);
        patch.put("/status", client.getKubernetesSerialization().convertValue(status, Object.class));
        try {
            CustomResources.named(client, named.getClass(), named.getMetadata().getName())
                    .subresource("status")
                    .patch(JsonPatch.TYPE, patch.json());
        } catch (KubernetesClientException e) {
            // It has changed or gone, and the next poll sees which.
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
