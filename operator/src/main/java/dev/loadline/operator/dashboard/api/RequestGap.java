package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.nodeload.ResourceUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node's use of one resource less its pods' requests, in cores or bytes, and what that is made of.
 *
 * @param parts those that do most to cause it come first
 */
public record RequestGap(Number amount, List<Part> parts) {
    private static final int SHOWN = 4;

    public enum Kind {
        POD,
        /** Several pods of one workload. */
        WORKLOAD,
        /** Those that the agent does not list, together. */
        OTHER_PODS,
        /** Load that no pod explains: host processes and the kernel. */
        HOST,
        /** The last two, from an agent that does not tell them apart. */
        UNLISTED
    }

    /** {@code name} is a pod's or a workload's, after its namespace, or the host's heaviest process. */
    public record Part(
            Kind kind,
            @Nullable String name,
            Number used,
            Number requested,
            Number amount,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int pods) {}

    /** Absent if the agent has not reported the requests. */
    static @Nullable RequestGap of(Resource resource, ResourceUsage usage, List<PodView> pods, Sample sample) {
        if (usage.requested() == null) {
            return null;
        }
        List<Part> parts = pods.stream()
                .filter(pod -> !pod.phase().finished())
                .collect(Collectors.groupingBy(
                        pod -> pod.namespace() + "/" + pod.workloadOrName(), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(workload -> partOf(resource, workload.getKey(), workload.getValue(), sample).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        double otherRequests = usage.requested().doubleValue() - sum(parts, Part::requested);
        double otherUse =
                (usage.usedByPods() == null ? usage.used() : usage.usedByPods()).doubleValue() - sum(parts, Part::used);
        Kind others = usage.usedByHost() == null ? Kind.UNLISTED : Kind.OTHER_PODS;
        parts.add(part(resource, others, null, Math.max(0, otherUse), Math.max(0, otherRequests), 0));
        if (usage.usedByHost() != null) {
            double used = usage.usedByHost().doubleValue();
            parts.add(part(resource, Kind.HOST, heaviestProcess(resource, sample), used, 0, 0));
        }
        double gap = usage.used().doubleValue() - usage.requested().doubleValue();
        Comparator<Part> rising =
                Comparator.comparingDouble(part -> part.amount().doubleValue());
        parts.removeIf(part -> part.amount().doubleValue() == 0);
        parts.sort(gap < 0 ? rising : rising.reversed());
        return new RequestGap(resource.round(gap), parts);
    }

    /** Those that a page has room for. */
    public List<Part> shown() {
        return parts.subList(0, Math.min(SHOWN, parts.size()));
    }

    /** What makes {@link #shown} add up. It takes in that pods and the node are not read at quite the same time. */
    public double rest() {
        return ResourceUsage.millicores(amount.doubleValue() - sum(shown(), Part::amount));
    }

    /** Of those of the workload's pods whose use is known: by their workload's mean on the node, or else by their own figures. */
    private static Optional<Part> partOf(Resource resource, String workload, List<PodView> pods, Sample sample) {
        double used = 0;
        var known = new ArrayList<PodView>();
        for (List<PodView> alike : pods.stream()
                .collect(Collectors.groupingBy(Sample.WorkloadKey::of))
                .values()) {
            Sample.WorkloadKey key = Sample.WorkloadKey.of(alike.get(0));
            Optional<Double> mean = sample.workloads().stream()
                    .filter(use -> use.key().equals(key))
                    .findFirst()
                    .map(use -> resource.of(CpuAndMemory.Partial.of(use.cpuCores(), use.memoryBytes())));
            for (PodView pod : alike) {
                Optional<Double> own = mean.or(() -> sample.listed(pod)
                        .map(use -> resource.of(CpuAndMemory.Partial.of(use.cpuCores(), use.memoryBytes()))));
                used += own.orElse(0.0);
                own.ifPresent(any -> known.add(pod));
            }
        }
        double requested = known.stream()
                .mapToDouble(pod -> resource.of(pod.resources().requests()))
                .sum();
        return known.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        known.size() == 1
                                ? part(resource, Kind.POD, known.get(0).fullName(), used, requested, 1)
                                : part(resource, Kind.WORKLOAD, workload, used, requested, known.size()));
    }

    private static double sum(List<Part> parts, Function<Part, Number> figure) {
        return parts.stream()
                .mapToDouble(part -> figure.apply(part).doubleValue())
                .sum();
    }

    private static Part part(
            Resource resource, Kind kind, @Nullable String name, double used, double requested, int pods) {
        return new Part(
                kind, name, resource.round(used), resource.round(requested), resource.round(used - requested), pods);
    }

    private static @Nullable String heaviestProcess(Resource resource, Sample sample) {
        String heaviest = null;
        double most = 0;
        for (Sample.ProcessUse process : sample.topProcesses()) {
            Double used = resource.of(CpuAndMemory.Partial.of(process.cpuCores(), process.memoryBytes()));
            if (used != null && used > most) {
                heaviest = process.name();
                most = used;
            }
        }
        return heaviest;
    }
}
