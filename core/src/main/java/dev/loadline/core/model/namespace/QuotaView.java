package dev.loadline.core.model.namespace;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodView;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import io.fabric8.kubernetes.api.model.ResourceQuotaStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What Loadline keeps of a ResourceQuota.
 *
 * @param left by the quota's own names, such as {@code requests.cpu}
 * @param scopes selects the pods that it covers, by their {@code quotaScopes}
 */
public record QuotaView(String namespace, String name, Selector scopes, Map<String, Double> left) {
    /** Sums of millicores are inexact as doubles; this is far less than the smallest request. */
    private static final double SLACK = 1e-6;

    public static QuotaView of(ResourceQuota quota) {

        ResourceQuotaStatus status = quota.getStatus();
        var left = new HashMap<String, Double>();
        if (status != null) {
            status.getHard()
                    .forEach((resource, hard) -> Quantities.value(hard)
                            .ifPresent(most -> Quantities.value(status.getUsed().get(resource))
                                    .ifPresent(used -> left.put(resource.intern(), Math.max(0, most - used)))));
        }
        return new QuotaView(
                quota.getMetadata().getNamespace().intern(),
                quota.getMetadata().getName(),
                scopesOf(Objects.requireNonNullElseGet(quota.getSpec(), ResourceQuotaSpec::new)),
                Map.copyOf(left));
    }

    private static Selector scopesOf(ResourceQuotaSpec spec) {
        var expressions = new ArrayList<LabelSelectorRequirement>();
        spec.getScopes().forEach(scope -> expressions.add(new LabelSelectorRequirement(scope, "Exists", List.of())));
        Stream.ofNullable(spec.getScopeSelector())
                .flatMap(selector -> selector.getMatchExpressions().stream())
                .forEach(scope -> expressions.add(
                        new LabelSelectorRequirement(scope.getScopeName(), scope.getOperator(), scope.getValues())));
        return Selector.of(new LabelSelector(expressions, Map.of()));
    }

    public boolean refuses(PodView pod) {
        return covers(pod)
                && left.entrySet().stream()
                        .anyMatch(room -> taken(pod.resources(), room.getKey()) > room.getValue() + SLACK);
    }

    /** Whether the pod's requests of that resource count against it. */
    public boolean limits(ResourceName resource, PodView pod) {
        return (left.containsKey(resource.key()) || left.containsKey("requests." + resource.key())) && covers(pod);
    }

    private boolean covers(PodView pod) {
        var inScopes = new HashMap<>(pod.origin().quotaScopes());
        if (pod.constraints().podTerms().stream()
                .anyMatch(term ->
                        term.namespaceSelector() != null || !term.namespaces().equals(Set.of(pod.namespace())))) {
            inScopes.put("CrossNamespacePodAffinity", "");
        }
        return scopes.matches(inScopes);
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
