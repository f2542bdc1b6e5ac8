package dev.loadline.core.sizing;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.namespace.AutoscalerView;
import dev.loadline.core.model.pod.ContainerResources;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The requests to write into a pod template so that it follows the advice. It changes no limit, and admission still takes its pods.
 *
 * @param requests by container and then by resource, in the template's order; only those that change
 * @param remarks what its reviewer must know
 */
public record TemplateChange(Map<String, Map<String, Quantity>> requests, List<String> remarks) {

    /** {@code autoscalers} are those of this workload, and {@code ranges} those of its namespace. */
    public static TemplateChange of(
            PodSpec template,
            List<ContainerAdvice> advice,
            Collection<AutoscalerView> autoscalers,
            Collection<LimitRange> ranges) {
        var change = new TemplateChange(new LinkedHashMap<>(), new ArrayList<>());
        ContainerResources.lasting(template)
                .forEach(container -> change.requests.put(container.getName(), new LinkedHashMap<>()));
        for (ContainerAdvice container : advice) {
            if (!change.requests.containsKey(container.name())) {
                change.remarks.add(
                        container.name() + " is not in the template, so set its requests where it is injected.");
            } else if (!container.note().isEmpty()) {
                change.remarks.add(container.name() + ": " + container.note());
            }
        }
        for (ResourceName resource : ResourceName.values()) {
            change.size(resource, template, advice, autoscalers, new RequestBounds(ranges, resource.key()));
        }
        change.requests.values().removeIf(Map::isEmpty);
        String before = qosClass(template, Map.of(), ranges);
        String after = qosClass(template, change.requests, ranges);
        if (!after.equals(before)) {
            change.remarks.add("This changes the QoS class from %s to %s.".formatted(before, after));
        }
        return change;
    }

    private void size(
            ResourceName resource,
            PodSpec template,
            List<ContainerAdvice> advice,
            Collection<AutoscalerView> autoscalers,
            RequestBounds bounds) {
        double podRequest = 0;
        double podLimit = 0;
        for (Container container : ContainerResources.lasting(template).toList()) {
            ContainerResources own = ContainerResources.of(container);
            double limit = bounds.limit(resource.in(own.limits()));
            double present = bounds.request(resource.in(own.requests()));
            double request = ContainerAdvice.named(container.getName(), advice)
                    .flatMap(each -> advised(resource, each, autoscalers))
                    .map(advised -> within(bounds, limit, advised, resource, container.getName()))
                    .orElse(present);
            if (Math.abs(request - present) >= resource.unit() / 2) {
                Objects.requireNonNull(requests.get(container.getName()))
                        .put(resource.key(), resource.quantity(request));
            }
            podRequest += request;
            podLimit += Double.isFinite(limit) ? limit : 0;
        }
        boolean refused = podRequest < bounds.least("Pod", podLimit) - resource.unit() / 2
                || podRequest > bounds.most("Pod", forWholePod(template, resource)) + resource.unit() / 2;
        if (refused && requests.values().stream().anyMatch(changed -> changed.containsKey(resource.key()))) {
            requests.values().forEach(changed -> changed.remove(resource.key()));
            remarks.add("%s is left out, since the pod's own resources or a LimitRange do not allow %s in all."
                    .formatted(resource.key(), resource.quantity(podRequest)));
        }
    }

    /** The HPAs are asked again, since one may be newer than the advice. */
    private Optional<Double> advised(
            ResourceName resource, ContainerAdvice advice, Collection<AutoscalerView> autoscalers) {
        ContainerAdvice.Amounts amounts = advice.of(resource);
        if (amounts.recommended() != null
                && (amounts.averageValue() != null
                        || UtilisationTarget.find(autoscalers, resource.key(), advice.name(), Map::of)
                                .isPresent())) {
            remarks.add("%s: %s is left out, since an HPA scales on its utilisation. The advice is %s."
                    .formatted(advice.name(), resource.key(), resource.quantity(amounts.recommended())));
            return Optional.empty();
        }
        return Optional.ofNullable(amounts.recommended());
    }

    private double within(RequestBounds bounds, double limit, double advised, ResourceName resource, String container) {
        double least = resource.roundUp(bounds.least("Container", limit));
        double request = Math.min(bounds.most("Container", limit), Math.max(least, advised));
        if (request != advised) {
            remarks.add("%s: %s is %s and not the advised %s, to stay within %s."
                    .formatted(
                            container,
                            resource.key(),
                            resource.quantity(request),
                            resource.quantity(advised),
                            request == limit ? "its limit" : "a LimitRange"));
        }
        return request;
    }

    /** Its containers may not request more than that in all. */
    private static double forWholePod(PodSpec template, ResourceName resource) {
        ResourceRequirements own = template.getResources();
        return own == null
                ? Double.POSITIVE_INFINITY
                : Quantities.value(own.getRequests()
                                .getOrDefault(resource.key(), own.getLimits().get(resource.key())))
                        .orElse(Double.POSITIVE_INFINITY);
    }

    /** Resources of the pod as a whole settle it, whatever its containers ask. */
    private static String qosClass(
            PodSpec template, Map<String, Map<String, Quantity>> changed, Collection<LimitRange> ranges) {
        if (Arrays.stream(ResourceName.values())
                .anyMatch(resource -> Double.isFinite(forWholePod(template, resource)))) {
            return "";
        }
        boolean any = false;
        boolean guaranteed = true;
        for (ResourceName resource : ResourceName.values()) {
            var bounds = new RequestBounds(ranges, resource.key());
            for (Container container : Stream.concat(
                            template.getInitContainers().stream(), template.getContainers().stream())
                    .toList()) {
                ContainerResources own = ContainerResources.of(container);
                double limit = bounds.limit(resource.in(own.limits()));
                double request = Quantities.value(changed.getOrDefault(container.getName(), Map.of())
                                .get(resource.key()))
                        .orElse(bounds.request(resource.in(own.requests())));
                any |= request > 0 || Double.isFinite(limit);
                guaranteed &= request == limit;
            }
        }
        if (!any) {
            return "BestEffort";
        }
        return guaranteed ? "Guaranteed" : "Burstable";
    }
}
