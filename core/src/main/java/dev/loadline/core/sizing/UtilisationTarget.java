package dev.loadline.core.sizing;

import dev.loadline.api.Quantities;
import dev.loadline.core.model.namespace.AutoscalerView;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An HPA's target that is a share of a container's request. A smaller request would multiply the replicas.
 *
 * @param averageValue the absolute target that scales as it does today, in cores or bytes; zero if nothing is requested
 */
public record UtilisationTarget(String definedIn, String resource, int percent, double averageValue) {

    /** Of several, the one that scales up first. {@code requests} gives those of all the pod's containers, by name. */
    public static Optional<UtilisationTarget> find(
            Collection<AutoscalerView> autoscalers,
            String resource,
            String container,
            Supplier<Map<String, Double>> requests) {
        return autoscalers.stream()
                .flatMap(autoscaler -> autoscaler.targets().stream()
                        .filter(target -> target.resource().equals(resource)
                                && (target.container() == null || container.equals(target.container())))
                        .map(target -> new UtilisationTarget(
                                autoscaler.definedIn(),
                                resource,
                                target.percent(),
                                target.percent() / 100.0 * requested(target, requests.get()))))
                .min(Comparator.comparingInt(UtilisationTarget::percent));
    }

    public String note() {
        boolean cpu = resource.equals("cpu");
        String opening = "An HPA scales on its %s utilisation, so a smaller request would multiply the replicas."
                .formatted(cpu ? "CPU" : resource);
        return averageValue == 0
                ? opening + " With no request, that HPA cannot scale now."
                : "%s First change the target of %d%% in the %s to AverageValue %s, which scales as today."
                        .formatted(
                                opening,
                                percent,
                                definedIn,
                                cpu ? Quantities.cores(averageValue) : Quantities.bytes(averageValue));
    }

    private static double requested(AutoscalerView.Target target, Map<String, Double> requests) {
        return requests.entrySet().stream()
                .filter(request ->
                        target.container() == null || request.getKey().equals(target.container()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
    }
}
