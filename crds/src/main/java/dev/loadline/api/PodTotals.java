package dev.loadline.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod's totals, as the scheduler counts them. Maps are by resource name, in cores and bytes.
 *
 * @param containers the init containers first, in their order
 * @param own what is set for the pod as a whole. Its status includes the overhead
 */
public record PodTotals(List<Part> containers, Part own, Map<String, Double> overhead, boolean resizeRefused) {
    public record Amounts(Map<String, Double> requests, Map<String, Double> limits) {
        /** Infinite if there is none. A limit of zero is no limit. */
        public double limit(String resource) {
            double limit = limits.getOrDefault(resource, 0.0);
            return limit > 0 ? limit : Double.POSITIVE_INFINITY;
        }
    }

    /** An init container is {@code lasting} only as a sidecar. {@code actual} and {@code allocated} are its status. */
    public record Part(
            boolean lasting, Amounts spec, @Nullable Amounts actual, Map<String, Double> allocated) {}

    /** An init container runs beside the sidecars before it. A resource that nothing names is absent. */
    public Map<String, Double> requests() {
        var running = new HashMap<String, Double>();
        var total = new HashMap<String, Double>();
        for (Part container : containers) {
            // A limit with no request is the request too.
            var wanted = new HashMap<>(container.spec.limits);
            wanted.putAll(container.spec.requests);
            Map<String, Double> during = container.lasting ? running : new HashMap<>(running);
            held(container, wanted).forEach((resource, amount) -> during.merge(resource, amount, Double::sum));
            during.forEach((resource, amount) -> total.merge(resource, amount, Math::max));
        }
        own.spec.limits.forEach(total::putIfAbsent);
        total.putAll(own.spec.requests);
        overhead.forEach((resource, amount) -> total.merge(resource, amount, Double::sum));
        Map<String, Double> held = held(own, total);
        own.spec.requests.keySet().forEach(resource -> total.replace(resource, held.getOrDefault(resource, 0.0)));
        return total;
    }

    /** The most that the pod can use once it has started: infinite if there is no limit. */
    public double limit(String resource) {
        double sum = containers.stream()
                .filter(Part::lasting)
                .mapToDouble(part -> (resizeRefused && part.actual != null ? part.actual : part.spec).limit(resource))
                .sum();
        return Math.min(sum, own.spec.limit(resource)) + overhead.getOrDefault(resource, 0.0);
    }

    /** During a resize it holds the largest of what it wants, was allocated and has; but not a refused wish. */
    private Map<String, Double> held(Part part, Map<String, Double> wanted) {
        var held = new HashMap<>(part.actual == null ? wanted : part.actual.requests);
        for (var more : resizeRefused ? List.of(part.allocated) : List.of(part.allocated, wanted)) {
            more.forEach((resource, amount) -> held.merge(resource, amount, Math::max));
        }
        return held;
    }
}
