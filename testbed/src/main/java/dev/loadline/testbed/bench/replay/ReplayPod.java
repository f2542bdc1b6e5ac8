package dev.loadline.testbed.bench.replay;

import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pod that a real ReplicaSet has made, with the life that a kubelet would give it in simulated time. */
final class ReplayPod {
    private static final long MEMORY_BYTES = 64L << 20;

    private Pod stored;
    private final Workload workload;
    private int replica;
    private final PodIdentity identity;
    private final Instant createdAt;
    private @Nullable Instant boundAt;
    private @Nullable Instant startedAt;
    private @Nullable Instant deletedAt;

    ReplayPod(Pod stored, Workload workload, int replica, Instant now) {
        this.stored = stored;
        this.workload = workload;
        this.replica = replica;
        createdAt = now;
        var meta = stored.getMetadata();
        identity = new PodIdentity(
                meta.getUid(),
                meta.getNamespace(),
                meta.getName(),
                Workloads.keyOf(meta).orElseThrow());
    }

    String name() {
        return stored.getMetadata().getName();
    }

    Workload workload() {
        return workload;
    }

    int replica() {
        return replica;
    }

    String replicaSet() {
        return stored.getMetadata().getOwnerReferences().get(0).getName();
    }

    void takeLoadOf(ReplayPod other) {
        replica = other.replica;
    }

    int revision() {
        return ClusterSlice.revisionOf(stored);
    }

    boolean detached() {
        return stored.getMetadata().getAnnotations().containsKey(Keys.DETACHED_FROM);
    }

    @Nullable
    String nodeName() {
        return stored.getSpec().getNodeName();
    }

    void bind(String node, Instant now) {
        stored.getSpec().setNodeName(node);
        boundAt = now;
    }

    void start(Instant now) {
        startedAt = now;
    }

    void terminate(Instant now) {
        deletedAt = now;
    }

    void edit(Consumer<ObjectMeta> change) {
        stored = new PodBuilder(stored).build();
        change.accept(stored.getMetadata());
    }

    PodView view() {
        return PodViews.of(toPod());
    }

    boolean terminating() {
        return deletedAt != null;
    }

    boolean started() {
        return startedAt != null;
    }

    boolean ready() {
        return startedAt != null && deletedAt == null;
    }

    double demandCores(int step) {
        return started() ? workload.cores(replica, step) : 0;
    }

    /** What the agent reads of it, where pods get that share of what they want. */
    PodLoad load(int step, double share) {
        return PodLoad.of(identity, workload.requestCores(), 0, demandCores(step) * share, MEMORY_BYTES);
    }

    /** As a watch would show it now. One that is not bound is shown only once it is known to fit nowhere. */
    Pod toPod() {
        var status = new PodStatusBuilder()
                .withPhase(started() ? "Running" : "Pending")
                .addNewCondition()
                .withType("PodScheduled")
                .withStatus(boundAt == null ? "False" : "True")
                .withReason(boundAt == null ? "Unschedulable" : null)
                .withLastTransitionTime((boundAt == null ? createdAt : boundAt).toString())
                .endCondition();
        if (startedAt != null) {
            status.addNewCondition()
                    .withType("Ready")
                    .withStatus(ready() ? "True" : "False")
                    .withLastTransitionTime((deletedAt == null ? startedAt : deletedAt).toString())
                    .endCondition()
                    .addNewContainerStatus()
                    .withName("app")
                    .withReady(ready())
                    .withNewState()
                    .withNewRunning(startedAt.toString())
                    .endState()
                    .endContainerStatus();
        }
        Pod pod = new PodBuilder()
                .withNewMetadataLike(stored.getMetadata())
                .withCreationTimestamp(createdAt.toString())
                .withDeletionTimestamp(deletedAt == null ? null : deletedAt.toString())
                .endMetadata()
                .withStatus(status.build())
                .build();
        pod.setSpec(stored.getSpec());
        return pod;
    }
}
