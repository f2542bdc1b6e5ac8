package dev.loadline.testbed.bench.scale;

import dev.loadline.api.Keys;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/** Made-up nodes and pods. Each is parsed from its own JSON, so that they share no strings, as off the wire. */
final class Population {
    static final KubernetesSerialization JSON = new KubernetesSerialization();
    static final int PODS_PER_WORKLOAD = 15;

    private static final int WORKLOADS_PER_NAMESPACE = 20;
    private static final String POD =
            JSON.asJson(JSON.<Pod>unmarshal(Population.class.getResourceAsStream("/scale/pod.yaml")));

    private Population() {}

    static FakeNode node(int index) {
        return FakeNode.named("node-" + index)
                .withCores(16 << (index % 3))
                .withMemoryGib(64 << (index % 3))
                .inZone("zone-" + index % 5)
                .withLabel("topology.kubernetes.io/region", "region-1")
                .withLabel("node.kubernetes.io/instance-type", "type-" + index % 3)
                .withLabel("example.com/pool", "pool-" + index % 10)
                .withLabel("example.com/instance-id", UUID.randomUUID().toString());
    }

    static String namespace(int workload) {
        return "team-" + workload / WORKLOADS_PER_NAMESPACE;
    }

    /** A quarter of the workloads spread over zones, and another quarter keep their pods on different nodes. */
    static Pod pod(int workload, int id, String node, Instant created) {
        String name = "service-" + workload;
        Pod pod = JSON.unmarshal(
                POD.replace("@WORKLOAD@", name)
                        .replace("@NAMESPACE@", namespace(workload))
                        .replace("@HASH@", Integer.toHexString(name.hashCode()))
                        .replace("@ID@", Integer.toString(id))
                        .replace("@UID@", UUID.randomUUID().toString())
                        .replace("@NODE@", node)
                        .replace(
                                "@TIME@",
                                created.truncatedTo(ChronoUnit.SECONDS).toString()),
                Pod.class);
        LabelSelector siblings = new LabelSelectorBuilder()
                .addToMatchLabels("app.kubernetes.io/name", name)
                .build();
        if (workload % 4 == 1) {
            pod.getSpec()
                    .setTopologySpreadConstraints(List.of(new TopologySpreadConstraintBuilder()
                            .withMaxSkew(1)
                            .withTopologyKey("topology.kubernetes.io/zone")
                            .withWhenUnsatisfiable("ScheduleAnyway")
                            .withLabelSelector(siblings)
                            .build()));
        } else if (workload % 4 == 2) {
            pod.getSpec()
                    .setAffinity(new AffinityBuilder()
                            .withNewPodAntiAffinity()
                            .addNewRequiredDuringSchedulingIgnoredDuringExecution()
                            .withTopologyKey("kubernetes.io/hostname")
                            .withLabelSelector(siblings)
                            .endRequiredDuringSchedulingIgnoredDuringExecution()
                            .endPodAntiAffinity()
                            .build());
        }
        return pod;
    }

    /** The pod as its controller submits it. */
    static Pod unborn(Pod pod) {
        pod.getMetadata().setUid(null);
        pod.getMetadata().setName(null);
        pod.getMetadata().setResourceVersion(null);
        pod.getMetadata().setCreationTimestamp(null);
        pod.getMetadata().getAnnotations().keySet().removeIf(key -> key.startsWith(Keys.GROUP));
        pod.getSpec().setNodeName(null);
        pod.setStatus(null);
        return pod;
    }
}
