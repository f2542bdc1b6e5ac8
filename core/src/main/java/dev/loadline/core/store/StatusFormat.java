package dev.loadline.core.store;

import dev.loadline.api.Quantities;
import dev.loadline.api.WorkloadCpu;
import dev.loadline.api.WorkloadHistory;
import dev.loadline.api.WorkloadMemory;
import dev.loadline.api.WorkloadReference;
import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.api.WorkloadShape;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.ResourceFigures;
import dev.loadline.core.usage.ShapeFigures;
import dev.loadline.core.usage.Start;
import dev.loadline.core.usage.WorkloadFigures;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workload's figures to the status of its object. {@link StatusParser} reads it back. */
final class StatusFormat {
    private StatusFormat() {}

    /** The advice is for its containers, in their order. */
    static WorkloadResourceStatsStatus of(WorkloadFigures figures, List<ContainerAdvice> advice) {
        var status = new WorkloadResourceStatsStatus();
        String key = figures.workload().name();
        status.workload = new WorkloadReference();
        status.workload.kind = key.substring(0, key.indexOf('/'));
        status.workload.name = key.substring(key.indexOf('/') + 1);
        status.pods = figures.pods();
        status.observedSince = time(figures.observedSince());
        status.lastPodAt = time(figures.lastPodAt());
        status.updatedAt = time(figures.takenAt());
        List<WorkloadShape> shapes =
                figures.shapes().stream().map(StatusFormat::shape).toList();
        status.shape = shapes.get(0).id;
        status.cpu = shapes.get(0).cpu;
        status.memory = shapes.get(0).memory;
        status.history = shapes.get(0).history;
        status.otherShapes = shapes.size() == 1 ? null : shapes.subList(1, shapes.size());
        if (!advice.isEmpty()) {
            status.containers = IntStream.range(0, advice.size())
                    .mapToObj(i -> ContainerFormat.of(figures.containers().get(i), advice.get(i)))
                    .toList();
        }
        CpuAndMemory.Partial forPod = ContainerAdvice.forPod(figures, advice);
        Objects.requireNonNull(status.cpu).recommended = cores(forPod.cores());
        Objects.requireNonNull(status.memory).recommended =
                forPod.bytes() == null ? null : Quantities.bytes(forPod.bytes());
        return status;
    }

    private static WorkloadShape shape(WorkloadFigures.Shape shape) {
        ShapeFigures figures = shape.figures();
        var status = new WorkloadShape();
        status.id = figures.shape().isEmpty() ? null : figures.shape();
        status.pods = shape.pods();
        status.cpu = cpu(figures, shape.requests().cores());
        status.memory = memory(figures.memory(), shape.requests().bytes());
        status.history = history(figures, shape.requests().orElse(CpuAndMemory.NONE));
        status.history.resizedShapes = shape.resizedTo().isEmpty() ? null : shape.resizedTo();
        return status;
    }

    private static WorkloadCpu cpu(ShapeFigures figures, @Nullable Double request) {
        var cpu = new WorkloadCpu();
        cpu.request = request == null || request == 0 ? null : Quantities.cores(request);
        ResourceFigures used = figures.cpu();
        if (used != null) {
            cpu.mean = Quantities.cores(used.mean());
            cpu.p95 = Quantities.cores(used.p95());
            cpu.max = Quantities.cores(used.peak());
            cpu.recent = Quantities.cores(used.recent());
        }
        cpu.startup = figures.start() == null ? null : cores(figures.start().cores());
        cpu.throttledPercent = figures.throttledPercent();
        return cpu;
    }

    private static WorkloadMemory memory(@Nullable ResourceFigures used, @Nullable Double request) {
        var memory = new WorkloadMemory();
        memory.request = request == null || request == 0 ? null : Quantities.bytes(request);
        if (used != null) {
            memory.mean = bytes(used.mean());
            memory.p95 = bytes(used.p95());
            memory.max = bytes(used.peak());
            memory.recent = bytes(used.recent());
        }
        return memory;
    }

    private static WorkloadHistory history(ShapeFigures figures, CpuAndMemory newestRequests) {
        var history = new WorkloadHistory();
        history.seenAt = time(figures.seenAt());
        history.podSeconds = (long) Math.ceil(figures.podSeconds());
        history.evidence = (int) Math.round(100 * figures.evidence());
        Start start = figures.start();
        if (start != null) {
            history.starts = (int) Math.max(1, Math.round(start.pods()));
            String outcome = start.outcome().name();
            history.startOutcome = outcome.charAt(0) + outcome.substring(1).toLowerCase(Locale.ROOT);
        }
        if (figures.cpu() != null) {
            history.jointMax = Quantities.cores(
                    Math.max(figures.cpu().mean(), figures.jointPeakCores().value()));
            history.jointMaxHours = figures.jointPeakCores().ageHours();
        }
        // No requests at all are spelled out, since a pod's own are then left out as if they were not known.
        CpuAndMemory measured = figures.measuredRequests();
        if (measured != null && (!measured.equals(newestRequests) || measured.equals(CpuAndMemory.NONE))) {
            history.cpuRequest = Quantities.cores(measured.cores());
            history.memoryRequest = Quantities.bytes(measured.bytes());
        }
        history.cpu = sketch(figures.cpu());
        history.memory = sketch(figures.memory());
        return history;
    }

    private static @Nullable String sketch(@Nullable ResourceFigures figures) {
        return figures == null || figures.bins().isEmpty()
                ? null
                : figures.bins().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(" ", figures.peakAgeHours() + " ", ""));
    }

    static @Nullable Quantity cores(@Nullable Double cores) {
        return cores == null ? null : Quantities.cores(cores);
    }

    /** In whole mebibytes from 10 on, so that a column of them can be compared at a glance. */
    static Quantity bytes(double bytes) {
        double mebibyte = 1 << 20;
        return Quantities.bytes(bytes < 10 * mebibyte ? bytes : Math.rint(bytes / mebibyte) * mebibyte);
    }

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
