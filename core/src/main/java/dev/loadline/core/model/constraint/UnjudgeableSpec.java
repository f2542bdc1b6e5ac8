package dev.loadline.core.model.constraint;

import static java.util.Objects.requireNonNullElse;

import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first thing in a pod's spec that may bear on where the scheduler puts it, and that Loadline does not judge.
 *
 * <p>A field that the client's model lacks is from a later Kubernetes. It may be a constraint, or need a feature that
 * only some nodes declare, so it counts unless it is known to be harmless. {@code PodSpecFieldsTest} says how each
 * field of the model is treated.
 */
final class UnjudgeableSpec {
    private static final Set<String> HARMLESS_FIELDS = Set.of("evictionResponders");

    /** The scheduler places such a group as a whole. Kubernetes 1.35 has the second name. */
    private static final Set<String> GROUP_FIELDS = Set.of("schedulingGroup", "workloadRef");

    private static final int MAX_NAME_LENGTH = 40;

    private @Nullable String found;

    private UnjudgeableSpec() {}

    /** Words that follow "cannot judge"; null if all of it can be judged. */
    static @Nullable String in(PodSpec spec) {
        var search = new UnjudgeableSpec();
        search.pod(spec);
        return search.found;
    }

    private void pod(PodSpec spec) {
        noteIf(!spec.getResourceClaims().isEmpty(), "its resource claims");
        noteIf(
                Boolean.TRUE.equals(spec.getHostNetwork()) && Boolean.FALSE.equals(spec.getHostUsers()),
                "which nodes support a user namespace on the host's network");
        unknownFields(spec.getAdditionalProperties());
        spec.getVolumes().forEach(this::volume);
        spec.getInitContainers().forEach(this::container);
        spec.getContainers().forEach(this::container);
        spec.getTolerations().forEach(this::toleration);
        spec.getTopologySpreadConstraints().forEach(rule -> unknownFields(rule.getAdditionalProperties()));
        if (spec.getSecurityContext() != null) {
            unknownFields(spec.getSecurityContext().getAdditionalProperties());
        }
        if (spec.getAffinity() != null) {
            affinity(spec.getAffinity());
        }
    }

    /** The scheduler keeps apart pods that mount one such disk, and the disk may be in one zone. */
    private void volume(Volume volume) {
        noteIf(
                volume.getAwsElasticBlockStore() != null
                        || volume.getGcePersistentDisk() != null
                        || volume.getAzureDisk() != null
                        || volume.getIscsi() != null
                        || volume.getRbd() != null,
                "a disk that it mounts without a claim");
        unknownFields(volume.getAdditionalProperties());
    }

    private void container(Container container) {
        container
                .getRestartPolicyRules()
                .forEach(rule -> noteIf(
                        "RestartAllContainers".equals(rule.getAction()), "which nodes support RestartAllContainers"));
        unknownFields(container.getAdditionalProperties());
        container.getVolumeMounts().forEach(mount -> unknownFields(mount.getAdditionalProperties()));
        if (container.getSecurityContext() != null) {
            unknownFields(container.getSecurityContext().getAdditionalProperties());
        }
    }

    private void toleration(Toleration toleration) {
        noteIf(
                !PodToleration.OPERATORS.contains(requireNonNullElse(toleration.getOperator(), "")),
                "the operator of one of its tolerations");
        unknownFields(toleration.getAdditionalProperties());
    }

    private void affinity(Affinity affinity) {
        unknownFields(affinity.getAdditionalProperties());
        if (affinity.getNodeAffinity() != null) {
            nodeAffinity(affinity.getNodeAffinity());
        }
        var with = affinity.getPodAffinity();
        if (with != null) {
            unknownFields(with.getAdditionalProperties());
            podTerms(
                    with.getRequiredDuringSchedulingIgnoredDuringExecution(),
                    with.getPreferredDuringSchedulingIgnoredDuringExecution());
        }
        var without = affinity.getPodAntiAffinity();
        if (without != null) {
            unknownFields(without.getAdditionalProperties());
            podTerms(
                    without.getRequiredDuringSchedulingIgnoredDuringExecution(),
                    without.getPreferredDuringSchedulingIgnoredDuringExecution());
        }
    }

    private void nodeAffinity(NodeAffinity affinity) {
        unknownFields(affinity.getAdditionalProperties());
        var required = affinity.getRequiredDuringSchedulingIgnoredDuringExecution();
        if (required != null) {
            required.getNodeSelectorTerms().forEach(this::nodeTerm);
        }
        affinity.getPreferredDuringSchedulingIgnoredDuringExecution().forEach(term -> nodeTerm(term.getPreference()));
    }

    private void nodeTerm(@Nullable NodeSelectorTerm term) {
        if (term != null) {
            unknownFields(term.getAdditionalProperties());
            for (NodeSelectorRequirement expression : term.getMatchExpressions()) {
                noteIf(
                        Requirement.Operator.parse(expression.getOperator()).isEmpty(),
                        "the operator of one of its node terms");
            }
        }
    }

    private void podTerms(List<PodAffinityTerm> required, List<WeightedPodAffinityTerm> preferred) {
        required.forEach(this::podTerm);
        preferred.forEach(term -> podTerm(term.getPodAffinityTerm()));
    }

    private void podTerm(@Nullable PodAffinityTerm term) {
        if (term != null) {
            unknownFields(term.getAdditionalProperties());
        }
    }

    private void unknownFields(Map<String, Object> fields) {
        fields.forEach((name, value) -> {
            if (isSet(value) && !HARMLESS_FIELDS.contains(name)) {
                noteIf(GROUP_FIELDS.contains(name), "its scheduling group");
                noteIf(
                        true,
                        "its field %s, which is newer than this release".formatted(Texts.cut(name, MAX_NAME_LENGTH)));
            }
        });
    }

    /** The API server writes some fields even when nobody has set them. */
    private static boolean isSet(@Nullable Object value) {
        return value != null
                && !(value instanceof Map<?, ?> map && map.isEmpty())
                && !(value instanceof Collection<?> list && list.isEmpty());
    }

    private void noteIf(boolean present, String what) {
        if (present && found == null) {
            found = what;
        }
    }
}
