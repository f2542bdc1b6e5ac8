package dev.loadline.core.model.pod;

import static java.util.Objects.requireNonNullElse;

import dev.loadline.api.Workloads;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Interner;
import dev.loadline.core.model.constraint.HintTermFinder;
import dev.loadline.core.model.constraint.PodConstraintsReader;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Volume;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a Pod into its view. */
public final class PodViews {
    private static final String MIRROR = "kubernetes.io/config.mirror";

    /** The kubelet's words for a pod that asks for what the node does not have. */
    private static final Pattern MISFIT = Pattern.compile("OutOf.*|NodeAffinity|NodePorts|TaintToleration");

    private PodViews() {}

    public static PodView of(Pod pod) {
        ObjectMeta meta = pod.getMetadata();
        PodSpec spec = Objects.requireNonNullElseGet(pod.getSpec(), PodSpec::new);
        PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        Map<String, String> annotations = requireNonNullElse(meta.getAnnotations(), Map.of());
        Map<String, String> labels = Interner.sharedLabels(meta.getLabels());
        String namespace = requireNonNullElse(meta.getNamespace(), "default").intern();
        PodResources resources = Interner.shared(PodResourcesReader.of(spec, status));
        PodOrigin origin = Interner.shared(origin(meta, spec, annotations, resources));
        List<Integer> hintTerms = HintTermFinder.indexesIn(PodConstraintsReader.preferredNodes(spec));
        Instant createdAt = time(meta.getCreationTimestamp()).orElse(Instant.EPOCH);
        String nodeName = requireNonNullElse(spec.getNodeName(), "");
        String nominated = requireNonNullElse(status.getNominatedNodeName(), "");
        return new PodView(
                requireNonNullElse(meta.getUid(), ""),
                namespace,
                requireNonNullElse(meta.getName(), ""),
                nodeName.isEmpty() ? null : nodeName.intern(),
                nodeName.isEmpty() && !nominated.isEmpty() ? nominated.intern() : null,
                labels,
                origin,
                phase(status),
                meta.getDeletionTimestamp() != null,
                meta.getDeletionTimestamp() == null && rejected(status, !hintTerms.isEmpty()),
                HintAnnotations.full(annotations),
                createdAt,
                startedAt(status).orElse(createdAt),
                PodHealth.of(status),
                resources,
                Interner.shared(PodSizingReader.of(annotations, spec, status, resources)),
                Interner.shared(new PodConstraintsReader(spec, namespace, labels).read(origin, hintTerms)),
                volumes(spec),
                Interner.shared(HintOptions.of(annotations)),
                Interner.shared(PodDisruption.of(meta, spec)),
                HintAnnotations.read(annotations, !hintTerms.isEmpty()));
    }

    private static PodOrigin origin(
            ObjectMeta meta, PodSpec spec, Map<String, String> annotations, PodResources resources) {
        Optional<OwnerReference> controller = Workloads.controllerOf(meta)
                .or(() -> Workloads.detachedFrom(meta)
                        .map(name -> new OwnerReference("apps/v1", null, false, "ReplicaSet", name, null)));
        String workload = Workloads.keyOf(meta).orElse(null);
        return new PodOrigin(
                controller.map(OwnerReference::getKind).orElse(null),
                controller.map(OwnerReference::getName).orElse(null),
                workload,
                workload,
                Workloads.shapeOf(meta, spec.getContainers()),
                annotations.containsKey(MIRROR),
                requireNonNullElse(spec.getPriority(), 0),
                !"Never".equals(spec.getPreemptionPolicy()),
                quotaScopes(spec, resources));
    }

    private static Map<String, String> quotaScopes(PodSpec spec, PodResources resources) {
        var scopes = new HashMap<String, String>();
        scopes.put(spec.getActiveDeadlineSeconds() == null ? "NotTerminating" : "Terminating", "");
        scopes.put(resources.requests().equals(CpuAndMemory.NONE) ? "BestEffort" : "NotBestEffort", "");
        if (!requireNonNullElse(spec.getPriorityClassName(), "").isEmpty()) {
            scopes.put("PriorityClass", spec.getPriorityClassName());
        }
        return Interner.sharedLabels(scopes);
    }

    private static PodPhase phase(PodStatus status) {
        return switch (requireNonNullElse(status.getPhase(), "Pending")) {
            case "Pending" -> PodPhase.PENDING;
            case "Running" -> PodPhase.RUNNING;
            case "Succeeded" -> PodPhase.SUCCEEDED;
            case "Failed" -> PodPhase.FAILED;
            default -> PodPhase.UNKNOWN;
        };
    }

    /** A pod that was not steered may have named a node that it does not fit, which says nothing of that node. */
    private static boolean rejected(PodStatus status, boolean steered) {
        String reason = requireNonNullElse(status.getReason(), "");
        return phase(status) == PodPhase.FAILED
                && !reason.equals("DeadlineExceeded")
                && (steered || !MISFIT.matcher(reason).matches())
                && Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                        .flatMap(container -> Stream.of(container.getState(), container.getLastState()))
                        .noneMatch(PodViews::hasRun);
    }

    private static boolean hasRun(@Nullable ContainerState state) {
        return state != null
                && (state.getRunning() != null
                        || (state.getTerminated() != null
                                && state.getTerminated().getStartedAt() != null));
    }

    private static Optional<Instant> startedAt(PodStatus status) {
        Stream<String> running = status.getContainerStatuses().stream()
                .filter(container ->
                        container.getState() != null && container.getState().getRunning() != null)
                .map(container -> container.getState().getRunning().getStartedAt());
        Stream<String> scheduled = status.getConditions().stream()
                .filter(condition -> "PodScheduled".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .map(PodCondition::getLastTransitionTime);
        return running.flatMap(text -> time(text).stream())
                .max(Comparator.naturalOrder())
                .or(() -> scheduled.flatMap(text -> time(text).stream()).findFirst());
    }

    public static Optional<Instant> time(@Nullable String text) {
        try {
            return Optional.ofNullable(text).map(Instant::parse);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static List<PodVolume> volumes(PodSpec spec) {
        var volumes = new ArrayList<PodVolume>();
        for (Volume volume : spec.getVolumes()) {
            if (volume.getPersistentVolumeClaim() != null) {
                volumes.add(new PodVolume.Claimed(
                        requireNonNullElse(volume.getPersistentVolumeClaim().getClaimName(), "")));
            } else if (volume.getEphemeral() != null) {
                volumes.add(new PodVolume.Ephemeral(
                        Optional.ofNullable(volume.getEphemeral().getVolumeClaimTemplate())
                                .map(template -> template.getSpec())
                                .map(claim -> claim.getStorageClassName())
                                .orElse(null)));
            }
        }
        return List.copyOf(volumes);
    }
}
