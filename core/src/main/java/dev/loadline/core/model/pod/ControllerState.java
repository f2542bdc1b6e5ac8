package dev.loadline.core.model.pod;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a controller wants, which its pods alone do not show.
 *
 * @param steerable false if its template names a node or has a scheduling gate, so that no hint applies
 */
public record ControllerState(int replicas, boolean rollingOut, boolean steerable) {
    /** One that does not exist, or is being deleted. */
    public static final ControllerState GONE = new ControllerState(0, false, true);

    /** {@code owner} is the Deployment that controls it, if one does. */
    public static ControllerState of(ReplicaSet set, @Nullable Deployment owner) {
        return of(
                set,
                set.getSpec().getReplicas(),
                owner != null && rollsOut(owner),
                set.getSpec().getTemplate());
    }

    public static ControllerState of(ReplicationController controller) {
        return of(
                controller,
                controller.getSpec().getReplicas(),
                false,
                controller.getSpec().getTemplate());
    }

    /** Under {@code OnDelete} too, a pod that is out of date would come back as another revision. */
    public static ControllerState of(StatefulSet set) {
        var status = set.getStatus();
        boolean rollingOut = status == null
                || isBehind(set, status.getObservedGeneration())
                || count(status.getUpdatedReplicas()) < count(status.getReplicas());
        return of(set, set.getSpec().getReplicas(), rollingOut, set.getSpec().getTemplate());
    }

    private static ControllerState of(
            HasMetadata controller,
            @Nullable Integer replicas,
            boolean rollingOut,
            @Nullable PodTemplateSpec template) {
        PodSpec pod = template == null || template.getSpec() == null ? new PodSpec() : template.getSpec();
        boolean steerable = Objects.requireNonNullElse(pod.getNodeName(), "").isEmpty()
                && pod.getSchedulingGates().isEmpty();
        return controller.isMarkedForDeletion()
                ? GONE
                : new ControllerState(Objects.requireNonNullElse(replicas, 1), rollingOut, steerable);
    }

    private static boolean rollsOut(Deployment deployment) {
        var status = deployment.getStatus();
        return status == null
                || isBehind(deployment, status.getObservedGeneration())
                || count(status.getUpdatedReplicas()) < count(status.getReplicas());
    }

    private static boolean isBehind(HasMetadata object, @Nullable Long observedGeneration) {
        return Objects.requireNonNullElse(observedGeneration, 0L)
                < Objects.requireNonNullElse(object.getMetadata().getGeneration(), 0L);
    }

    private static int count(@Nullable Integer pods) {
        return Objects.requireNonNullElse(pods, 0);
    }
}
