package dev.loadline.core.nodeload.level;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.api.Quantities;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.policy.NodeAssignment;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One signal's value beside its thresholds.
 *
 * @param isPercent true for CPU and memory, whose hysteresis is in points; a monitor's is a percentage of the threshold
 * @param pressurePercent absent unless it counts: one throttled pod can raise pressure on an idle node
 * @param allocatablePercent for memory, how much of the node's allocatable its pods use. It counts toward overload alone
 */
public record SignalReading(
        String name,
        double value,
        Thresholds thresholds,
        boolean isPercent,
        @Nullable Integer pressurePercent,
        @Nullable Integer allocatablePercent,
        Policy policy) {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";

    private static final int PRESSURE_COUNTS_OVER_PERCENT = 70;

    /** CPU, memory, and each monitor with levels that has a value. */
    public static List<SignalReading> all(Sample sample, NodeState state) {
        NodeAssignment assignment = state.assignment();
        Policy policy = assignment.policy();
        List<SignalReading> readings = new ArrayList<>();
        readings.add(resource(
                CPU, sample.cpuPercent(), policy.cpu(), sample.pressure().cpuPercent(), null, policy));
        readings.add(resource(
                MEMORY,
                sample.memoryPercent(),
                policy.memory(),
                sample.pressure().memoryPercent(),
                state.node().allocatableUsedPercent(sample),
                policy));
        for (Monitor monitor : assignment.monitors()) {
            Sample.MonitorResult result = sample.monitors().get(monitor.name());
            if (monitor.levels() != null && result != null && result.value() != null) {
                readings.add(
                        new SignalReading(monitor.name(), result.value(), monitor.levels(), false, null, null, policy));
            }
        }
        return readings;
    }

    /** The value that a load must get under for a level to fall. */
    public double fallLine(double threshold) {
        if (isPercent) {
            return Math.max(1, threshold - policy.hysteresis());
        }
        return Double.isInfinite(threshold) ? threshold : threshold - Math.abs(threshold) * policy.hysteresis() / 100;
    }

    SignalState.Limits limits() {
        return new SignalState.Limits(thresholds, isPercent ? policy.pressureOverloadedPercent() : 0);
    }

    public boolean underPressure() {
        return pressurePercent != null && pressurePercent >= policy.pressureOverloadedPercent();
    }

    boolean clearOfPressure() {
        return pressurePercent == null || pressurePercent < fallLine(policy.pressureOverloadedPercent());
    }

    boolean fillsAllocatable() {
        return allocatablePercent != null && allocatablePercent >= AllocatableMemory.OVERLOADED_PERCENT;
    }

    boolean clearOfAllocatable() {
        return allocatablePercent == null || allocatablePercent < fallLine(AllocatableMemory.OVERLOADED_PERCENT);
    }

    /** Whether the pods' share of allocatable explains an overload that the host's own figure does not. */
    public boolean overloadedByAllocatable() {
        return value < thresholds.overloaded() && (fillsAllocatable() || (!clearOfAllocatable() && !underPressure()));
    }

    /** How far past overload this is: in points, or for a monitor in percent of its threshold. */
    double excessPoints() {
        double limit = thresholds.overloaded();
        double excess = isPercent || limit == 0 ? value - limit : 100 * (value - limit) / Math.abs(limit);
        if (allocatablePercent != null) {
            excess = Math.max(excess, allocatablePercent - AllocatableMemory.OVERLOADED_PERCENT);
        }
        return pressurePercent == null
                ? excess
                : Math.max(excess, pressurePercent - policy.pressureOverloadedPercent());
    }

    public String format(double figure) {
        return Quantities.decimal(figure) + (isPercent ? "%" : "");
    }

    private static SignalReading resource(
            String name,
            int percent,
            Thresholds thresholds,
            @Nullable Integer pressure,
            @Nullable Integer allocatablePercent,
            Policy policy) {
        return new SignalReading(
                name,
                percent,
                thresholds,
                true,
                percent > PRESSURE_COUNTS_OVER_PERCENT ? pressure : null,
                allocatablePercent,
                policy);
    }
}
