package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Quantities;
import dev.loadline.cli.kube.Json;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.util.Collections;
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
 * @param request that of its running pods, which leaves out their init containers
 * @param observed the time that its use is the mean of, if Loadline has learned that
 * @param written what its template asks, if some of its pods have been sized
 */
public record WorkloadUse(
        String namespace,
        String name,
        int pods,
        CpuAndMemory.Partial request,
        CpuAndMemory.Partial mean,
        CpuAndMemory.Partial p95,
        @Nullable Duration observed,
        @Nullable CpuAndMemory written) {

    /** What was learned counts half after 12 hours. */
    private static final Duration LEARNED_OVER = Duration.ofDays(1);

    /** Whether a user who typed that, with its kind or without, or typed nothing, means this workload. */
    public static boolean isCalled(String workload, @Nullable String typed) {
        return typed == null
                || workload.equalsIgnoreCase(typed.strip().replaceFirst("(?i)[.](apps|batch)/", "/"))
                || workload.endsWith("/" + typed.strip());
    }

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
                figure(status, "p95"),
                Json.time(status.path("observedSince"))
                        .flatMap(
                                since -> Json.time(status.path("lastPodAt")).map(last -> Duration.between(since, last)))
                        .map(time -> Collections.min(List.of(time.abs(), LEARNED_OVER)))
                        .orElse(null),
                null);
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
                                .map(pod -> pod.resources().runningRequests())
                                .toList()),
                        mean(members.stream()
                                .flatMap(pod -> use.apply(pod).stream())
                                .toList()),
                        CpuAndMemory.Partial.UNKNOWN,
                        null,
                        Optional.ofNullable(PodView.writtenIfSized(members, PodResources::runningRequests))
                                .map(sum -> sum.times(1.0 / members.size()))
                                .orElse(null)))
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
        return new WorkloadUse(
                namespace, name, pods, request, learned.mean.orElse(mean), learned.p95, learned.observed, written);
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
