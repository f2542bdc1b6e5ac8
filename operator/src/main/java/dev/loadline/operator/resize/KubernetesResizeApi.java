package dev.loadline.operator.resize;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.resize.ResizeApi;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.operator.disruption.KubernetesEvictionApi;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link ResizeApi} on the real API server. Each patch names the pod's UID, so none reaches a later pod of that name. */
public record KubernetesResizeApi(KubernetesClient client) implements ResizeApi {

    @Override
    public Reply keepOriginal(PodView pod, @Nullable String annotation) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata")
                .put("uid", pod.uid())
                .putObject("annotations")
                .put(Keys.ORIGINAL_REQUESTS, annotation);
        return send(
                () -> client.pods().resource(stub(pod)).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }

    @Override
    public Reply resize(PodView pod, List<RequestChange> changes) {
        ArrayNode patch = JsonNodeFactory.instance.arrayNode();
        patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", pod.uid());
        RequestChange.addTo(patch, changes, pod);
        return send(
                () -> client.pods().resource(stub(pod)).subresource("resize").patch(JsonPatch.TYPE, patch.toString()));
    }

    private static Pod stub(PodView pod) {
        return Stubs.named(new Pod(), pod.namespace(), pod.name());
    }

    private static Reply send(Runnable patch) {
        try {
            patch.run();
            return Reply.DONE;
        } catch (KubernetesClientException e) {
            return KubernetesEvictionApi.refusal(e);
        }
    }
}
