package dev.loadline.cli.report;

import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far all of a workload's pods together are from their requests, in one resource.
 *
 * @param use of one pod, in cores or bytes, as {@code request} is
 */
record WorkloadGap(WorkloadUse workload, Resource resource, double use, double request) {

    /** A smaller gap is within the noise of a reading. */
    private static final double LEAST_SHARE_OF_REQUEST = 0.1;

    private static final CpuAndMemory LEAST = new CpuAndMemory(0.05, 64 << 20);

    /** CPU and memory are weighed against each other as shares of the cluster. {@code sign} is 1 for over, -1 for under. */
    static List<WorkloadGap> furthest(List<WorkloadUse> workloads, int sign, CpuAndMemory cluster) {
        Comparator<WorkloadGap> bySize =
                Comparator.comparingDouble(gap -> sign * gap.total() / gap.resource.amountIn(cluster));
        return workloads.stream()
                .flatMap(workload -> Stream.concat(
                                of(
                                        workload,
                                        Resource.CPU,
                                        workload.mean().cores(),
                                        workload.request().cores()),
                                of(
                                        workload,
                                        Resource.MEMORY,
                                        workload.mean().bytes(),
                                        workload.request().bytes()))
                        .filter(gap -> sign * gap.total()
                                > Math.max(
                                        gap.resource.amountIn(LEAST),
                                        LEAST_SHARE_OF_REQUEST * gap.request * workload.pods())))
                .sorted(bySize.reversed())
                .toList();
    }

    /** Negative if it uses less than it requests. */
    double total() {
        return (use - request) * workload.pods();
    }

    String words(double amount) {
        return resource == Resource.CPU ? Words.cores(amount) : Words.bytes(amount);
    }

    String totalInWords() {
        double amount = Math.abs(total());
        return (total() > 0 ? "+" : "-") + (resource == Resource.CPU ? Words.longCores(amount) : Words.bytes(amount));
    }

    private static Stream<WorkloadGap> of(
            WorkloadUse workload, Resource resource, @Nullable Double use, @Nullable Double request) {
        return use == null || request == null
                ? Stream.empty()
                : Stream.of(new WorkloadGap(workload, resource, use, request));
    }
}
