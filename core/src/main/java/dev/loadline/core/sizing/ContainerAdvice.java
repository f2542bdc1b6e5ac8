package dev.loadline.core.sizing;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.usage.WorkloadFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one container should request, beside what it requests and uses.
 *
 * @param note empty if there is nothing to say
 * @param changedAt when its template's requests last changed
 * @param lean present while its pods are resized, and moves can rescue them
 */
public record ContainerAdvice(
        String name,
        Amounts cpu,
        Amounts memory,
        Duration observed,
        int oomKills,
        String note,
        @Nullable Instant changedAt,
        @Nullable Lean lean) {

    public static final String NOT_LEAN = "Its CPU request does not follow its use, since ";

    /** The CPU request that follows its use, and when that was set. */
    public record Lean(double cores, Instant since) {}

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

    public Amounts of(ResourceName resource) {
        return resource == ResourceName.CPU ? cpu : memory;
    }

    /** The last sentence of its note, if that says why its CPU does not follow its use. */
    public Optional<String> whyNotLean() {
        return Optional.of(note.indexOf(NOT_LEAN)).filter(start -> start >= 0).map(note::substring);
    }

    /** With what resizing makes of it. */
    public ContainerAdvice resized(@Nullable Lean now, List<String> notes) {
        String all = Stream.concat(Stream.of(note), notes.stream())
                .collect(Collectors.joining(" "))
                .strip();
        return new ContainerAdvice(name, cpu, memory, observed, oomKills, all, changedAt, now);
    }

    /** Of the container of that name, among a workload's. */
    public static Optional<ContainerAdvice> named(String name, List<ContainerAdvice> containers) {
        return containers.stream()
                .filter(container -> container.name.equals(name))
                .findFirst();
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
