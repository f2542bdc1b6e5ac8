package dev.loadline.core.model.pod;

import dev.loadline.core.common.Stubs;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a controller wants, which its pods alone do not show.
 *
 * @param template a pod as its template has it, before admission
 * @param minReady present if it is the ReplicaSet of a Deployment whose own rolling update may surge
 * @param refusal why it cannot create a pod, if it has tried and failed
 */
public record ControllerState(
        int replicas,
        boolean rollingOut,
        PodView template,
        @Nullable Duration minReady,
        @Nullable String refusal) {
    private static final int MAX_REFUSAL_LENGTH = 600;

    /** One that does not exist, or is being deleted. */
    public static final ControllerState GONE = new ControllerState(0, false, podOf(null), null, null);

    /** The ReplicaSet of a Deployment with the default strategy, whose pods request nothing. */
    public static ControllerState ofDeployment(int replicas) {
        return new ControllerState(replicas, false, GONE.template, Duration.ZERO, null);
    }

    /** False if its template names a node or has a scheduling gate, so that no hint applies. */
    public boolean steerable() {
        return template.nodeName() == null && !template.constraints().gated();
    }

    /** {@code owner} is the Deployment that controls it, if one does. */
    public static ControllerState of(ReplicaSet set, @Nullable Deployment owner) {
        String refusal = Stream.ofNullable(set.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition ->
                        "ReplicaFailure".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .map(condition -> Texts.cut(condition.getMessage(), MAX_REFUSAL_LENGTH))
                .findFirst()
                .orElse(null);
        return set.isMarkedForDeletion()
                ? GONE
                : new ControllerState(
                        Objects.requireNonNullElse(set.getSpec().getReplicas(), 1),
                        owner != null && rollsOut(owner),
                        podOf(set.getSpec().getTemplate()),
                        minReadyOf(owner),
                        refusal);
    }

    /** What holds for its ReplicaSets between rollouts. Every Deployment's is kept, so the template is only where it bars steering. */
    public static ControllerState of(Deployment deployment) {
        PodSpec spec = deployment.getSpec().getTemplate().getSpec();
        return new ControllerState(
                Objects.requireNonNullElse(deployment.getSpec().getReplicas(), 1),
                false,
                spec.getNodeName() == null && spec.getSchedulingGates().isEmpty()
                        ? GONE.template
                        : podOf(deployment.getSpec().getTemplate()),
                minReadyOf(deployment),
                null);
    }

    private static @Nullable Duration minReadyOf(@Nullable Deployment deployment) {
        return deployment != null && maySurge(deployment)
                ? Duration.ofSeconds(count(deployment.getSpec().getMinReadySeconds()))
                : null;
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
        return controller.isMarkedForDeletion()
                ? GONE
                : new ControllerState(Objects.requireNonNullElse(replicas, 1), rollingOut, podOf(template), null, null);
    }

    private static PodView podOf(@Nullable PodTemplateSpec template) {
        var pod = Stubs.named(new Pod(), null, "");
        pod.setSpec(template == null ? null : template.getSpec());
        return PodViews.of(pod);
    }

    /** Any percentage above zero is rounded up to a pod. */
    private static boolean maySurge(Deployment deployment) {
        DeploymentStrategy strategy =
                Objects.requireNonNullElseGet(deployment.getSpec().getStrategy(), DeploymentStrategy::new);
        return !"Recreate".equals(strategy.getType())
                && Optional.ofNullable(strategy.getRollingUpdate())
                        .map(RollingUpdateDeployment::getMaxSurge)
                        .filter(surge -> String.valueOf(surge.getValue()).matches("0+%?"))
                        .isEmpty();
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
