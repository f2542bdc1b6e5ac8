package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pod that a real ReplicaSet has made, with the life that a kubelet would give it in simulated time. */
public final class ReplayPod {
    private static final long MEMORY_BYTES = 64L << 20;

    private Pod stored;
    private final Workload workload;
    private int replica;
    private long requestMillicores;
    private long grantedMillicores;
    private final PodIdentity identity;
    private final Instant createdAt;
    private @Nullable Instant boundAt;
    private @Nullable Instant startedAt;
    private @Nullable Instant deletedAt;

    public ReplayPod(Pod stored, Workload workload, int replica, Instant now) {
        this.stored = stored;
        this.workload = workload;
        this.replica = replica;
        createdAt = now;
        requestMillicores = Math.round(1000
                * ContainerResources.of(stored.getSpec().getContainers().get(0))
                        .requests()
                        .cores());
        grantedMillicores = requestMillicores;
        var meta = stored.getMetadata();
        identity = new PodIdentity(
                meta.getUid(),
                meta.getNamespace(),
                meta.getName(),
                Workloads.keyOf(meta).orElseThrow());
    }

    public String name() {
        return stored.getMetadata().getName();
    }

    public Workload workload() {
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

    public boolean detached() {
        return stored.getMetadata().getAnnotations().containsKey(Keys.DETACHED_FROM);
    }

    public @Nullable String nodeName() {
        return stored.getSpec().getNodeName();
    }

    void bind(String node, Instant now) {
        stored.getSpec().setNodeName(node);
        boundAt = now;
    }

    public long requestMillicores() {
        return requestMillicores;
    }

    long grantedMillicores() {
        return grantedMillicores;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public void resize(long millicores) {
        stored = new PodBuilder(stored).build();
        stored.getSpec().getContainers().get(0).setResources(requesting(millicores));
        requestMillicores = millicores;
    }

    void grant() {
        grantedMillicores = requestMillicores;
    }

    private static ResourceRequirements requesting(long millicores) {
        return new ResourceRequirements(List.of(), Map.of(), Map.of("cpu", new Quantity(millicores + "m")));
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

    public PodView view() {
        return PodViews.of(toPod());
    }

    public boolean terminating() {
        return deletedAt != null;
    }

    boolean started() {
        return startedAt != null;
    }

    public boolean ready() {
        return startedAt != null && deletedAt == null;
    }

    public double demandCores(int step) {
        return started() ? workload.cores(replica, step) : 0;
    }

    /** What the agent reads of it, where pods get that share of what they want. */
    public PodLoad load(int step, double share) {
        double cores = demandCores(step) * share;
        return PodLoad.of(identity, requestMillicores / 1000.0, 0, cores, MEMORY_BYTES)
                .with(List.of(ContainerUse.of(identity.uid(), "app", cores, MEMORY_BYTES)), PodStage.RUNNING);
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
                    .withResources(requesting(grantedMillicores))
                    .withNewState()
                    .withNewRunning(startedAt.toString())
                    .endState()
                    .endContainerStatus();
        }
        if (requestMillicores > grantedMillicores) {
            status.addNewCondition()
                    .withType("PodResizePending")
                    .withStatus("True")
                    .withReason("Deferred")
                    .endCondition();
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
