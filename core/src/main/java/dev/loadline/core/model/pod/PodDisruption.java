package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What bears on taking a pod away.
 *
 * @param protectedBy the key of another tool's annotation that says not to evict it, if it has one
 * @param scratchData whether it has an {@code emptyDir} on disk or an ephemeral volume, which go with the pod. Like {@code hostPath}, it leaves out
 *     the volumes that are named as safe to evict
 * @param deletionCost the value of {@link Keys#POD_DELETION_COST} as it was written, cut if it is far too long
 * @param movedFrom the node that it was kept off, if it was created while a pod of its workload was being moved
 * @param detachedFrom the ReplicaSet that a move took it out of
 */
public record PodDisruption(
        MoveConsent consent,
        @Nullable String protectedBy,
        boolean scratchData,
        boolean hostPath,
        @Nullable String deletionCost,
        @Nullable String movedFrom,
        @Nullable String detachedFrom) {

    private static final int MAX_LENGTH = 253;

    static PodDisruption of(ObjectMeta meta, PodSpec spec) {
        Map<String, String> annotations = Objects.requireNonNullElse(meta.getAnnotations(), Map.of());
        List<String> safe = List.of(annotations
                .getOrDefault(Keys.AUTOSCALER_SAFE_VOLUMES, "")
                .replaceAll("\\s", "")
                .split(","));
        List<Volume> volumes = spec.getVolumes().stream()
                .filter(volume -> !safe.contains(String.valueOf(volume.getName())))
                .toList();
        return new PodDisruption(
                MoveConsent.of(meta),
                protectedBy(annotations),
                volumes.stream().anyMatch(PodDisruption::isScratch),
                volumes.stream().anyMatch(volume -> volume.getHostPath() != null),
                text(annotations, Keys.POD_DELETION_COST),
                text(annotations, Keys.MOVED_FROM),
                Workloads.detachedFrom(meta).orElse(null));
    }

    PodDisruption detaching(@Nullable String replicaSet) {
        return new PodDisruption(consent, protectedBy, scratchData, hostPath, deletionCost, movedFrom, replicaSet);
    }

    /** In doubt the pod is protected: only a clear opposite lifts one of these. */
    private static @Nullable String protectedBy(Map<String, String> annotations) {
        if (isSetAndNot(annotations, Keys.KARPENTER_DO_NOT_DISRUPT, "false")) {
            return Keys.KARPENTER_DO_NOT_DISRUPT;
        }
        if (isSetAndNot(annotations, Keys.AUTOSCALER_SAFE_TO_EVICT, "true")) {
            return Keys.AUTOSCALER_SAFE_TO_EVICT;
        }
        return annotations.containsKey(Keys.DESCHEDULER_PREFER_NO_EVICTION)
                ? Keys.DESCHEDULER_PREFER_NO_EVICTION
                : null;
    }

    private static boolean isSetAndNot(Map<String, String> annotations, String key, String opposite) {
        String value = text(annotations, key);
        return value != null && !value.strip().equalsIgnoreCase(opposite);
    }

    private static boolean isScratch(Volume volume) {
        return volume.getEphemeral() != null
                || (volume.getEmptyDir() != null
                        && !"Memory".equals(volume.getEmptyDir().getMedium()));
    }

    private static @Nullable String text(Map<String, String> annotations, String key) {
        return annotations.containsKey(key) ? Texts.cut(annotations.get(key), MAX_LENGTH) : null;
    }
}
