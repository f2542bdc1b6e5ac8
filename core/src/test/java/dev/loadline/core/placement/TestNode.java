package dev.loadline.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.LoadPolicySpec;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.common.Stubs;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A node and its stats, which go through the operator's own conversions. */
public final class TestNode {
    private final TestCluster scene;
    private final Node node;
    private final Map<String, Object> cpu = new HashMap<>(Map.of("cores", 8, "percent", 0));
    private final Map<String, Object> memory = new HashMap<>(Map.of("total", "32Gi", "percent", 0));
    private final Map<String, Object> status = new HashMap<>(Map.of("cpu", cpu, "memory", memory));
    private boolean fresh = true;
    private boolean measured = true;
    private boolean overloaded;
    private boolean dryRun;
    private String policy = "{}";

    TestNode(TestCluster scene, String name) {
        this.scene = scene;
        node = TestCluster.parse("""
                metadata: {name: %1$s, uid: %1$s, resourceVersion: "1", labels: {kubernetes.io/hostname: %1$s}}
                spec: {}
                status: {conditions: [{type: Ready, status: "True"}]}
                """.formatted(name), Node.class);
        offers("cpu", "8").offers("memory", "32Gi").offers("pods", "110");
    }

    public TestNode offers(String resource, String amount) {
        node.getStatus().getAllocatable().put(resource, new Quantity(amount));
        node.getStatus().getCapacity().put(resource, new Quantity(amount));
        return this;
    }

    public TestNode cores(int count) {
        return offers("cpu", Integer.toString(count)).cpu("cores", count);
    }

    public TestNode cpu(int percent) {
        return cpu("percent", percent);
    }

    public TestNode cpu(String field, Object value) {
        cpu.put(field, value);
        return this;
    }

    public TestNode memory(String field, Object value) {
        memory.put(field, value);
        return this;
    }

    public TestNode status(String field, Object value) {
        status.put(field, value);
        return this;
    }

    public TestNode lists(Pod pod, String cores) {
        var meta = pod.getMetadata();
        return status("pods", List.of(Map.of("namespace", meta.getNamespace(), "name", meta.getName(), "cpu", cores)));
    }

    public TestNode workload(String name, int pods, String meanCores) {
        return status("workloads", List.of(Map.of("namespace", "shop", "name", name, "pods", pods, "cpu", meanCores)));
    }

    public TestNode label(String key, String value) {
        node.getMetadata().getLabels().put(key, value);
        return this;
    }

    public TestNode zone(String zone) {
        return label(TestCluster.ZONE, zone);
    }

    public TestNode taint(String key, String effect) {
        node.getSpec().getTaints().add(new Taint(effect, key, null, null));
        return this;
    }

    public TestNode edit(Consumer<Node> change) {
        change.accept(node);
        return this;
    }

    /** From the YAML of a LoadPolicy's spec. */
    public TestNode policy(String spec) {
        policy = spec;
        return this;
    }

    public TestNode stale() {
        fresh = false;
        return this;
    }

    public TestNode withoutStats() {
        measured = false;
        return stale();
    }

    public TestNode allocatable(String resource, String amount) {
        node.getStatus().getAllocatable().put(resource, new Quantity(amount));
        return this;
    }

    public TestNode overloaded() {
        overloaded = true;
        return this;
    }

    public TestNode dryRun() {
        dryRun = true;
        return this;
    }

    public TestNode report() {
        NodeCache nodes = scene.state.nodes();
        String name = node.getMetadata().getName();
        if (dryRun || !policy.equals("{}")) {
            String policyName = "p" + (policy + dryRun).hashCode();
            var spec = TestCluster.parse(policy, LoadPolicySpec.class);
            spec.dryRun = dryRun;
            spec.nodeSelector = new LabelSelector(List.of(), Map.of("policy", policyName));
            label("policy", policyName);
            nodes.putPolicy(object(policyName, "spec", spec));
        }
        nodes.putNode(node);
        status.put("sampledAt", scene.now.toString());
        status.put(
                "assessment",
                Map.of(
                        "since",
                        scene.now.toString(),
                        "overloadedBy",
                        overloaded ? List.of("cpu") : List.of(),
                        "staleSample",
                        fresh ? "" : scene.now.toString()));
        if (measured) {
            nodes.putStats(object(name, "status", status));
            assertThat(nodes.node(name).orElseThrow().stats().problem()).isNull();
        } else {
            nodes.removeStats(name);
        }
        return this;
    }

    private static GenericKubernetesResource object(String name, String field, Object value) {
        var object = Stubs.named(new GenericKubernetesResource(), null, name);
        object.setAdditionalProperty(field, value);
        return object;
    }
}
