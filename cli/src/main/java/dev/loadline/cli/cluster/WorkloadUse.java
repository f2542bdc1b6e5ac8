package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Quantities;
import dev.loadline.cli.kube.Json;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one pod of a workload requests and uses.
 *
 * @param name such as {@code Deployment/web}
 */
public record WorkloadUse(
        String namespace,
        String name,
        int pods,
        CpuAndMemory.Partial request,
        CpuAndMemory.Partial mean,
        CpuAndMemory.Partial p95) {

    /** From a WorkloadResourceStats. */
    public static WorkloadUse of(JsonNode stats) {
        JsonNode status = stats.path("status");
        if (!status.has("workload")) {
            throw new IllegalArgumentException("status.workload is missing");
        }
        return new WorkloadUse(
                Json.namespace(stats),
                status.at("/workload/kind").asText() + "/"
                        + status.at("/workload/name").asText(),
                status.path("pods").asInt(),
                figure(status, "request"),
                figure(status, "mean"),
                figure(status, "p95"));
    }

    /** From the pods' use now. A pod that belongs to no workload is one by itself. */
    public static List<WorkloadUse> of(Stream<PodView> pods, Function<PodView, Optional<CpuAndMemory>> use) {
        return pods
                .collect(Collectors.groupingBy(WorkloadUse::keyOf, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(members -> new WorkloadUse(
                        members.get(0).namespace(),
                        members.get(0).workloadOrName(),
                        members.size(),
                        mean(members.stream()
                                .map(pod -> pod.resources().requests())
                                .toList()),
                        mean(members.stream()
                                .flatMap(pod -> use.apply(pod).stream())
                                .toList()),
                        CpuAndMemory.Partial.UNKNOWN))
                .toList();
    }

    public static String keyOf(PodView pod) {
        return pod.namespace() + " " + pod.workloadOrName();
    }

    public String key() {
        return namespace + " " + name;
    }

    /** With the use that Loadline has learned over time. Its count of pods and their requests may be older than these. */
    public WorkloadUse withUseOf(WorkloadUse learned) {
        return new WorkloadUse(namespace, name, pods, request, learned.mean.orElse(mean), learned.p95);
    }

    private static CpuAndMemory.Partial mean(List<CpuAndMemory> amounts) {
        if (amounts.isEmpty()) {
            return CpuAndMemory.Partial.UNKNOWN;
        }
        CpuAndMemory mean =
                amounts.stream().reduce(CpuAndMemory.NONE, CpuAndMemory::plus).times(1.0 / amounts.size());
        return new CpuAndMemory.Partial(mean.cores(), mean.bytes());
    }

    private static CpuAndMemory.Partial figure(JsonNode status, String field) {
        return new CpuAndMemory.Partial(
                amount(status.path("cpu").get(field)),
                amount(status.path("memory").get(field)));
    }

    private static @Nullable Double amount(@Nullable JsonNode quantity) {
        return Quantities.number(quantity).stream().boxed().findFirst().orElse(null);
    }
}
