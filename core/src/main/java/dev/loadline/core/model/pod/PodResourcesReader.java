package dev.loadline.core.model.pod;

import dev.loadline.api.PodTotals;
import dev.loadline.api.PodTotals.Amounts;
import dev.loadline.api.PodTotals.Part;
import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pod's requests and limits for {@link PodTotals}, and its host ports. */
final class PodResourcesReader {
    private static final String CPU = "cpu";
    private static final String MEMORY = "memory";
    private static final String INFEASIBLE = "Infeasible";

    private PodResourcesReader() {}

    static PodResources of(PodSpec spec, PodStatus status) {
        PodTotals totals = totals(spec, status);
        Map<String, Double> requests = totals.requests();
        var others = new HashMap<String, Long>();
        requests.forEach((resource, amount) -> {
            if (amount > 0 && !resource.equals(CPU) && !resource.equals(MEMORY)) {
                others.put(resource, (long) Math.ceil(amount));
            }
        });
        return new PodResources(
                cpuAndMemory(requests),
                new CpuAndMemory(totals.limit(CPU), totals.limit(MEMORY)),
                Map.copyOf(others),
                hostPorts(spec),
                lasting(spec)
                        .collect(Collectors.toUnmodifiableMap(
                                container -> String.valueOf(container.getName()),
                                PodResourcesReader::resourcesOf,
                                (first, second) -> first)),
                cpuAndMemory(requestsWithOnly(Part::lasting, totals, requests)),
                cpuAndMemory(requestsWithOnly(part -> !part.lasting(), totals, requests)),
                cpuAndMemory(totals.overhead()));
    }

    private static Map<String, Double> requestsWithOnly(
            Predicate<Part> kept, PodTotals totals, Map<String, Double> ofAll) {
        List<Part> parts = totals.containers().stream().filter(kept).toList();
        return parts.size() == totals.containers().size()
                ? ofAll
                : new PodTotals(parts, totals.own(), totals.overhead(), totals.resizeRefused()).requests();
    }

    private static CpuAndMemory cpuAndMemory(Map<String, Double> amounts) {
        return amounts.isEmpty()
                ? CpuAndMemory.NONE
                : new CpuAndMemory(amounts.getOrDefault(CPU, 0.0), Math.ceil(amounts.getOrDefault(MEMORY, 0.0)));
    }

    /** A limit with no request is the request too. */
    static ContainerResources resourcesOf(Container container) {
        Amounts amounts = amountsOf(container.getResources());
        var requests = new HashMap<>(amounts.limits());
        requests.putAll(amounts.requests());
        return new ContainerResources(
                cpuAndMemory(requests), new CpuAndMemory(amounts.limit(CPU), amounts.limit(MEMORY)));
    }

    static Stream<Container> lasting(PodSpec spec) {
        return Stream.concat(
                spec.getInitContainers().stream().filter(PodResourcesReader::isSidecar), spec.getContainers().stream());
    }

    private static PodTotals totals(PodSpec spec, PodStatus status) {
        var containers = new ArrayList<Part>();
        spec.getInitContainers()
                .forEach(init -> containers.add(part(isSidecar(init), init, status.getInitContainerStatuses())));
        spec.getContainers().forEach(main -> containers.add(part(true, main, status.getContainerStatuses())));
        // Fabric8's model lacks the status of the pod's own resources.
        Map<String, Object> more = status.getAdditionalProperties();
        Amounts actual = more.get("resources") instanceof Map<?, ?> given
                ? new Amounts(amounts(given.get("requests")), Map.of())
                : null;
        var own = new Part(true, amountsOf(spec.getResources()), actual, amounts(more.get("allocatedResources")));
        // Up to Kubernetes 1.32 it is a field, and from 1.33 a condition.
        boolean refused = INFEASIBLE.equals(status.getResize())
                || status.getConditions().stream()
                        .anyMatch(condition -> "PodResizePending".equals(condition.getType())
                                && INFEASIBLE.equals(condition.getReason()));
        return new PodTotals(containers, own, amounts(spec.getOverhead()), refused);
    }

    private static Part part(boolean lasting, Container container, List<ContainerStatus> statuses) {
        ContainerStatus status = statuses.stream()
                .filter(namesake -> Objects.equals(namesake.getName(), container.getName()))
                .findFirst()
                .orElseGet(ContainerStatus::new);
        Amounts actual = status.getResources() == null ? null : amountsOf(status.getResources());
        return new Part(lasting, amountsOf(container.getResources()), actual, amounts(status.getAllocatedResources()));
    }

    private static Amounts amountsOf(@Nullable ResourceRequirements given) {
        ResourceRequirements resources = Objects.requireNonNullElse(given, new ResourceRequirements());
        return new Amounts(amounts(resources.getRequests()), amounts(resources.getLimits()));
    }

    private static List<HostPort> hostPorts(PodSpec spec) {
        var ports = new ArrayList<HostPort>();
        lasting(spec).flatMap(container -> container.getPorts().stream()).forEach(port -> {
            Integer number = Boolean.TRUE.equals(spec.getHostNetwork()) ? port.getContainerPort() : port.getHostPort();
            if (number != null && number > 0) {
                String address = Objects.requireNonNullElse(port.getHostIP(), "");
                ports.add(new HostPort(
                        address.isEmpty() ? HostPort.ANY_ADDRESS : address,
                        Objects.requireNonNullElse(port.getProtocol(), "TCP"),
                        number));
            }
        });
        return List.copyOf(ports);
    }

    private static boolean isSidecar(Container init) {
        return "Always".equals(init.getRestartPolicy());
    }

    private static Map<String, Double> amounts(@Nullable Object quantities) {
        var amounts = new HashMap<String, Double>();
        if (quantities instanceof Map<?, ?> byResource) {
            byResource.forEach((resource, quantity) -> Quantities.parse(String.valueOf(quantity))
                    .ifPresent(amount -> amounts.put(resource.toString(), Math.max(0, amount))));
        }
        return amounts;
    }
}
