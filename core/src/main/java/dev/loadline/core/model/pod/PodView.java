package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Interner;
import dev.loadline.core.model.constraint.PodConstraints;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline keeps of a pod. Replicas share every part but their identity, so a view costs a few hundred bytes.
 *
 * @param uid empty while the pod is being admitted, as is {@code name} if it is yet to be generated
 * @param nominatedNode where the scheduler is making room for it; absent once it is bound
 * @param rejected whether its kubelet failed it without starting a container
 * @param annotationsFull whether its annotations leave too little room for Loadline's
 * @param startedAt when the last of its containers started, or failing that when it was bound, or else created
 */
public record PodView(
        String uid,
        String namespace,
        String name,
        @Nullable String nodeName,
        @Nullable String nominatedNode,
        Map<String, String> labels,
        PodOrigin origin,
        PodPhase phase,
        boolean deleting,
        boolean rejected,
        boolean annotationsFull,
        Instant createdAt,
        Instant startedAt,
        PodHealth health,
        PodResources resources,
        PodConstraints constraints,
        List<PodVolume> volumes,
        HintOptions options,
        PodDisruption disruption,
        @Nullable PodHint hint) {

    public @Nullable String controllerKind() {
        return origin.controllerKind();
    }

    /** Such as {@code Deployment/web}; unique within the namespace. */
    public @Nullable String workload() {
        return origin.workload();
    }

    public String workloadOrName() {
        return Objects.requireNonNullElse(workload(), "Pod/" + name);
    }

    public String fullName() {
        return namespace + "/" + name;
    }

    /** Whether its {@code Ready} condition is true. */
    public boolean ready() {
        return health.ready();
    }

    /** The value of its annotation {@code controller.kubernetes.io/pod-deletion-cost}. */
    public @Nullable String deletionCost() {
        return disruption.deletionCost();
    }

    public boolean mirror() {
        return origin.mirror();
    }

    public int priority() {
        return origin.priority();
    }

    /** DaemonSet and mirror pods exist for one node, so there is nothing to choose. */
    public boolean tiedToNode() {
        return mirror() || "DaemonSet".equals(controllerKind());
    }

    /** Whether its hint has given way to advice, because its node is overloaded. */
    public boolean advised() {
        return hint != null && hint.firstNodes() != null;
    }

    /** The nodes of its hint, best first; empty if it has none. */
    public List<String> hintedNodes() {
        return hint == null ? List.of() : hint.nodes();
    }

    /** Whether it has neither ended nor been told to. */
    public boolean active() {
        return !deleting && !phase.finished();
    }

    /** Whether a move has taken it out of its ReplicaSet. It serves on, and still belongs to its workload. */
    public boolean detached() {
        return disruption.detachedFrom() != null && !labels.containsKey(Keys.POD_TEMPLATE_HASH);
    }

    /** Whether it has been told to end, or will be once its replacement works. */
    public boolean leaving() {
        return deleting || detached();
    }

    /** As it is just after its eviction. */
    public PodView asEvicted() {
        return with(labels, origin, true, resources, disruption);
    }

    /** As it is just after a move has taken it out of its ReplicaSet. */
    public PodView asDetached() {
        var rest = new HashMap<>(labels);
        rest.remove(Keys.POD_TEMPLATE_HASH);
        return with(Map.copyOf(rest), origin, deleting, resources, disruption.detaching(origin.controllerName()));
    }

    public PodView with(PodResources other) {
        return with(labels, origin, deleting, other, disruption);
    }

    /** As a pod of the workload that made its controller. */
    public PodView partOf(String workload) {
        return workload.equals(workload())
                ? this
                : with(labels, Interner.shared(origin.partOf(workload)), deleting, resources, disruption);
    }

    private PodView with(
            Map<String, String> newLabels,
            PodOrigin newOrigin,
            boolean nowDeleting,
            PodResources newResources,
            PodDisruption newDisruption) {
        return new PodView(
                uid,
                namespace,
                name,
                nodeName,
                nominatedNode,
                newLabels,
                newOrigin,
                phase,
                nowDeleting,
                rejected,
                annotationsFull,
                createdAt,
                startedAt,
                health,
                newResources,
                constraints,
                volumes,
                options,
                newDisruption,
                hint);
    }

    /** The pod that its controller would make in its place, as that comes to the webhook. */
    public PodView replacement(Instant now) {
        return replacement(now, options);
    }

    /** The same, with other annotations. */
    public PodView replacement(Instant now, HintOptions annotated) {
        return new PodView(
                "",
                namespace,
                "",
                null,
                null,
                labels,
                origin,
                PodPhase.PENDING,
                false,
                false,
                annotationsFull,
                now,
                now,
                PodHealth.NEW,
                resources,
                constraints,
                volumes,
                annotated,
                disruption.detaching(null),
                null);
    }
}
