package dev.loadline.core.disruption.guard;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.TestPods;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.InstallOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One pod in breach on its node, which would be evicted until a test changes something. */
final class TestBreaches {
    static final Instant START = Instant.parse("2026-01-05T10:00:00Z");
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    String node = "a";
    boolean ignored;
    String policy = "guards: {swap: {action: Evict}, memory: {action: Evict}}";
    String breach = "reason: ExceededShareSize, used: 300Mi, allowed: 200Mi";
    String assessment = "null";

    String name = "web-1";
    String namespace = "shop";
    String podNode;
    String podUid;
    String controllerKind = "ReplicaSet";
    String workload = "Deployment/web";
    final Map<String, String> labels = new HashMap<>();
    boolean mirror;
    int priority;
    Instant createdAt = START.minusSeconds(3600);
    boolean leaving;

    List<GuardBreach> offencesAt(Instant now) {
        PodView pod = TestPods.view(
                podUid == null ? name : podUid,
                namespace,
                name,
                podNode == null ? node : podNode,
                labels,
                controllerKind,
                workload,
                mirror,
                priority,
                createdAt,
                leaving);
        return GuardBreach.on(nodeState(), reported -> Optional.of(pod), now);
    }

    GuardBreach breach() {
        return offencesAt(START).get(0);
    }

    private NodeState nodeState() {
        NodeCache cluster = new NodeCache(
                new InstallOptions(false, true, false, Duration.ofSeconds(30)), Clock.fixed(START, ZoneOffset.UTC));
        cluster.putPolicy(object("p", "spec: {" + policy + "}"));
        cluster.putNode(new NodeBuilder()
                .withNewMetadata()
                .withName(node)
                .withUid(node)
                .withResourceVersion("1")
                .addToAnnotations(Keys.IGNORE, String.valueOf(ignored))
                .endMetadata()
                .build());
        cluster.putStats(object(node, """
                status:
                  sampledAt: "2026-01-05T10:00:00Z"
                  cpu: {cores: 8, percent: 10}
                  memory: {total: 32Gi, percent: 10}
                  assessment: %s
                  breaches: [{namespace: %s, pod: %s, uid: %s, container: app, since: "2026-01-05T09:59:00Z", %s}]
                """.formatted(assessment, namespace, name, name, breach)));
        return cluster.node(node).orElseThrow();
    }

    private static GenericKubernetesResource object(String name, String body) {
        return YAML.unmarshal(
                "metadata: {name: %s, uid: u, resourceVersion: '1'}\n%s".formatted(name, body),
                GenericKubernetesResource.class);
    }
}
