package dev.loadline.testbed.cluster;

import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Watches the pods with one value of the label {@code app}, and keeps the fewest that were Ready at once. */
public final class AppPods implements AutoCloseable {
    private final Map<String, Pod> byUid = new HashMap<>();
    private final SharedIndexInformer<Pod> informer;
    private long fewestReady;

    /** Counts from the moment that it returns. */
    public AppPods(KubernetesClient client, String app) {
        informer = client.pods().inAnyNamespace().withLabel("app", app).inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {
                see(pod, true);
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                see(pod, !pod.isMarkedForDeletion());
            }

            @Override
            public void onDelete(Pod pod, boolean finalStateUnknown) {
                see(pod, false);
            }
        });
        Wait.patiently("the pods of " + app)
                .until(() -> all().size() == informer.getStore().list().size());
        synchronized (this) {
            fewestReady = ready();
        }
    }

    /** Those that are not being deleted. */
    public synchronized List<Pod> all() {
        return List.copyOf(byUid.values());
    }

    public long ready() {
        return all().stream().filter(Readiness::isPodReady).count();
    }

    public synchronized long fewestReady() {
        return fewestReady;
    }

    public Optional<Pod> detached() {
        return all().stream()
                .filter(pod -> !pod.getMetadata().getLabels().containsKey(Keys.POD_TEMPLATE_HASH))
                .findFirst();
    }

    /** Returns the pod that a move has taken out of its ReplicaSet. */
    public Pod awaitDetached() {
        return await("a detached pod", this::detached);
    }

    /** Returns the pod that was made in its place, once that is as wanted. */
    public Pod awaitReplacement(Predicate<Pod> wanted) {
        return await(
                "a replacement",
                () -> all().stream()
                        .filter(pod -> pod.getMetadata().getAnnotations().containsKey(Keys.MOVED_FROM))
                        .filter(wanted)
                        .findFirst());
    }

    /** Whether there are exactly so many, all Ready, and all under the control of one ReplicaSet. */
    public synchronized boolean areSettledAt(int replicas) {
        List<Optional<String>> controllers = all().stream()
                .map(pod -> Workloads.controllerOf(pod.getMetadata()).map(OwnerReference::getName))
                .distinct()
                .toList();
        return all().size() == replicas
                && ready() == replicas
                && controllers.size() == 1
                && controllers.get(0).isPresent();
    }

    @Override
    public void close() {
        informer.close();
    }

    private static Pod await(String what, Callable<Optional<Pod>> pod) {
        return Wait.patiently(what)
                .pollInterval(Duration.ofMillis(50))
                .until(pod, Optional::isPresent)
                .orElseThrow();
    }

    private synchronized void see(Pod pod, boolean stays) {
        byUid.compute(pod.getMetadata().getUid(), (uid, before) -> stays ? pod : null);
        fewestReady = Math.min(fewestReady, ready());
    }
}
