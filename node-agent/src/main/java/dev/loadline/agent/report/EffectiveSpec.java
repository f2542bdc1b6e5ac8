package dev.loadline.agent.report;

import dev.loadline.api.AssignedMonitor;
import dev.loadline.api.CpuThresholds;
import dev.loadline.api.Defaults;
import dev.loadline.api.Durations;
import dev.loadline.api.Guards;
import dev.loadline.api.MemoryGuard;
import dev.loadline.api.MemoryThresholds;
import dev.loadline.api.NodeResourceStatsSpec;
import dev.loadline.api.Quantities;
import dev.loadline.api.SwapGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the node's spec asks of the agent, with the defaults for whatever it leaves out.
 *
 * @param allocatableBytes zero until the operator has written it
 * @param memoryTolerancePercent absent when the memory guard is off
 */
record EffectiveSpec(
        List<Double> cpu,
        List<Double> memory,
        double allocatableBytes,
        double pressure,
        int hysteresis,
        Duration fallAfter,
        Map<String, List<Double>> monitors,
        boolean swapGuard,
        @Nullable Integer memoryTolerancePercent,
        double memoryQuantumBytes) {

    static EffectiveSpec of(NodeResourceStatsSpec spec) {
        var cpu = Objects.requireNonNullElseGet(spec.cpu, CpuThresholds::new);
        var memory = Objects.requireNonNullElseGet(spec.memory, MemoryThresholds::new);
        var guards = Objects.requireNonNullElseGet(spec.guards, Guards::new);
        var swapGuard = Objects.requireNonNullElseGet(guards.swap, SwapGuard::new);
        var memoryGuard = Objects.requireNonNullElseGet(guards.memory, MemoryGuard::new);
        return new EffectiveSpec(
                List.of(
                        or(cpu.medium, Defaults.CPU_MEDIUM_PERCENT),
                        or(cpu.high, Defaults.CPU_HIGH_PERCENT),
                        or(cpu.overloaded, Defaults.CPU_OVERLOADED_PERCENT)),
                List.of(
                        or(memory.medium, Defaults.MEMORY_MEDIUM_PERCENT),
                        or(memory.high, Defaults.MEMORY_HIGH_PERCENT),
                        or(memory.overloaded, Defaults.MEMORY_OVERLOADED_PERCENT)),
                Quantities.value(spec.allocatableMemory).orElse(0),
                or(spec.pressure == null ? null : spec.pressure.overloaded, Defaults.PRESSURE_OVERLOADED_PERCENT),
                Objects.requireNonNullElse(spec.hysteresis, Defaults.HYSTERESIS_POINTS),
                Durations.parse(spec.fallAfter)
                        .or(() -> Durations.parse(Defaults.FALL_AFTER))
                        .orElseThrow(),
                monitorLevels(Objects.requireNonNullElse(spec.monitors, List.of())),
                isOn(swapGuard.action, true),
                isOn(memoryGuard.action, false)
                        ? Objects.requireNonNullElse(memoryGuard.tolerancePercent, Defaults.MEMORY_TOLERANCE_PERCENT)
                        : null,
                Quantities.value(memoryGuard.quantum).orElse(0));
    }

    private static Map<String, List<Double>> monitorLevels(List<AssignedMonitor> monitors) {
        var levels = new HashMap<String, List<Double>>();
        for (AssignedMonitor monitor : monitors) {
            if (monitor.name != null && monitor.levels != null) {
                levels.put(
                        monitor.name,
                        Stream.of(monitor.levels.medium, monitor.levels.high, monitor.levels.overloaded)
                                .flatMapToDouble(level -> Quantities.number(level).stream())
                                .boxed()
                                .toList());
            }
        }
        return levels;
    }

    private static boolean isOn(@Nullable String action, boolean byDefault) {
        return action == null ? byDefault : !"Ignore".equalsIgnoreCase(action.strip());
    }

    private static double or(@Nullable Integer value, int byDefault) {
        return value == null ? byDefault : value;
    }
}
