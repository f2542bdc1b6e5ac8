package dev.loadline.operator.nodeload;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.nodeload.LabelsAndTaints;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets our labels and taints on a node, and touches nothing else. */
@Singleton
public record NodeWriter(KubernetesClient client) {
    /** Fails with a conflict if the node has changed since {@code node} was read. */
    public Node mark(NodeView node, LabelsAndTaints wanted) {
        LabelsAndTaints present = LabelsAndTaints.on(node);
        var patch = new JsonPatch(node.resourceVersion());
        if (node.labels().isEmpty()) {
            patch.put("/metadata/labels", Map.of());
        }
        present.labels().keySet().stream()
                .filter(key -> !wanted.labels().containsKey(key))
                .forEach(key -> patch.remove(labelPath(key)));
        wanted.labels().forEach((key, value) -> patch.put(labelPath(key), value));
        if (!present.taints().equals(wanted.taints())) {
            replaceTaints(patch, node.taints(), wanted.taints());
        }
        return client.nodes()
                .resource(Stubs.named(new Node(), null, node.name()))
                .patch(JsonPatch.TYPE, patch.json());
    }

    public Optional<Node> fetch(String name) {
        return Optional.ofNullable(client.nodes().withName(name).get());
    }

    /** By index, so that other taints keep the fields that our view of them lacks. */
    private static void replaceTaints(JsonPatch patch, List<NodeTaint> all, List<NodeTaint> wanted) {
        if (all.isEmpty()) {
            patch.put("/spec/taints", List.of());
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            if (Keys.isOurTaint(all.get(i).key())) {
                patch.remove("/spec/taints/" + i);
            }
        }
        wanted.forEach(taint -> patch.put("/spec/taints/-", taint));
    }

    private static String labelPath(String key) {
        return "/metadata/labels/" + JsonPatch.escape(key);
    }
}
