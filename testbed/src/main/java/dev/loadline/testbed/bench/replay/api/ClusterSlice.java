package dev.loadline.testbed.bench.replay.api;

import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.operator.disruption.PodWriter;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One replay's part of the control plane: a namespace, and nodes that only its pods select. A replay waits until the real scheduler has bound every pod that comes of a change, so simulated time never runs ahead of the cluster.
 */
public final class ClusterSlice implements AutoCloseable {
    private final KubernetesClient client;
    private final String name;
    private final Namespace namespace;
    private final List<FakeNode> nodes;
    private final BlockingQueue<Pod> bound;
    private final Map<String, List<NodeTaint>> taints = new HashMap<>();
    private int rollouts;

    ClusterSlice(
            KubernetesClient client, String name, List<Integer> nodeCores, boolean hinted, BlockingQueue<Pod> bound) {
        this.client = client;
        this.name = name;
        this.bound = bound;
        namespace = client.resource(Manifests.namespace(name, hinted)).create();
        nodes = IntStream.range(0, nodeCores.size())
                .mapToObj(index -> Manifests.node(name, index, nodeCores.get(index)))
                .toList();
        nodes.forEach(node -> client.resource(node.toNode()).create());
        // The scheduler hears of nodes in order, so once it has used the last it knows them all.
        var probe = client.resource(
                Manifests.probe(name, nodes.get(nodes.size() - 1).name()));
        probe.create();
        awaitBound(1);
        probe.delete();
    }

    public Namespace namespace() {
        return namespace;
    }

    public List<FakeNode> nodes() {
        return nodes;
    }

    /** Returns the Deployment's pods. */
    public List<Pod> create(Workload workload) {
        client.resource(Manifests.deployment(name, workload)).create();
        return awaitBound(workload.replicas());
    }

    /** Returns the new revision's pods. */
    public List<Pod> rollOut(Workload workload) {
        var metadata = Map.of("annotations", Map.of("rollout", Integer.toString(++rollouts)));
        MergePatch.send(
                client,
                "/apis/apps/v1/namespaces/%s/deployments/%s".formatted(name, workload.name()),
                Map.of("spec", Map.of("template", Map.of("metadata", metadata))));
        return awaitBound(workload.replicas());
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

    /** Returns the first of these pods to go. */
    public String awaitDeletion(List<String> pods) {
        return Wait.patiently("one of " + pods + " to go")
                .until(
                        () -> pods.stream()
                                .filter(pod -> client.pods()
                                                .inNamespace(name)
                                                .withName(pod)
                                                .get()
                                        == null)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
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

    public List<Pod> awaitBound(int count) {
        var pods = new ArrayList<Pod>();
        try {
            while (pods.size() < count) {
                Pod pod = bound.poll(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
                if (pod == null) {
                    throw new IllegalStateException("%s: only %d of %d pods were bound; see testbed/target/clusters"
                            .formatted(name, pods.size(), count));
                }
                pods.add(pod);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
        return pods;
    }
}
