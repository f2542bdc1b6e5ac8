package dev.loadline.testbed.cluster;

import dev.loadline.api.Quantities;
import dev.loadline.testbed.process.DaemonThreads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Does for every node the two things that controllers wait for: bound pods turn Running, and deleted pods go. */
public final class FakeKubelet implements AutoCloseable {
    /** A write that failed is tried again when the informer next replays its cache. */
    private static final Duration RESYNC = Duration.ofSeconds(10);

    private static final String BY_NODE = "node";

    private final KubernetesClient client;
    private final ExecutorService workers = Executors.newFixedThreadPool(4, DaemonThreads.named("fake-kubelet"));
    private final Set<String> queuedVersions = ConcurrentHashMap.newKeySet();
    private final Set<String> heldOwners = ConcurrentHashMap.newKeySet();
    private final Map<String, FakeNode> resizingNodes = new ConcurrentHashMap<>();
    private final SharedIndexInformer<Pod> informer;

    public FakeKubelet(KubernetesClient client) {
        this.client = client;
        informer =
                client.pods().inAnyNamespace().withoutField("spec.nodeName", "").runnableInformer(RESYNC.toMillis());
        informer.addIndexers(Map.of(BY_NODE, pod -> List.of(pod.getSpec().getNodeName())));
        informer.addEventHandler(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {
                consider(pod);
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                consider(pod);
            }

            @Override
            public void onDelete(Pod pod, boolean finalStateUnknown) {}
        });
        informer.run();
    }

    /** The pods bound to a node, from memory. */
    public List<Pod> podsOn(String node) {
        return informer.getIndexer().byIndex(BY_NODE, node);
    }

    /** From now on, that node's kubelet resizes in place: it grants what there is room for, and defers the rest. Returns the node. */
    public FakeNode resizeOn(FakeNode node) {
        resizingNodes.put(node.name(), node);
        return node;
    }

    /** Ends a pod as if its containers had exited with 0. */
    public void complete(Pod pod) {
        patchStatus(pod, Map.of("phase", "Succeeded", "conditions", List.of(condition("Ready", "False"))));
    }

    /** Has a running pod's containers seem to have started an hour ago, which ends its warm-up. */
    public void backdate(Pod pod) {
        Instant startedAt = Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
        patchStatus(pod, Map.of("containerStatuses", runningContainers(pod, startedAt.toString(), 0)));
    }

    /** Has a running pod's containers exit, and start again without turning Ready. */
    public void crash(Pod pod) {
        patchStatus(
                pod,
                Map.of(
                        "conditions",
                        List.of(condition("Ready", "False")),
                        "containerStatuses",
                        runningContainers(pod, now(), 1)));
    }

    /** From now on, new pods of this pod's controller stay Pending. */
    public void holdSiblingsOf(Pod pod) {
        heldOwners.add(ownerOf(pod));
    }

    public void releaseSiblingsOf(Pod pod) {
        heldOwners.remove(ownerOf(pod));
        informer.getStore().list().forEach(this::consider);
    }

    @Override
    public void close() {
        informer.close();
        workers.shutdownNow();
    }

    private void consider(Pod pod) {
        if (pod.getMetadata().getDeletionTimestamp() != null) {
            enqueue(pod, () -> finishDeletion(pod));
        } else if ("Pending".equals(pod.getStatus().getPhase()) && !heldOwners.contains(ownerOf(pod))) {
            enqueue(pod, () -> start(pod));
        } else if (resizes(pod)
                && "Running".equals(pod.getStatus().getPhase())
                && !granted(pod).equals(wanted(pod))) {
            enqueue(pod, () -> resize(pod));
        }
    }

    private void enqueue(Pod pod, Runnable write) {
        var version = pod.getMetadata().getResourceVersion();
        if (workers.isShutdown() || !queuedVersions.add(version)) {
            return;
        }
        workers.execute(() -> {
            try {
                write.run();
            } catch (KubernetesClientException e) {
                // The pod has changed or gone, or the API server is away: an event or the resync follows.
            } finally {
                queuedVersions.remove(version);
            }
        });
    }

    private void start(Pod pod) {
        var containers = runningContainers(pod, now(), 0);
        var conditions = List.of(condition("PodScheduled", "True"), condition("Ready", "True"));
        var status = Map.of(
                "phase", "Running", "startTime", now(), "conditions", conditions, "containerStatuses", containers);
        // The version keeps a late write from reviving a pod that a test has finished meanwhile.
        var version = Map.of("resourceVersion", pod.getMetadata().getResourceVersion());
        MergePatch.send(client, path(pod) + "/status", Map.of("metadata", version, "status", status));
    }

    private boolean resizes(Pod pod) {
        return resizingNodes.containsKey(pod.getSpec().getNodeName());
    }

    private void resize(Pod pod) {
        FakeNode node = Objects.requireNonNull(resizingNodes.get(pod.getSpec().getNodeName()));
        double rise = cores(wanted(pod)) - cores(granted(pod));
        boolean fits = rise <= 0
                || rise
                                + podsOn(node.name()).stream()
                                        .mapToDouble(other -> cores(granted(other)))
                                        .sum()
                        <= node.cores() + 1e-6;
        PodStatus status = new PodStatusBuilder(pod.getStatus()).build();
        boolean wasDeferred =
                status.getConditions().removeIf(condition -> condition.getType().equals("PodResizePending"));
        if (fits) {
            IntStream.range(0, status.getContainerStatuses().size())
                    .forEach(i -> status.getContainerStatuses()
                            .get(i)
                            .setResources(wanted(pod).get(i)));
        } else {
            status.getConditions()
                    .add(new PodConditionBuilder()
                            .withType("PodResizePending")
                            .withStatus("True")
                            .withReason("Deferred")
                            .build());
        }
        if (fits || !wasDeferred) {
            var version = Map.of("resourceVersion", pod.getMetadata().getResourceVersion());
            MergePatch.send(client, path(pod) + "/status", Map.of("metadata", version, "status", status));
        }
    }

    private static List<ResourceRequirements> wanted(Pod pod) {
        return pod.getSpec().getContainers().stream()
                .map(Container::getResources)
                .toList();
    }

    private static List<ResourceRequirements> granted(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .map(ContainerStatus::getResources)
                .toList();
    }

    private static double cores(List<ResourceRequirements> containers) {
        return containers.stream()
                .filter(Objects::nonNull)
                .mapToDouble(resources ->
                        Quantities.value(resources.getRequests().get("cpu")).orElse(0))
                .sum();
    }

    private List<?> runningContainers(Pod pod, String startedAt, int restarts) {
        return pod.getSpec().getContainers().stream()
                .map(container -> new ContainerStatusBuilder()
                        .withName(container.getName())
                        .withImage(container.getImage())
                        .withImageID("")
                        .withReady(restarts == 0)
                        .withRestartCount(restarts)
                        .withResources(resizes(pod) ? container.getResources() : null)
                        .withNewState()
                        .withNewRunning(startedAt)
                        .endState()
                        .build())
                .toList();
    }

    private void finishDeletion(Pod pod) {
        var sameUid = Map.of("uid", pod.getMetadata().getUid());
        client.raw(path(pod), "DELETE", Map.of("gracePeriodSeconds", 0, "preconditions", sameUid));
    }

    private void patchStatus(Pod pod, Map<String, ?> status) {
        MergePatch.send(client, path(pod) + "/status", Map.of("status", status));
    }

    private static String ownerOf(Pod pod) {
        return pod.getMetadata().getOwnerReferences().stream()
                .map(OwnerReference::getUid)
                .findFirst()
                .orElse("");
    }

    private static String path(Pod pod) {
        var meta = pod.getMetadata();
        return "/api/v1/namespaces/" + meta.getNamespace() + "/pods/" + meta.getName();
    }

    private static Map<String, String> condition(String type, String status) {
        return Map.of("type", type, "status", status, "lastTransitionTime", now());
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
