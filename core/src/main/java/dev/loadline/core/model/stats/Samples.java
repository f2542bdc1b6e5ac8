package dev.loadline.core.model.stats;

import dev.loadline.api.Breach;
import dev.loadline.api.ContainerUsage;
import dev.loadline.api.CpuStatus;
import dev.loadline.api.MemoryStatus;
import dev.loadline.api.MonitorValue;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.PodUsage;
import dev.loadline.api.PressureStatus;
import dev.loadline.api.ProcessUsage;
import dev.loadline.api.Quantities;
import dev.loadline.api.ResourceAmounts;
import dev.loadline.api.WorkloadUsage;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent's report to a {@link Sample}. A detail that makes no sense is left out; a needed figure is refused. */
final class Samples {
    private static final int MAX_CORES = 65_536;
    /** Far above any machine, and low enough that sums over a cluster cannot overflow. */
    private static final double MAX_BYTES = 1L << 50;
    /** Agents send far fewer. This bounds what one bad agent can make the operator hold. */
    private static final int MAX_ENTRIES = 256;

    private static final int MAX_TEXT_LENGTH = 512;

    private static final int MAX_SHAPE_LENGTH = 16;
    private static final int MAX_CONTAINERS = 16;

    private Samples() {}

    /** Throws {@link IllegalArgumentException} if a figure that a verdict needs is missing or absurd */
    static Sample of(NodeResourceStatsStatus status) {
        CpuStatus cpu = Objects.requireNonNullElseGet(status.cpu, CpuStatus::new);
        MemoryStatus memory = Objects.requireNonNullElseGet(status.memory, MemoryStatus::new);
        PressureStatus pressure = Objects.requireNonNullElseGet(status.pressure, PressureStatus::new);
        if (status.sampledAt == null || status.sampledAt.isBlank()) {
            throw new IllegalArgumentException("status.sampledAt is missing");
        }
        int cores = needed("cpu.cores", cpu.cores, 1, MAX_CORES);
        int cpuPercent = needed("cpu.percent", cpu.percent, 0, 100);
        int memoryPercent = needed("memory.percent", memory.percent, 0, 100);
        Long totalBytes = bytes(memory.total);
        if (totalBytes == null || totalBytes == 0) {
            throw new IllegalArgumentException("status.memory.total is missing, or is not an amount from 1 to 1Pi");
        }
        // Ordinary pods cannot use a huge-page pool, and the percentage is of the rest. Older agents report no pool.
        Long poolBytes = bytes(memory.hugePages);
        if (poolBytes != null && poolBytes < totalBytes) {
            totalBytes -= poolBytes;
        }
        Double usedCores = cores(cpu.used);
        Long availableBytes = bytes(memory.available);
        return new Sample(
                status.sampledAt,
                cores,
                cpuPercent,
                usedCores == null || usedCores > cores ? cores * cpuPercent / 100.0 : usedCores,
                cores(cpu.load1),
                cpu.totalMHz,
                totalBytes,
                memoryPercent,
                availableBytes == null || availableBytes > totalBytes
                        ? totalBytes * memoryPercent / 100
                        : totalBytes - availableBytes,
                bytes(memory.active),
                status.swap == null ? null : bytes(status.swap.used),
                status.swap == null ? null : bytes(status.swap.total),
                new Sample.Pressure(pressure.cpu, pressure.memory, pressure.io),
                status.podCount,
                amounts(status.requested),
                amounts(status.podUsage),
                entries(status.pods).map(Samples::pod).toList(),
                entries(status.workloads).map(Samples::workload).toList(),
                entries(status.topProcesses).map(Samples::process).toList(),
                entries(status.monitors)
                        .collect(Collectors.toUnmodifiableMap(
                                monitor -> text(monitor.name), Samples::monitor, (first, second) -> first)),
                entries(status.breaches)
                        .flatMap(breach -> breach(breach).stream())
                        .toList());
    }

    private static int needed(String field, @Nullable Integer value, int min, int max) {
        if (value == null) {
            throw new IllegalArgumentException("status.%s is missing".formatted(field));
        }
        if (value < min || value > max) {
            throw new IllegalArgumentException("status.%s must be from %d to %d".formatted(field, min, max));
        }
        return value;
    }

    private static Sample.PodUse pod(PodUsage pod) {
        return new Sample.PodUse(
                text(pod.namespace),
                text(pod.name),
                cores(pod.cpu),
                bytes(pod.memory),
                pod.throttledPercent,
                cores(pod.cpuP95),
                bytes(pod.memoryP95),
                bytes(pod.swap));
    }

    private static Sample.WorkloadUse workload(WorkloadUsage workload) {
        return new Sample.WorkloadUse(
                text(workload.namespace),
                text(workload.name),
                Texts.cut(workload.shape, MAX_SHAPE_LENGTH).intern(),
                Objects.requireNonNullElse(workload.pods, 1),
                cores(workload.cpu),
                bytes(workload.memory),
                workload.podSeconds == null && workload.starts == null ? null : interval(workload),
                List.copyOf(entries(workload.containers)
                        .limit(MAX_CONTAINERS)
                        .map(container -> container(container, workload))
                        .toList()));
    }

    private static Sample.ContainerUse container(ContainerUsage container, WorkloadUsage workload) {
        int podSeconds =
                Objects.requireNonNullElse(container.podSeconds, Objects.requireNonNullElse(workload.podSeconds, 0));
        return new Sample.ContainerUse(
                text(container.name),
                Math.max(0, podSeconds),
                partial(container.cpu, container.memory == null ? container.peakMemory : container.memory),
                cores(container.busiestCpu),
                bytes(container.peakMemory),
                Objects.requireNonNullElse(container.throttledPercent, 0),
                cores(container.startupCpu));
    }

    private static Sample.WorkloadInterval interval(WorkloadUsage workload) {
        Integer throttled = workload.throttledPercent;
        return new Sample.WorkloadInterval(
                Objects.requireNonNullElse(workload.podSeconds, 0),
                partial(workload.meanCpu, workload.meanMemory),
                partial(workload.peakCpu, workload.peakMemory),
                throttled == null || throttled < 0 || throttled > 100 ? null : throttled,
                Objects.requireNonNullElse(workload.starts, 0),
                partial(workload.startupCpu, workload.startupMemory));
    }

    private static CpuAndMemory.Partial partial(@Nullable Quantity cpu, @Nullable Quantity memory) {
        return cpu == null && memory == null
                ? CpuAndMemory.Partial.UNKNOWN
                : CpuAndMemory.Partial.of(cores(cpu), bytes(memory));
    }

    private static Sample.ProcessUse process(ProcessUsage process) {
        return new Sample.ProcessUse(
                Objects.requireNonNullElse(process.pid, 0),
                text(process.name),
                cores(process.cpu),
                bytes(process.memory),
                bytes(process.swap));
    }

    private static Sample.MonitorResult monitor(MonitorValue monitor) {
        if (monitor.value == null || monitor.error != null) {
            return new Sample.MonitorResult(null, monitor.error == null ? null : text(monitor.error));
        }
        double value = number(monitor.value);
        return Double.isFinite(value)
                ? new Sample.MonitorResult(value, null)
                : new Sample.MonitorResult(null, "the value is not a number");
    }

    private static double number(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    private static Optional<Sample.ContainerBreach> breach(Breach breach) {
        Long used = bytes(breach.used);
        Long allowed = bytes(breach.allowed);
        if (used == null || allowed == null) {
            return Optional.empty();
        }
        return Optional.of(new Sample.ContainerBreach(
                text(breach.namespace),
                text(breach.pod),
                text(breach.uid),
                text(breach.container),
                text(breach.reason),
                used,
                allowed,
                breach.majorFaultsPerSecond,
                text(breach.since)));
    }

    private static @Nullable CpuAndMemory amounts(@Nullable ResourceAmounts amounts) {
        Double cores = amounts == null ? null : cores(amounts.cpu);
        Long bytes = amounts == null ? null : bytes(amounts.memory);
        return cores == null || bytes == null ? null : new CpuAndMemory(cores, bytes.doubleValue());
    }

    private static @Nullable Double cores(@Nullable Quantity quantity) {
        double cores = Quantities.value(quantity).orElse(-1);
        return cores < 0 || cores > MAX_CORES ? null : cores;
    }

    private static @Nullable Long bytes(@Nullable Quantity quantity) {
        double bytes = Quantities.value(quantity).orElse(-1);
        return bytes < 0 || bytes > MAX_BYTES ? null : (long) bytes;
    }

    private static <T> Stream<T> entries(@Nullable List<T> list) {
        return list == null
                ? Stream.empty()
                : list.stream().filter(Objects::nonNull).limit(MAX_ENTRIES);
    }

    private static String text(@Nullable String text) {
        return Texts.cut(text, MAX_TEXT_LENGTH).intern();
    }
}
