package dev.loadline.operator.disruption.scaledown;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.loadline.api.Keys;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.disruption.scaledown.DeletionCosts;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** Adds and removes our deletion cost. A patch first tests the value that it expects, so another's always survives. */
@Singleton
class DeletionCostWriter {
    private static final String PATH = "/metadata/annotations/" + JsonPatch.escape(Keys.POD_DELETION_COST);

    private final KubernetesClient client;

    DeletionCostWriter(KubernetesClient client) {
        this.client = client;
    }

    /** Fails if the pod has a cost, or if another pod has taken its name. */
    void add(String namespace, String name, String uid) {
        ArrayNode patch = expecting(uid, null);
        patch.addObject().put("op", "add").put("path", PATH).put("value", DeletionCosts.OURS);
        send(namespace, name, patch);
    }

    /** Fails if the pod's cost is not ours. */
    void remove(String namespace, String name, String uid) {
        ArrayNode patch = expecting(uid, DeletionCosts.OURS);
        patch.addObject().put("op", "remove").put("path", PATH);
        send(namespace, name, patch);
    }

    /** To the API server, a missing key equals null. */
    private static ArrayNode expecting(String uid, @Nullable String cost) {
        ArrayNode patch = JsonNodeFactory.instance.arrayNode();
        patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", uid);
        patch.addObject().put("op", "test").put("path", PATH).put("value", cost);
        return patch;
    }

    private void send(String namespace, String name, ArrayNode patch) {
        try {
            client.pods().resource(Stubs.named(new Pod(), namespace, name)).patch(JsonPatch.TYPE, patch.toString());
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
