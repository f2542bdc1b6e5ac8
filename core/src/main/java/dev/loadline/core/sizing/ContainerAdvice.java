package dev.loadline.core.sizing;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.usage.WorkloadFigures;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one container should request, beside what it requests and uses.
 *
 * @param note empty if there is nothing to say
 */
public record ContainerAdvice(String name, Amounts cpu, Amounts memory, Duration observed, int oomKills, String note) {

    /**
     * Of one resource, in cores or bytes. What is not set or not known is absent.
     *
     * @param use the mean of CPU, or the peak of memory
     * @param averageValue if an HPA scales on its utilisation: the absolute target that keeps today's scaling
     */
    public record Amounts(
            @Nullable Double request,
            @Nullable Double limit,
            @Nullable Double use,
            @Nullable Double recommended,
            @Nullable Double averageValue) {

        private double followedFrom(double presentRequest, double presentLimit) {
            return recommended == null || averageValue != null ? presentRequest : Math.min(recommended, presentLimit);
        }
    }

    /** Whether there is advice for either resource. */
    public boolean isGiven() {
        return cpu.recommended() != null || memory.recommended() != null;
    }

    /** What a change to the requests alone can follow of the advice: nothing under an HPA, and no more than the limit. */
    public CpuAndMemory followedFrom(ContainerResources present) {
        return new CpuAndMemory(
                cpu.followedFrom(present.requests().cores(), present.limits().cores()),
                memory.followedFrom(present.requests().bytes(), present.limits().bytes()));
    }

    /** The advice for a whole pod, if the workload's pods are alike. Each resource is absent until every container has advice for it. */
    public static CpuAndMemory.Partial forPod(WorkloadFigures workload, List<ContainerAdvice> containers) {
        return workload.shapes().size() > 1
                ? CpuAndMemory.Partial.UNKNOWN
                : new CpuAndMemory.Partial(
                        sum(containers, ContainerAdvice::cpu), sum(containers, ContainerAdvice::memory));
    }

    private static @Nullable Double sum(List<ContainerAdvice> containers, Function<ContainerAdvice, Amounts> resource) {
        double sum = containers.stream()
                .map(resource)
                .mapToDouble(amounts -> Objects.requireNonNullElse(amounts.recommended(), Double.NaN))
                .sum();
        return containers.isEmpty() || Double.isNaN(sum) ? null : sum;
    }
}
