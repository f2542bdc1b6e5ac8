package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Interner;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.constraint.PodConstraints;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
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
        PodSizing sizing,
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
        return with(labels, origin, true, resources, sizing, disruption);
    }

    /** As it is just after a move has taken it out of its ReplicaSet. */
    public PodView asDetached() {
        var rest = new HashMap<>(labels);
        rest.remove(Keys.POD_TEMPLATE_HASH);
        return with(
                Map.copyOf(rest), origin, deleting, resources, sizing, disruption.detaching(origin.controllerName()));
    }

    public PodView with(PodResources other) {
        return with(labels, origin, deleting, other, sizing, disruption);
    }

    /** Its resources as its template has them, whatever Loadline has made of its requests. */
    public PodResources written() {
        return Objects.requireNonNullElse(sizing.written(), resources);
    }

    /** The sum of what those pods' templates ask. Absent if none has been sized, so that it is the sum of their requests. */
    public static @Nullable CpuAndMemory writtenIfSized(
            List<PodView> pods, Function<PodResources, CpuAndMemory> requests) {
        return pods.stream().noneMatch(pod -> pod.sizing.isSized())
                ? null
                : pods.stream().map(pod -> requests.apply(pod.written())).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }

    /** As it was before it was sized. */
    public PodView asWritten() {
        return with(labels, origin, deleting, written(), sizing.keeping(Map.of(), null), disruption);
    }

    /** As it is once those containers have been given these requests. */
    public PodView sizedTo(Map<String, CpuAndMemory> requests) {
        if (requests.isEmpty()) {
            return this;
        }
        var original = new HashMap<>(sizing.original());
        requests.keySet()
                .forEach(name -> original.putIfAbsent(
                        name,
                        Objects.requireNonNull(resources.containers().get(name)).requests()));
        return with(
                labels,
                origin,
                deleting,
                resources.requesting((name, own) -> requests.getOrDefault(name, own.requests())),
                sizing.keeping(Map.copyOf(original), written()),
                disruption);
    }

    /** Its containers' kills for memory. An eviction for memory counts as one of each, if Loadline had lowered its request. */
    public List<PodHealth.MemoryKill> memoryKills() {
        Instant evictedAt = health.evictedForMemoryAt();
        return evictedAt == null || !isLowered(ResourceName.MEMORY)
                ? health.kills()
                : Stream.concat(
                                health.kills().stream(),
                                sizing.original().keySet().stream()
                                        .map(name -> new PodHealth.MemoryKill(name, evictedAt, true)))
                        .toList();
    }

    /** Whether Loadline has lowered a request of that resource. */
    public boolean isLowered(ResourceName resource) {
        return sizing.original().entrySet().stream()
                .anyMatch(original -> resource.in(
                                Objects.requireNonNull(resources.containers().get(original.getKey()))
                                        .requests())
                        < resource.in(original.getValue()) - resource.unit());
    }

    /** As a pod of the workload that made its controller. */
    public PodView partOf(String workload) {
        return workload.equals(workload())
                ? this
                : with(labels, Interner.shared(origin.partOf(workload)), deleting, resources, sizing, disruption);
    }

    private PodView with(
            Map<String, String> newLabels,
            PodOrigin newOrigin,
            boolean nowDeleting,
            PodResources newResources,
            PodSizing newSizing,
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
                newSizing,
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
                sizing,
                constraints,
                volumes,
                annotated,
                disruption.detaching(null),
                null);
    }
}
