package dev.loadline.testbed.bench.scale;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.Stubs;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.advice.LoadlineAdvice;
import dev.loadline.testbed.bench.advice.MadeUpUsage;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Stores workloads of two containers, each with the eight days that the core has learned from made-up load. */
final class StoredAdviceFiller {
    private final Testbed bed;
    private final ObjectNode status;
    private int stored;

    StoredAdviceFiller(Testbed bed) {
        this.bed = bed;
        var learned = new LoadlineAdvice(MadeUpUsage.of(1, 1));
        learned.play();
        status = bed.client().getKubernetesSerialization().convertValue(learned.firstStatus(), ObjectNode.class);
        ArrayNode containers = status.withArrayProperty("containers");
        containers.add(containers.get(0).<ObjectNode>deepCopy().put("name", "proxy"));
    }

    void fillTo(int workloads) {
        List<ScalePod> added = IntStream.range(stored, workloads)
                .mapToObj(id -> new ScalePod(id, id, ""))
                .toList();
        added.stream()
                .map(ScalePod::namespace)
                .distinct()
                .forEach(name -> bed.client()
                        .resource(Stubs.named(new Namespace(), null, name))
                        .create());
        added.parallelStream().forEach(this::store);
        stored = workloads;
    }

    private void store(ScalePod pod) {
        ObjectNode own = status.deepCopy().put("pods", 1 + pod.id() % ScalePod.PODS_PER_WORKLOAD);
        own.withObjectProperty("workload").put("name", pod.workloadName());
        bed.client()
                .raw(
                        "/apis/loadline.dev/v1alpha1/namespaces/%s/workloadresourcestats".formatted(pod.namespace()),
                        "POST",
                        Map.of(
                                "apiVersion",
                                "loadline.dev/v1alpha1",
                                "kind",
                                "WorkloadResourceStats",
                                "metadata",
                                Map.of("name", "deployment-" + pod.workloadName()),
                                "status",
                                own));
    }
}
