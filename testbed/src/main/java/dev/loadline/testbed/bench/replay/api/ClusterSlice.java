package dev.loadline.testbed.bench.replay.api;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.operator.disruption.PodWriter;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One replay's part of the control plane: a namespace, and nodes that only its pods select. */
public final class ClusterSlice implements AutoCloseable {
    private static final String REVISION = "rollout";

    private final KubernetesClient client;
    private final String name;
    private final Namespace namespace;
    private final List<FakeNode> nodes;
    private final BlockingQueue<PodEvent> events;
    private final Map<String, List<NodeTaint>> taints = new HashMap<>();

    /** A pod was created or bound, or is gone. */
    public record PodEvent(Pod pod, boolean gone) {}

    ClusterSlice(
            KubernetesClient client,
            String name,
            List<Integer> nodeCores,
            Map<String, String> labels,
            BlockingQueue<PodEvent> events) {
        this.client = client;
        this.name = name;
        this.events = events;
        namespace = client.resource(Manifests.namespace(name, labels)).create();
        nodes = IntStream.range(0, nodeCores.size())
                .mapToObj(index -> Manifests.node(name, index, nodeCores.get(index)))
                .toList();
        nodes.forEach(node -> client.resource(node.toNode()).create());
        // The scheduler hears of nodes in order, so once it has used the last it knows them all.
        var probe = client.resource(
                Manifests.probe(name, nodes.get(nodes.size() - 1).name()));
        probe.create();
        PodEvent event;
        do {
            event = nextEvent(() -> "the probe");
        } while (event.pod().getSpec().getNodeName() == null);
        probe.delete();
    }

    public Namespace namespace() {
        return namespace;
    }

    public List<FakeNode> nodes() {
        return nodes;
    }

    public boolean isHinted() {
        return namespace.getMetadata().getLabels().containsKey(Keys.HINTS);
    }

    /** The index must be new. */
    public FakeNode addNode(int index, int cores) {
        FakeNode node = Manifests.node(name, index, cores);
        client.resource(node.toNode()).create();
        return node;
    }

    public void cordon(String node) {
        MergePatch.send(client, "/api/v1/nodes/" + node, Map.of("spec", Map.of("unschedulable", true)));
    }

    public void removeNode(String node) {
        client.nodes().withName(node).delete();
    }

    public Deployment deploymentOf(Workload workload) {
        return Manifests.deployment(name, workload);
    }

    /** Its pods are of revision 0. */
    public void create(Workload workload) {
        client.resource(deploymentOf(workload)).create();
    }

    public void rollOut(Workload workload, int revision) {
        var metadata = Map.of("annotations", Map.of(REVISION, Integer.toString(revision)));
        MergePatch.send(
                client,
                "/apis/apps/v1/namespaces/%s/deployments/%s".formatted(name, workload.name()),
                Map.of("spec", Map.of("template", Map.of("metadata", metadata))));
    }

    public static int revisionOf(Pod pod) {
        return Integer.parseInt(pod.getMetadata().getAnnotations().getOrDefault(REVISION, "0"));
    }

    public static String workloadOf(Pod pod) {
        return Objects.requireNonNull(pod.getMetadata().getLabels().get(Manifests.WORKLOAD_LABEL));
    }

    /** As a kubelet would. */
    public void setReady(String pod) {
        var ready = Map.of("type", "Ready", "status", "True");
        MergePatch.send(
                client,
                "/api/v1/namespaces/%s/pods/%s/status".formatted(name, pod),
                Map.of("status", Map.of("phase", "Running", "conditions", List.of(ready))));
    }

    public void evict(String pod) {
        var metadata = Map.of("namespace", name, "name", pod);
        client.raw(
                "/api/v1/namespaces/%s/pods/%s/eviction".formatted(name, pod),
                "POST",
                Map.of("apiVersion", "policy/v1", "kind", "Eviction", "metadata", metadata));
    }

    /** Changes a pod by the operator's own patch. */
    public void write(Function<PodWriter, Reply> change) {
        Reply reply = change.apply(new PodWriter(client));
        if (!reply.equals(Reply.DONE)) {
            throw new IllegalStateException(name + ": a pod could not be changed: " + reply);
        }
    }

    public KubernetesClient client() {
        return client;
    }

    /** Writes only if that changes something. */
    public void setTaints(String node, List<NodeTaint> wanted) {
        if (!wanted.equals(taints.getOrDefault(node, List.of()))) {
            MergePatch.send(client, "/api/v1/nodes/" + node, Map.of("spec", Map.of("taints", wanted)));
            taints.put(node, wanted);
        }
    }

    /** Takes the nodes out of the scheduler's way. Deleting the pods too would cost as much as creating them. */
    @Override
    public void close() {
        client.nodes().withLabel(Manifests.SLICE_LABEL, name).delete();
    }

    /** Waits for it. They come in the order in which they happened. */
    public PodEvent nextEvent(Supplier<String> awaited) {
        try {
            PodEvent event = events.poll(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (event == null) {
                throw new IllegalStateException(
                        "%s: waited in vain for %s; see testbed/target/clusters".formatted(name, awaited.get()));
            }
            return event;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }
}
