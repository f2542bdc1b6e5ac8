package dev.loadline.core.sizing;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.sizing.ContainerAdvice.Amounts;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.container.ContainerFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what each container of a workload should request. The advice is safe with no Loadline running. */
public record Advisor(Duration minHistory, Listers listers) {
    private static final Duration HOLD_AFTER_KILL = Duration.ofDays(7);

    /** A start is worth a note if it uses twice the advice, and at least this much more. */
    private static final double NOTABLE_START_CORES = 0.25;

    /** {@code standing} is the advice that was last given, which changes only when it has to. */
    public List<ContainerAdvice> advise(WorkloadFigures workload, List<ContainerAdvice> standing) {
        return workload.containers().stream()
                .map(container -> advise(
                        workload,
                        container,
                        ContainerAdvice.named(container.name(), standing)
                                .map(earlier -> new CpuAndMemory.Partial(
                                        earlier.cpu().recommended(),
                                        earlier.memory().recommended()))
                                .orElse(CpuAndMemory.Partial.UNKNOWN)))
                .toList();
    }

    private ContainerAdvice advise(
            WorkloadFigures workload, ContainerFigures container, CpuAndMemory.Partial standing) {
        boolean known = container.observed().compareTo(minHistory) >= 0;
        Double cores = known ? cores(container, standing.cores()) : null;
        Double bytes = known ? bytes(container, standing.bytes(), workload.takenAt()) : null;
        Optional<UtilisationTarget> onCpu = target("cpu", CpuAndMemory::cores, workload, container);
        Optional<UtilisationTarget> onMemory = target("memory", CpuAndMemory::bytes, workload, container);

        var notes = new ArrayList<String>();
        if (!known) {
            notes.add("There is no advice until it has been observed for " + Words.age(minHistory) + ".");
        }
        cpuNote(container, cores).ifPresent(notes::add);
        memoryNote(container, bytes).ifPresent(notes::add);
        Stream.concat(onCpu.stream(), onMemory.stream())
                .map(UtilisationTarget::note)
                .forEach(notes::add);
        if (known && workload.shapes().size() > 1) {
            notes.add("Its workload has unlike pods, and this covers all that have a container of this name.");
        }

        CpuAndMemory requests = container.spec().requests();
        CpuAndMemory limits = container.spec().limits();
        return new ContainerAdvice(
                container.name(),
                amounts(requests.cores(), limits.cores(), container.mean().cores(), cores, onCpu),
                amounts(requests.bytes(), limits.bytes(), container.wantedPeakBytes(), bytes, onMemory),
                container.observed(),
                container.kills() == null ? 0 : container.kills().count(),
                String.join(" ", notes),
                container.history().changedAt(),
                null);
    }

    /** What a limit has held down is not its need. */
    private static @Nullable Double cores(ContainerFigures container, @Nullable Double standing) {
        Double busy = container.busyCores();
        return busy == null || container.heldByLimit()
                ? null
                : SizeRule.CPU.size(busy, 0, container.observed(), standing);
    }

    private static @Nullable Double bytes(ContainerFigures container, @Nullable Double standing, Instant now) {
        Double peak = container.peakBytes();
        double bytes = 0;
        if (peak != null) {
            double mean =
                    Math.min(peak, Objects.requireNonNullElse(container.mean().bytes(), peak));
            bytes = SizeRule.MEMORY.size(peak, peak == 0 ? 0 : 1 - mean / peak, container.observed(), standing);
        }
        ContainerFigures.Kills kills = container.kills();
        if (kills != null && kills.wantedBytes() > 0) {
            bytes = Math.max(bytes, SizeRule.MEMORY.roundUp(kills.wantedBytes()));
        }
        if (kills != null && now.isBefore(kills.lastAt().plus(HOLD_AFTER_KILL))) {
            bytes = Math.max(
                    bytes, Math.max(container.spec().requests().bytes(), Objects.requireNonNullElse(standing, 0.0)));
        }
        return bytes == 0 ? null : bytes;
    }

    private static Optional<String> cpuNote(ContainerFigures container, @Nullable Double cores) {
        double limit = container.spec().limits().cores();
        Double start = container.startupCores();
        if (container.heldByLimit()) {
            return Optional.of(
                    "Its CPU limit%s throttles it in its busy hours, so its need is not known: raise or remove the limit."
                            .formatted(Double.isFinite(limit) ? " of " + Words.cores(limit) : ""));
        }
        if (cores != null && cores > limit) {
            return Optional.of("The advice is above its CPU limit of %s.".formatted(Words.cores(limit)));
        }
        return cores != null && start != null && start >= Math.max(2 * cores, cores + NOTABLE_START_CORES)
                ? Optional.of(
                        "It uses %s of CPU while it starts, so on a busy node it would start more slowly: allow for that in its probes."
                                .formatted(Words.cores(start)))
                : Optional.empty();
    }

    private static Optional<String> memoryNote(ContainerFigures container, @Nullable Double bytes) {
        double limit = container.spec().limits().bytes();
        ContainerFigures.Kills kills = container.kills();
        if (kills != null) {
            return Optional.of(
                    limit <= kills.atBytes()
                            ? "It was killed for memory at its limit of %s: raise that too."
                                    .formatted(Words.bytes(limit))
                            : "It was killed or evicted for memory, so that is not lowered for a week.");
        }
        return bytes != null && bytes > limit
                ? Optional.of(
                        "The advice is above its memory limit of %s: raise that too.".formatted(Words.bytes(limit)))
                : Optional.empty();
    }

    private Optional<UtilisationTarget> target(
            String resource,
            ToDoubleFunction<CpuAndMemory> amount,
            WorkloadFigures workload,
            ContainerFigures container) {
        return UtilisationTarget.find(
                listers.autoscalersOf(
                        workload.workload().namespace(), workload.workload().name()),
                resource,
                container.name(),
                () -> workload.containers().stream()
                        .collect(Collectors.toMap(
                                ContainerFigures::name,
                                other -> amount.applyAsDouble(other.spec().requests()),
                                Math::max)));
    }

    private static Amounts amounts(
            double request,
            double limit,
            @Nullable Double use,
            @Nullable Double recommended,
            Optional<UtilisationTarget> target) {
        return new Amounts(
                request > 0 ? request : null,
                Double.isFinite(limit) ? limit : null,
                use,
                recommended,
                target.map(UtilisationTarget::averageValue).orElse(null));
    }
}
