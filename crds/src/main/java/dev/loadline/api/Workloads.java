package dev.loadline.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the workload of a pod, in the same way for the agent that measures it and the operator that places it. */
public final class Workloads {
    /** The keys of the labels in which other owners of ReplicaSets put the revision. */
    private static final Pattern REVISION_LABEL = Pattern.compile("hash|revision|version|sequence");

    /** Marks by which a controller whose revisions are not ReplicaSets of its own names itself on its pods. */
    private static final String KNATIVE_CONFIGURATION = "serving.knative.dev/configuration";

    private static final String OPENSHIFT_DEPLOYMENT_CONFIG = "openshift.io/deployment-config.name";

    private static final Pattern BEFORE_REVISION = Pattern.compile("(.+)-(v0*)?");
    private static final Pattern REPLICA_SET_NAME = Pattern.compile("[-.a-z0-9]{1,250}-[a-z0-9]{1,63}");

    private static final Set<String> ONE_TEMPLATE_KINDS = Set.of(
            "Deployment",
            "Rollout",
            "Configuration",
            "DeploymentConfig",
            "ReplicaSet",
            "ReplicationController",
            "StatefulSet",
            "DaemonSet",
            "Job",
            "CronJob");

    private static final int MAX_GROUP_LENGTH = 253;

    private Workloads() {}

    /**
     * A key such as {@code Deployment/web}, unique within a namespace, that stays the same across rollouts. A pod with no
     * controller and no {@link Keys#WORKLOAD} has none. It goes by the pod alone, which does not show who made its Job.
     */
    public static Optional<String> keyOf(ObjectMeta pod) {
        Map<String, String> labels = pod.getLabels() == null ? Map.of() : pod.getLabels();
        Map<String, String> annotations = pod.getAnnotations() == null ? Map.of() : pod.getAnnotations();
        String group = annotations.getOrDefault(Keys.WORKLOAD, "").strip();
        if (!group.isEmpty()) {
            return Optional.of("Group/" + group.substring(0, Math.min(group.length(), MAX_GROUP_LENGTH)));
        }
        return controllerOf(pod)
                .map(owner -> keyOf(owner, labels, annotations))
                .or(() -> detachedFrom(pod)
                        .map(set -> keyOfReplicaSet(set, Map.of(Keys.POD_TEMPLATE_HASH, templateHashOf(set)))));
    }

    /** The ReplicaSet that a move has taken the pod out of. It still belongs to that workload. */
    public static Optional<String> detachedFrom(ObjectMeta pod) {
        return Optional.ofNullable(pod.getAnnotations())
                .map(annotations -> annotations.get(Keys.DETACHED_FROM))
                .filter(name -> REPLICA_SET_NAME.matcher(name).matches());
    }

    /** A Deployment ends the name of each of its ReplicaSets with this. */
    public static String templateHashOf(String replicaSet) {
        return replicaSet.substring(replicaSet.lastIndexOf('-') + 1);
    }

    public static Optional<OwnerReference> controllerOf(ObjectMeta pod) {
        if (pod.getOwnerReferences() == null) {
            return Optional.empty();
        }
        return pod.getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()) && owner.getName() != null)
                .findFirst();
    }

    /** Whether the workload's pods can be unlike each other, which those made from one template cannot. */
    public static boolean hasShapes(String key) {
        return !ONE_TEMPLATE_KINDS.contains(key.substring(0, Math.max(0, key.indexOf('/'))));
    }

    /**
     * Tells apart the unlike pods of one workload, such as a driver and its executors, by their containers' names and
     * requests as written. It is empty for a pod with no workload, and for one whose workload has a single template.
     */
    public static String shapeOf(ObjectMeta pod, List<Container> containers) {
        if (keyOf(pod).filter(Workloads::hasShapes).isEmpty()) {
            return "";
        }
        String owner = controllerOf(pod).map(OwnerReference::getName).orElse("");
        String sizedFrom =
                pod.getAnnotations() == null ? null : pod.getAnnotations().get(Keys.ORIGINAL_REQUESTS);
        JsonNode original = sizedFrom == null ? null : OriginalRequests.parse(sizedFrom);
        var parts = new TreeSet<String>();
        for (Container container : containers) {
            // One-off pods often name their container after themselves or their Job, or number it.
            String name = Objects.requireNonNullElse(container.getName(), "");
            String role = name.equals(owner) || name.equals(pod.getName()) ? "" : name.replaceAll("[0-9]", "");
            parts.add(String.join(
                    " ", role, request(container, "cpu", original), request(container, "memory", original)));
        }
        return Integer.toHexString(String.join(",", parts).hashCode());
    }

    private static String request(Container container, String resource, @Nullable JsonNode original) {
        ResourceRequirements resources = container.getResources();
        Quantity amount = resources == null || resources.getRequests() == null
                ? null
                : resources.getRequests().get(resource);
        double present = Quantities.value(amount).orElse(0);
        double written = original == null
                ? present
                : OriginalRequests.of(original, String.valueOf(container.getName()), resource)
                        .orElse(present);
        return Long.toString(Math.round(1000 * written));
    }

    private static String keyOf(OwnerReference owner, Map<String, String> labels, Map<String, String> annotations) {
        String kind = owner.getKind();
        if ("ReplicaSet".equals(kind)) {
            return labels.containsKey(KNATIVE_CONFIGURATION)
                    ? "Configuration/" + labels.get(KNATIVE_CONFIGURATION)
                    : keyOfReplicaSet(owner.getName(), labels);
        }
        String config = annotations.get(OPENSHIFT_DEPLOYMENT_CONFIG);
        return "ReplicationController".equals(kind)
                        && config != null
                        && owner.getName().startsWith(config + "-")
                ? "DeploymentConfig/" + config
                : kind + "/" + owner.getName();
    }

    /** Whatever owns ReplicaSets names each after itself and the revision, with which it also labels the pods. */
    private static String keyOfReplicaSet(String name, Map<String, String> labels) {
        String key = keyIfNamedAfter("Deployment", name, labels.get(Keys.POD_TEMPLATE_HASH));
        key = key != null ? key : keyIfNamedAfter("Rollout", name, labels.get(Keys.ROLLOUT_TEMPLATE_HASH));
        for (var label : new TreeMap<>(key == null ? labels : Map.of()).entrySet()) {
            if (key == null && REVISION_LABEL.matcher(label.getKey()).find()) {
                key = keyIfNamedAfter("ReplicaSet", name, label.getValue());
            }
        }
        return key != null ? key : "ReplicaSet/" + name;
    }

    /** Spinnaker writes the revision 3 as v003. */
    private static @Nullable String keyIfNamedAfter(String kind, String name, @Nullable String revision) {
        if (revision == null || !name.endsWith(revision)) {
            return null;
        }
        var stem = BEFORE_REVISION.matcher(name).region(0, name.length() - revision.length());
        return stem.matches() ? kind + "/" + stem.group(1) : null;
    }
}
