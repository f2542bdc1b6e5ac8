package dev.loadline.operator.disruption;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes what is ours on a pod that runs. Each patch first tests what it expects, so another's change always survives. */
@Singleton
public record PodWriter(KubernetesClient client) {
    private static final String COST = "/metadata/annotations/" + JsonPatch.escape(Keys.POD_DELETION_COST);
    private static final String HASH = "/metadata/labels/" + JsonPatch.escape(Keys.POD_TEMPLATE_HASH);
    private static final String DETACHED_FROM = "/metadata/annotations/" + JsonPatch.escape(Keys.DETACHED_FROM);

    /** From the cost that the pod is seen with. Null removes it. */
    public Reply setDeletionCost(PodView pod, @Nullable String cost) {
        ArrayNode patch = expecting(pod, COST, pod.deletionCost());
        add(patch, cost == null ? "remove" : "add", COST, cost);
        return send(pod, patch);
    }

    /** The ReplicaSet stays the pod's owner, so that the pod still goes with its Deployment. */
    public Reply detach(PodView pod) {
        String replicaSet = ControllerId.of(pod).name();
        return withCurrent(pod, current -> {
            ObjectMeta meta = current.getMetadata();
            String owner = "/metadata/ownerReferences/"
                    + Workloads.controllerOf(meta)
                            .map(meta.getOwnerReferences()::indexOf)
                            .orElse(0);
            ArrayNode patch = expecting(pod, HASH, Workloads.templateHashOf(replicaSet));
            add(patch, "test", owner + "/name", replicaSet);
            add(patch, "remove", HASH, null);
            patch.addObject()
                    .put("op", "replace")
                    .put("path", owner + "/controller")
                    .put("value", false);
            if (meta.getAnnotations().isEmpty()) {
                add(patch, "test", "/metadata/annotations", null);
                patch.addObject()
                        .put("op", "add")
                        .put("path", "/metadata/annotations")
                        .putObject("value");
            }
            add(patch, "add", DETACHED_FROM, replicaSet);
            return send(pod, patch);
        });
    }

    /** The ReplicaSet makes itself the controller again. To do that here would need a right that is gone once moves are off. */
    public Reply putBack(PodView pod) {
        String replicaSet = Objects.requireNonNull(pod.disruption().detachedFrom());
        ArrayNode patch = expecting(pod, DETACHED_FROM, replicaSet);
        add(patch, "remove", DETACHED_FROM, null);
        if (pod.labels().isEmpty()) {
            add(patch, "test", "/metadata/labels", null);
            patch.addObject().put("op", "add").put("path", "/metadata/labels").putObject("value");
        }
        if (pod.detached()) {
            add(patch, "add", HASH, Workloads.templateHashOf(replicaSet));
        }
        return send(pod, patch);
    }

    /** Reads the pod as it is now. The operator may list pods, and need not get them. */
    Reply withCurrent(PodView pod, Function<Pod, Reply> action) {
        try {
            return client
                    .pods()
                    .inNamespace(pod.namespace())
                    .withField("metadata.name", pod.name())
                    .list()
                    .getItems()
                    .stream()
                    .filter(current -> pod.uid().equals(current.getMetadata().getUid()))
                    .findFirst()
                    .map(action)
                    .orElse(new Reply(Result.GONE, ""));
        } catch (KubernetesClientException e) {
            return KubernetesEvictionApi.refusal(e);
        }
    }

    /** To the API server, a missing key equals null. */
    private static ArrayNode expecting(PodView pod, String path, @Nullable String value) {
        ArrayNode patch = JsonNodeFactory.instance.arrayNode();
        add(patch, "test", "/metadata/uid", pod.uid());
        add(patch, "test", path, value);
        return patch;
    }

    private static void add(ArrayNode patch, String op, String path, @Nullable String value) {
        patch.addObject().put("op", op).put("path", path).put("value", value);
    }

    private Reply send(PodView pod, ArrayNode patch) {
        try {
            client.pods()
                    .resource(Stubs.named(new Pod(), pod.namespace(), pod.name()))
                    .patch(JsonPatch.TYPE, patch.toString());
            return Reply.DONE;
        } catch (KubernetesClientException e) {
            return KubernetesEvictionApi.refusal(e);
        }
    }
}
