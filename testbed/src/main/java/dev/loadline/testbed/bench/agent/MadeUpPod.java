package dev.loadline.testbed.bench.agent;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.MergePatch;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A pod of two containers and a sandbox, of about the size that a Deployment's pods have. */
public record MadeUpPod(int number, String uid) {
    private static final List<String> CONTAINERS = List.of("app", "proxy");
    private static final int REPLICAS = 3;

    /** With a UID that no API server gave it. */
    public static MadeUpPod numbered(int number) {
        return new MadeUpPod(number, new UUID(number, number).toString());
    }

    /** The containers', then the sandbox's. */
    public List<String> ids() {
        return IntStream.rangeClosed(0, CONTAINERS.size())
                .mapToObj(index -> "%s%032x".formatted(uid.replace("-", ""), index))
                .toList();
    }

    public Pod object(String node) {
        String workload = "checkout-service-" + number / REPLICAS;
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName("%s-7d9f8c6b5d-%s-%05d".formatted(workload, node, number))
                .addToLabels("app.kubernetes.io/name", workload)
                .addToAnnotations(Keys.WORKLOAD, workload)
                .endMetadata()
                .withNewSpec()
                .withNodeName(node)
                .withContainers(CONTAINERS.stream().map(MadeUpPod::container).toList())
                .endSpec()
                .build();
    }

    /** What a kubelet would report. */
    public Map<String, Object> status(Instant startedAt) {
        var running = Map.of(
                "running",
                Map.of("startedAt", startedAt.truncatedTo(ChronoUnit.SECONDS).toString()));
        var statuses = IntStream.range(0, CONTAINERS.size())
                .mapToObj(index -> Map.of(
                        "name",
                        CONTAINERS.get(index),
                        "containerID",
                        "containerd://" + ids().get(index),
                        "image",
                        "example.invalid/app:1",
                        "imageID",
                        "",
                        "ready",
                        true,
                        "restartCount",
                        0,
                        "state",
                        running))
                .toList();
        return Map.of("phase", "Running", "containerStatuses", statuses);
    }

    /** Creates it on a node whose kubelet is the testbed's, and gives it back with its real UID. */
    public MadeUpPod createOn(Testbed bed, String node) {
        var created = bed.client().resource(object(node)).create().getMetadata();
        var pod = new MadeUpPod(number, created.getUid());
        MergePatch.send(
                bed.client(),
                "/api/v1/namespaces/default/pods/" + created.getName() + "/status",
                Map.of("status", pod.status(Instant.now())));
        return pod;
    }

    private static Container container(String name) {
        var container = new ContainerBuilder()
                .withName(name)
                .withImage("example.invalid/app:1")
                .withNewResources()
                .addToRequests(Map.of("cpu", new Quantity("10m"), "memory", new Quantity("128Mi")))
                .addToLimits(Map.of("cpu", new Quantity("1"), "memory", new Quantity("512Mi")))
                .endResources();
        IntStream.range(0, 15)
                .forEach(index -> container
                        .addNewEnv()
                        .withName("SETTING_" + index)
                        .withValue("a value of ordinary length " + index)
                        .endEnv());
        return container.build();
    }
}
