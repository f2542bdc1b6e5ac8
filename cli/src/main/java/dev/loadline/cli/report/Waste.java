package dev.loadline.cli.report;

import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some pods request and do not use. It is added up pod by pod, so that one which is over its requests hides nothing.
 *
 * @param scope cluster, pool or namespace
 * @param written what their templates ask, if some have been sized
 * @param over what pods use beyond their requests
 * @param observed the median time that a pod's use is the mean of
 */
record Waste(
        String scope,
        String name,
        int pods,
        CpuAndMemory requested,
        @Nullable CpuAndMemory written,
        CpuAndMemory unused,
        CpuAndMemory over,
        @Nullable Duration observed) {

    private record Measured(PodView pod, CpuAndMemory use, Duration observed) {
        CpuAndMemory requests() {
            return pod.resources().runningRequests();
        }
    }

    /** The cluster, then its pools, then the namespaces, each from the most unused down. A pod with no figures is left out. */
    static List<Waste> of(
            List<PodView> pods,
            List<Pool> pools,
            @Nullable String namespace,
            WholeCluster cluster,
            Duration sampledFor) {
        List<Measured> measured = pods.stream()
                .flatMap(pod -> measured(pod, cluster, sampledFor).stream())
                .toList();
        var poolsByNode = new HashMap<String, String>();
        pools.forEach(pool -> pool.nodes().forEach(node -> poolsByNode.put(node.name(), pool.label())));
        return Stream.of(
                        by("cluster", pod -> "all", measured.stream()),
                        by("pool", pod -> poolsByNode.getOrDefault(pod.nodeName(), ""), measured.stream()),
                        by(
                                "namespace",
                                PodView::namespace,
                                measured.stream()
                                        .filter(each -> namespace == null
                                                || namespace.equals(each.pod().namespace()))))
                .flatMap(rows -> rows)
                .toList();
    }

    private static Optional<Measured> measured(PodView pod, WholeCluster cluster, Duration sampledFor) {
        WorkloadUse learned = cluster.learned().get(WorkloadUse.keyOf(pod));
        if (learned != null && learned.mean().cores() != null && learned.mean().bytes() != null) {
            return Optional.of(new Measured(
                    pod,
                    learned.mean().orElse(CpuAndMemory.NONE),
                    Objects.requireNonNullElse(learned.observed(), Duration.ZERO)));
        }
        return cluster.use(pod).map(use -> new Measured(pod, use, sampledFor));
    }

    private static Stream<Waste> by(String scope, Function<PodView, String> name, Stream<Measured> measured) {
        return measured
                .collect(Collectors.groupingBy(each -> name.apply(each.pod()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> new Waste(
                        scope,
                        group.getKey(),
                        group.getValue().size(),
                        sum(group.getValue(), Measured::requests),
                        PodView.writtenIfSized(
                                group.getValue().stream().map(Measured::pod).toList(), PodResources::runningRequests),
                        sum(group.getValue(), each -> each.requests().minus(each.use())),
                        sum(group.getValue(), each -> each.use().minus(each.requests())),
                        Spread.median(group.getValue().stream().map(Measured::observed))))
                .sorted(Comparator.comparingDouble(waste -> -waste.unused().weight()));
    }

    private static CpuAndMemory sum(List<Measured> pods, Function<Measured, CpuAndMemory> amount) {
        return pods.stream().map(amount).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }
}
