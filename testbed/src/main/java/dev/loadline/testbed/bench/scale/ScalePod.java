package dev.loadline.testbed.bench.scale;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.UUID;

/** What tells one made-up pod from another. */
record ScalePod(int id, int workload, String node) {
    static final int PODS_PER_WORKLOAD = 15;

    private static final int WORKLOADS_PER_NAMESPACE = 20;
    private static final PodStatus RUNNING =
            new PodStatusBuilder().withPhase("Running").build();
    /** As in scale/pod.yaml. */
    private static final PodSpec REQUESTS = new PodSpecBuilder()
            .withContainers(container("app", "100m", "256Mi"), container("proxy", "20m", "64Mi"))
            .build();

    private static Container container(String name, String cpu, String memory) {
        return new ContainerBuilder()
                .withName(name)
                .withNewResources()
                .addToRequests("cpu", new Quantity(cpu))
                .addToRequests("memory", new Quantity(memory))
                .endResources()
                .build();
    }

    String workloadName() {
        return "service-" + workload;
    }

    String templateHash() {
        return Integer.toHexString(workloadName().hashCode());
    }

    String namespace() {
        return "team-" + workload / WORKLOADS_PER_NAMESPACE;
    }

    String name() {
        return workloadName() + "-" + templateHash() + "-" + id;
    }

    String uid() {
        return new UUID(workload, id).toString();
    }

    /** Only what a simulated agent reads, since the benchmark holds one for every pod. */
    Pod forAgent() {
        var metadata = new ObjectMetaBuilder()
                .withUid(uid())
                .withNamespace(namespace())
                .withName(name())
                .addToLabels("pod-template-hash", templateHash())
                .addNewOwnerReference()
                .withKind("ReplicaSet")
                .withName(workloadName() + "-" + templateHash())
                .withController(true)
                .endOwnerReference();
        return new Pod("v1", "Pod", metadata.build(), REQUESTS, RUNNING);
    }
}
