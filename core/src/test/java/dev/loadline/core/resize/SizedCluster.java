package dev.loadline.core.resize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.ClusterState;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.rebalance.MoveCluster;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.core.store.WorkloadSettings;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One node of 8 cores, and the Deployment shop/web with stored advice, whose kubelet grants every resize. */
final class SizedCluster implements ResizeApi {
    static final String WRITTEN = "requests: {cpu: 2, memory: 2Gi}";
    static final String ADVICE =
            "{name: app, observedSeconds: 200000, cpu: {request: 2, recommended: 400m, mean: 300m}, memory: {request: 2Gi, recommended: 512Mi, peak: 400Mi}}";

    Instant now = Instant.parse("2026-01-05T10:00:00Z");
    final ClusterState state = ClusterState.of(
            new InstallOptions(false, false, false, false, true, true, Duration.ofSeconds(30)),
            PlacementSettings.DEFAULTS,
            new HintScope(true, "loadline-system"),
            new WorkloadSettings(100, Duration.ofDays(1), true),
            () -> now);
    final List<String> writes = new ArrayList<>();
    Reply reply = Reply.DONE;

    private final Map<String, Pod> pods = new HashMap<>();
    private final Resizer resizer = new Resizer(state, this, new ResizeListener() {});

    SizedCluster() {
        state.follow();
        label("loadline.dev/sizing: enabled");
        describeNode("");
        state.listers()
                .deployments
                .put(parse(
                        "{metadata: {name: web, namespace: shop}, spec: {replicas: 2, template: {spec: {}}}}",
                        Deployment.class));
        advise(ADVICE);
    }

    static <T> T parse(String yaml, Class<T> type) {
        return MoveCluster.parse(yaml, type);
    }

    void describeNode(String nodeInfo) {
        state.nodes()
                .putNode(parse(
                        "{metadata: {name: a, uid: a}, status: {conditions: [{type: Ready, status: 'True'}], allocatable: {cpu: 8, memory: 32Gi, pods: 110}, nodeInfo: {%s}}}"
                                .formatted(nodeInfo),
                        Node.class));
    }

    void label(String labels) {
        state.listers()
                .namespaces
                .put(parse("metadata: {name: shop, labels: {%s}}".formatted(labels), Namespace.class));
    }

    void policy(String spec) {
        state.nodes()
                .putPolicy(
                        parse("{metadata: {name: all}, spec: {%s}}".formatted(spec), GenericKubernetesResource.class));
    }

    void advise(String containers) {
        String status = "{workload: {kind: Deployment, name: web}, pods: 2, cpu: {mean: 300m}, containers: [%s]}"
                .formatted(containers);
        assertThat(state.workloads().put("shop", "deployment-web", parse(status, Map.class), false, now))
                .isEmpty();
    }

    /** As it comes to the webhook. */
    static Pod draft(String resources) {
        return parse("""
                metadata:
                  namespace: shop
                  labels: {app: web, pod-template-hash: abc}
                  ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]
                spec: {containers: [{name: app, resources: {%s}}]}
                """.formatted(resources), Pod.class);
    }

    void run(String name, Pod pod) {
        pod.getMetadata().setName(name);
        pod.getMetadata().setUid(name);
        pod.getMetadata().setCreationTimestamp(now.toString());
        pod.getSpec().setNodeName("a");
        pod.setStatus(parse(
                "{phase: Running, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: app, resources: {}}]}",
                PodStatus.class));
        pods.put(name, pod);
        change(name, same -> {});
    }

    void change(String name, Consumer<Pod> change) {
        change.accept(pods.get(name));
        state.pods().put(pods.get(name));
    }

    PodView pod(String name) {
        return state.pods().pod("shop", name).orElseThrow();
    }

    /** One pass each second. */
    void resizeFor(int seconds) {
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            resizer.pass(() -> true);
        }
    }

    CpuAndMemory sizeOf(Pod pod) {
        return state.sizing().sizer(now).sized(PodViews.of(pod)).resources().requests();
    }

    @Override
    public Reply keepOriginal(PodView pod, String annotation) {
        change(
                pod.name(),
                object -> object.getMetadata()
                        .getAnnotations()
                        .compute(Keys.ORIGINAL_REQUESTS, (key, before) -> annotation));
        return Reply.DONE;
    }

    @Override
    public Reply resize(PodView pod, List<RequestChange> changes) {
        writes.add(pod.name());
        if (reply.result() == Result.DONE) {
            change(
                    pod.name(),
                    object -> changes.forEach(each -> object.getSpec()
                            .getContainers()
                            .get(0)
                            .getResources()
                            .getRequests()
                            .put(each.resource().key(), each.resource().quantity(each.to()))));
        }
        return reply;
    }
}
