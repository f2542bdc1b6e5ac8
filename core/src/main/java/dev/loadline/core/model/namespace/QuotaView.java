package dev.loadline.core.model.namespace;

import dev.loadline.api.Quantities;
import dev.loadline.core.model.pod.PodResources;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import io.fabric8.kubernetes.api.model.ResourceQuotaStatus;
import java.util.HashMap;
import java.util.Map;

/**
 * What Loadline keeps of a ResourceQuota.
 *
 * @param left by the quota's own names, such as {@code requests.cpu}; empty if it covers only some pods
 */
public record QuotaView(String namespace, String name, Map<String, Double> left) {
    /** Sums of millicores are inexact as doubles; this is far less than the smallest request. */
    private static final double SLACK = 1e-6;

    public static QuotaView of(ResourceQuota quota) {
        ResourceQuotaSpec spec = quota.getSpec();
        ResourceQuotaStatus status = quota.getStatus();
        var left = new HashMap<String, Double>();
        if (status != null && spec != null && spec.getScopes().isEmpty() && spec.getScopeSelector() == null) {
            status.getHard()
                    .forEach((resource, hard) -> Quantities.value(hard)
                            .ifPresent(most -> Quantities.value(status.getUsed().get(resource))
                                    .ifPresent(used -> left.put(resource.intern(), Math.max(0, most - used)))));
        }
        return new QuotaView(
                quota.getMetadata().getNamespace().intern(), quota.getMetadata().getName(), Map.copyOf(left));
    }

    public boolean refuses(PodResources pod) {
        return left.entrySet().stream().anyMatch(room -> taken(pod, room.getKey()) > room.getValue() + SLACK);
    }

    private static double taken(PodResources pod, String resource) {
        return switch (resource) {
            case "pods", "count/pods" -> 1;
            case "cpu", "requests.cpu" -> pod.requests().cores();
            case "memory", "requests.memory" -> pod.requests().bytes();
            case "limits.cpu" -> pod.limits().cores();
            case "limits.memory" -> pod.limits().bytes();
            default -> pod.otherRequests().getOrDefault(resource.replaceFirst("^requests\\.", ""), 0L);
        };
    }
}
