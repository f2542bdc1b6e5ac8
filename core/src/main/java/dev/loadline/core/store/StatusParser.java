package dev.loadline.core.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.loadline.api.Quantities;
import dev.loadline.api.WorkloadCpu;
import dev.loadline.api.WorkloadHistory;
import dev.loadline.api.WorkloadMemory;
import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.api.WorkloadShape;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.usage.Peak;
import dev.loadline.core.usage.ResourceFigures;
import dev.loadline.core.usage.ShapeFigures;
import dev.loadline.core.usage.Start;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.WorkloadId;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of an object to a workload's figures. Anyone may have edited it, so every value is checked. */
final class StatusParser {
    static final double MAX_CORES = 65_536;
    static final double MAX_BYTES = 1L << 50;
    private static final int MAX_PODS = 1_000_000;
    private static final int MAX_STARTS = 1000;
    private static final int MAX_SHAPES = 8;
    private static final int MAX_SHAPE_LENGTH = 16;

    /** What the figures weigh if the object does not say. */
    private static final long DEFAULT_POD_SECONDS = 3600;

    /** More than this for each pod cannot have built up, and would keep a wrong figure from ever fading. */
    private static final double MAX_SECONDS_PER_POD = 1e8;

    private static final Pattern SKETCH = Pattern.compile("[0-9]{1,2}( -?[0-9]{1,4}){1,16}");

    private final Instant now;

    StatusParser(Instant now) {
        this.now = now;
    }

    /** Throws {@link IllegalArgumentException}, with the reason, if the status makes no sense. */
    static WorkloadFigures parse(ObjectKey key, WorkloadResourceStatsStatus status, Instant now) {
        if (status.workload == null) {
            throw new IllegalArgumentException("status.workload is missing");
        }
        var workload = new WorkloadId(key.namespace().intern(), status.workload.kind + "/" + status.workload.name);
        if (!ObjectKey.of(workload).equals(key)) {
            throw new IllegalArgumentException("status.workload is not the workload that the object is named after");
        }
        return new StatusParser(now).figures(workload, status);
    }

    private WorkloadFigures figures(WorkloadId workload, WorkloadResourceStatsStatus status) {
        Instant takenAt = time(status.updatedAt, now);
        List<WorkloadFigures.Shape> others = Stream.ofNullable(status.otherShapes)
                .flatMap(List::stream)
                .filter(Objects::nonNull)
                .limit(MAX_SHAPES)
                .map(shape -> shape(shape, takenAt))
                .toList();
        var first = new WorkloadShape();
        first.id = status.shape;
        first.pods = within(status.pods, 0, MAX_PODS)
                - others.stream().mapToInt(WorkloadFigures.Shape::pods).sum();
        first.cpu = status.cpu;
        first.memory = status.memory;
        first.history = status.history;
        var shapes = new ArrayList<>(List.of(shape(first, takenAt)));
        shapes.addAll(others);
        return new WorkloadFigures(
                workload,
                time(status.observedSince, takenAt),
                time(status.lastPodAt, takenAt),
                takenAt,
                List.copyOf(shapes),
                ContainerParser.figures(status.containers, this, takenAt));
    }

    private WorkloadFigures.Shape shape(WorkloadShape shape, Instant takenAt) {
        WorkloadCpu cpu = requireNonNullElseGet(shape.cpu, WorkloadCpu::new);
        WorkloadMemory memory = requireNonNullElseGet(shape.memory, WorkloadMemory::new);
        WorkloadHistory history = requireNonNullElseGet(shape.history, WorkloadHistory::new);
        String id = requireNonNullElse(shape.id, "");
        ResourceFigures cores = resource(cpu.mean, cpu.p95, cpu.max, cpu.recent, history.cpu, MAX_CORES);
        ResourceFigures bytes = resource(memory.mean, memory.p95, memory.max, memory.recent, history.memory, MAX_BYTES);
        if ((cores == null && bytes == null) || id.length() > MAX_SHAPE_LENGTH) {
            throw new IllegalArgumentException("it has no mean of CPU or memory, or a shape that is not one");
        }
        int pods = within(shape.pods, 0, MAX_PODS);
        double podSeconds = Math.max(
                0,
                Math.min(
                        (double) requireNonNullElse(history.podSeconds, DEFAULT_POD_SECONDS),
                        MAX_SECONDS_PER_POD * Math.max(1, pods)));
        Double startupCores = amount(cpu.startup, MAX_CORES);
        Start start = startupCores == null && podSeconds > 0
                ? null
                : new Start(
                        outcome(history.startOutcome),
                        within(history.starts, 1, MAX_STARTS),
                        startupCores,
                        bytes == null ? null : bytes.recent());
        var requests = new CpuAndMemory.Partial(amount(cpu.request, MAX_CORES), amount(memory.request, MAX_BYTES));
        CpuAndMemory.Partial measured = new CpuAndMemory.Partial(
                        amount(history.cpuRequest, MAX_CORES), amount(history.memoryRequest, MAX_BYTES))
                .orElse(requests);
        return new WorkloadFigures.Shape(
                new ShapeFigures(
                        id.intern(),
                        time(history.seenAt, takenAt),
                        podSeconds,
                        within(requireNonNullElse(history.evidence, 100), 0, 100) / 100.0,
                        cores,
                        bytes,
                        cpu.throttledPercent == null ? null : within(cpu.throttledPercent, 0, 100),
                        start,
                        jointPeak(history, cores),
                        measured.equals(CpuAndMemory.Partial.UNKNOWN) ? null : measured.orElse(CpuAndMemory.NONE)),
                pods,
                requests,
                List.copyOf(Stream.ofNullable(history.resizedShapes)
                        .flatMap(List::stream)
                        .filter(other -> other != null && other.length() <= MAX_SHAPE_LENGTH)
                        .limit(MAX_SHAPES)
                        .toList()));
    }

    /** If the object does not say, the pods are taken to have peaked together. */
    private static Peak jointPeak(WorkloadHistory history, @Nullable ResourceFigures cpu) {
        Double cores = amount(history.jointMax, MAX_CORES);
        if (cores != null) {
            return new Peak(cores, within(history.jointMaxHours, 0, Peak.HOLDS_HOURS));
        }
        return cpu == null ? Peak.NONE : new Peak(cpu.peak(), cpu.peakAgeHours());
    }

    private static @Nullable ResourceFigures resource(
            @Nullable Quantity meanText,
            @Nullable Quantity p95Text,
            @Nullable Quantity maxText,
            @Nullable Quantity recentText,
            @Nullable String sketch,
            double limit) {
        Double mean = amount(meanText, limit);
        if (mean == null) {
            return null;
        }
        double p95 = requireNonNullElse(amount(p95Text, limit), mean);
        List<Integer> numbers = sketch != null && SKETCH.matcher(sketch).matches()
                ? Arrays.stream(sketch.split(" ", -1)).map(Integer::valueOf).toList()
                : List.of(0);
        return new ResourceFigures(
                mean,
                p95,
                requireNonNullElse(amount(maxText, limit), p95),
                requireNonNullElse(amount(recentText, limit), mean),
                numbers.get(0),
                numbers.subList(1, numbers.size()));
    }

    private static Start.Outcome outcome(@Nullable String text) {
        return Arrays.stream(Start.Outcome.values())
                .filter(outcome -> outcome.name().equalsIgnoreCase(text))
                .findFirst()
                .orElse(Start.Outcome.PENDING);
    }

    static @Nullable Double amount(@Nullable Quantity quantity, double limit) {
        if (quantity == null) {
            return null;
        }
        double amount = Quantities.value(quantity).orElse(-1);
        if (amount < 0 || amount > limit) {
            throw new IllegalArgumentException("an amount is negative, absurdly large or not a quantity");
        }
        return amount;
    }

    static int within(@Nullable Integer number, int min, int max) {
        return Math.max(min, Math.min(max, requireNonNullElse(number, min)));
    }

    /** The clock of the replica that wrote it may be ahead of ours. */
    Instant time(@Nullable String text, Instant otherwise) {
        try {
            Instant time = text == null ? otherwise : Instant.parse(text);
            if (time.isBefore(Instant.EPOCH)) {
                throw new IllegalArgumentException("a time is before 1970");
            }
            return time.isAfter(now) ? now : time;
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("a time is not in RFC 3339", e);
        }
    }
}
