package dev.loadline.testbed.bench.replay.api;

import dev.loadline.api.Keys;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.Map;

/** The objects that a replay creates. */
final class Manifests {
    /** On a slice's nodes, and in its pods' node selector. */
    static final String SLICE_LABEL = "replay";

    static final String WORKLOAD_LABEL = "app";

    /** On a namespace: whether the webhook is called for its pods. */
    static final String REVIEWED_LABEL = "reviewed";

    /** So much that memory decides nothing. */
    private static final int MEMORY_GIB_PER_CORE = 64;

    private static final int MAX_PODS = 1000;

    private Manifests() {}

    static Namespace namespace(String name, Map<String, String> labels) {
        return new NamespaceBuilder()
                .withNewMetadata()
                .withName(name)
                .withLabels(labels)
                .endMetadata()
                .build();
    }

    static FakeNode node(String slice, int index, int cores) {
        String name = "%s-n%02d".formatted(slice, index);
        return FakeNode.named(name)
                .withCores(cores)
                .withMemoryGib(cores * MEMORY_GIB_PER_CORE)
                .withMaxPods(MAX_PODS)
                .withLabel(SLICE_LABEL, slice)
                .withLabel(Keys.NODE, Keys.nodeLabelValue(name));
    }

    /** It has the default strategy: a rolling update, with a quarter of surge and a quarter unavailable. */
    static Deployment deployment(String slice, Workload workload) {
        var labels = Map.of(WORKLOAD_LABEL, workload.name());
        return new DeploymentBuilder()
                .withNewMetadata()
                .withNamespace(slice)
                .withName(workload.name())
                .endMetadata()
                .withNewSpec()
                .withReplicas(workload.replicas())
                // This value turns the deadline off, and with it the writes that report progress.
                .withProgressDeadlineSeconds(Integer.MAX_VALUE)
                .withNewSelector()
                .withMatchLabels(labels)
                .endSelector()
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(labels)
                .endMetadata()
                .withSpec(podSpec(Map.of(SLICE_LABEL, slice), workload.requestMillicores()))
                .endTemplate()
                .endSpec()
                .build();
    }

    /** A pod that only that node can take. */
    static Pod probe(String namespace, String node) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName("probe")
                .endMetadata()
                .withSpec(podSpec(Map.of(Keys.NODE, node), 0))
                .build();
    }

    private static PodSpec podSpec(Map<String, String> nodeSelector, long millicores) {
        return new PodSpecBuilder()
                .withNodeSelector(nodeSelector)
                .withTerminationGracePeriodSeconds(0L)
                .addNewContainer()
                .withName("app")
                .withImage("app")
                .withNewResources()
                .withRequests(Map.of("cpu", new Quantity(Math.max(1, millicores) + "m")))
                .endResources()
                .endContainer()
                .build();
    }
}
