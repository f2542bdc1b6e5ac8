package dev.loadline.operator.nodeload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.stats.Assessments;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.ValidCondition;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.operator.kube.CustomResources;
import dev.loadline.operator.kube.JsonPatch;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Writes the operator's parts of a stats object. Each call fails with a conflict if the object has changed. */
@Singleton
record StatsWriter(KubernetesClient client, Clock clock) {
    /** With the Node as its owner, the object goes when the node does. */
    public GenericKubernetesResource adopt(StatsView stats, NodeView node, JsonNode spec) {
        var patch = new JsonPatch(stats.resourceVersion());
        patch.put(
                "/metadata/ownerReferences",
                List.of(new OwnerReferenceBuilder()
                        .withApiVersion("v1")
                        .withKind("Node")
                        .withName(node.name())
                        .withUid(node.uid())
                        .build()));
        patch.put("/spec", spec);
        return resource(stats.name()).patch(JsonPatch.TYPE, patch.json());
    }

    public GenericKubernetesResource store(StatsView stats, Verdict verdict) {
        var patch = new JsonPatch(stats.resourceVersion());
        patch.put("/status/assessment", Assessments.of(verdict));
        if (stats.verdict() == null || !Objects.equals(stats.problem(), stats.reportedProblem())) {
            patch.put("/status/conditions", List.of(ValidCondition.condition(stats.problem(), null, clock.instant())));
        }
        return resource(stats.name()).subresource("status").patch(JsonPatch.TYPE, patch.json());
    }

    public void delete(StatsView stats) {
        resource(stats.name()).lockResourceVersion(stats.resourceVersion()).delete();
    }

    public Optional<GenericKubernetesResource> fetch(String name) {
        return Optional.ofNullable(resource(name).get());
    }

    private Resource<GenericKubernetesResource> resource(String name) {
        return CustomResources.statsNamed(client, name);
    }
}
