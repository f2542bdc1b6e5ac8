package dev.loadline.core.model.pod;

import static java.util.Objects.requireNonNullElse;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Totals a pod's requests, limits and host ports as the scheduler does. */
final class PodResourcesReader {
    private static final String CPU = "cpu";
    private static final String MEMORY = "memory";
    private static final String INFEASIBLE = "Infeasible";

    private final PodSpec spec;
    private final Map<String, ContainerStatus> statuses = new HashMap<>();
    private final boolean resizeRefused;

    private PodResourcesReader(PodSpec spec, PodStatus status) {
        this.spec = spec;
        Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .filter(container -> container.getResources() != null)
                .forEach(container -> statuses.put(container.getName(), container));
        // Up to Kubernetes 1.32 it is a field, and from 1.33 a condition.
        resizeRefused = INFEASIBLE.equals(status.getResize())
                || status.getConditions().stream()
                        .anyMatch(condition -> "PodResizePending".equals(condition.getType())
                                && INFEASIBLE.equals(condition.getReason()));
    }

    static PodResources of(PodSpec spec, PodStatus status) {
        return new PodResourcesReader(spec, status).read();
    }

    private PodResources read() {
        Map<String, Double> requests = requests();
        var others = new HashMap<String, Long>();
        requests.forEach((resource, amount) -> {
            if (amount > 0 && !resource.equals(CPU) && !resource.equals(MEMORY)) {
                others.put(resource, (long) Math.ceil(amount));
            }
        });
        return new PodResources(
                new CpuAndMemory(requests.getOrDefault(CPU, 0.0), Math.ceil(requests.getOrDefault(MEMORY, 0.0))),
                new CpuAndMemory(limit(CPU), limit(MEMORY)),
                Map.copyOf(others),
                hostPorts(spec));
    }

    /** An init container runs beside the sidecars before it, and the containers beside them all. */
    private Map<String, Double> requests() {
        var running = new HashMap<String, Double>();
        var peak = new HashMap<String, Double>();
        for (Container init : spec.getInitContainers()) {
            Map<String, Double> during = isSidecar(init) ? running : new HashMap<>(running);
            add(during, heldBy(init));
            during.forEach((resource, amount) -> peak.merge(resource, amount, Math::max));
        }
        spec.getContainers().forEach(container -> add(running, heldBy(container)));
        running.forEach((resource, amount) -> peak.merge(resource, amount, Math::max));
        // What is set for the pod as a whole replaces the containers' total.
        if (spec.getResources() != null) {
            amounts(spec.getResources().getLimits()).forEach(peak::putIfAbsent);
            peak.putAll(amounts(spec.getResources().getRequests()));
        }
        add(peak, amounts(spec.getOverhead()));
        return peak;
    }

    /** During a resize a container holds the largest of what it wants, was granted and has; but not a refused wish. */
    private Map<String, Double> heldBy(Container container) {
        ContainerStatus status = statuses.get(container.getName());
        if (status == null) {
            return requestsOf(container.getResources());
        }
        var held = new HashMap<String, Double>(resizeRefused ? Map.of() : requestsOf(container.getResources()));
        Stream.of(status.getResources().getRequests(), status.getAllocatedResources())
                .forEach(more -> amounts(more).forEach((resource, amount) -> held.merge(resource, amount, Math::max)));
        return held;
    }

    private double containerLimit(Container container, String resource) {
        ContainerStatus status = statuses.get(container.getName());
        return limitOf(resizeRefused && status != null ? status.getResources() : container.getResources(), resource);
    }

    private double limit(String resource) {
        double containers = lasting(spec)
                .mapToDouble(container -> containerLimit(container, resource))
                .sum();
        return Math.min(containers, limitOf(spec.getResources(), resource))
                + amounts(spec.getOverhead()).getOrDefault(resource, 0.0);
    }

    /** A limit of zero is no limit. */
    private static double limitOf(@Nullable ResourceRequirements resources, String resource) {
        double limit = resources == null || resources.getLimits() == null
                ? 0
                : Quantities.value(resources.getLimits().get(resource)).orElse(0);
        return limit > 0 ? limit : Double.POSITIVE_INFINITY;
    }

    /** A limit with no request is the request too. */
    private static Map<String, Double> requestsOf(@Nullable ResourceRequirements resources) {
        if (resources == null) {
            return Map.of();
        }
        Map<String, Double> requests = amounts(resources.getLimits());
        requests.putAll(amounts(resources.getRequests()));
        return requests;
    }

    private static List<HostPort> hostPorts(PodSpec spec) {
        var ports = new ArrayList<HostPort>();
        lasting(spec).flatMap(container -> container.getPorts().stream()).forEach(port -> {
            Integer number = Boolean.TRUE.equals(spec.getHostNetwork()) ? port.getContainerPort() : port.getHostPort();
            if (number != null && number > 0) {
                String address = requireNonNullElse(port.getHostIP(), "");
                ports.add(new HostPort(
                        address.isEmpty() ? HostPort.ANY_ADDRESS : address,
                        requireNonNullElse(port.getProtocol(), "TCP"),
                        number));
            }
        });
        return List.copyOf(ports);
    }

    private static Stream<Container> lasting(PodSpec spec) {
        return Stream.concat(
                spec.getInitContainers().stream().filter(PodResourcesReader::isSidecar), spec.getContainers().stream());
    }

    private static boolean isSidecar(Container init) {
        return "Always".equals(init.getRestartPolicy());
    }

    private static Map<String, Double> amounts(@Nullable Map<String, Quantity> quantities) {
        var amounts = new HashMap<String, Double>();
        if (quantities != null) {
            quantities.forEach((resource, quantity) ->
                    Quantities.value(quantity).ifPresent(amount -> amounts.put(resource, Math.max(0, amount))));
        }
        return amounts;
    }

    private static void add(Map<String, Double> total, Map<String, Double> more) {
        more.forEach((resource, amount) -> total.merge(resource, amount, Double::sum));
    }
}
