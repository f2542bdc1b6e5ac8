package dev.loadline.core.model.namespace;

import dev.loadline.api.Workloads;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricTarget;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a HorizontalPodAutoscaler has to do with requests.
 *
 * @param workload the one that it scales, such as {@code Deployment/web}
 * @param definedIn where its target is written: itself, or the object that made it, such as KEDA's ScaledObject
 * @param targets only those that are a share of a request
 */
public record AutoscalerView(String namespace, String name, String workload, String definedIn, List<Target> targets) {

    /**
     * A target of the type {@code Utilization}.
     *
     * @param container absent if it is of the whole pod
     */
    public record Target(String resource, @Nullable String container, int percent) {}

    public static AutoscalerView of(HorizontalPodAutoscaler autoscaler) {
        ObjectMeta meta = autoscaler.getMetadata();
        CrossVersionObjectReference scaled = autoscaler.getSpec().getScaleTargetRef();
        return new AutoscalerView(
                meta.getNamespace(),
                meta.getName(),
                scaled.getKind() + "/" + scaled.getName(),
                Workloads.controllerOf(meta)
                        .map(owner -> owner.getKind() + " " + owner.getName())
                        .orElse("HPA " + meta.getName()),
                autoscaler.getSpec().getMetrics().stream()
                        .flatMap(AutoscalerView::target)
                        .toList());
    }

    private static Stream<Target> target(MetricSpec metric) {
        if (metric.getResource() != null) {
            return target(
                    metric.getResource().getName(), null, metric.getResource().getTarget());
        }
        return Stream.ofNullable(metric.getContainerResource())
                .flatMap(source -> target(source.getName(), source.getContainer(), source.getTarget()));
    }

    /** The HPA goes by an average value wherever one is set, whatever the type says. */
    private static Stream<Target> target(String resource, @Nullable String container, MetricTarget target) {
        return target.getAverageValue() != null || target.getAverageUtilization() == null
                ? Stream.empty()
                : Stream.of(new Target(resource, container, target.getAverageUtilization()));
    }
}
