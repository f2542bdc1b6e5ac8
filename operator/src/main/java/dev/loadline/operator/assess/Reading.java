package dev.loadline.operator.assess;

import dev.loadline.api.Quantities;
import dev.loadline.operator.model.Assignment;
import dev.loadline.operator.model.Monitor;
import dev.loadline.operator.model.Policy;
import dev.loadline.operator.model.Sample;
import dev.loadline.operator.model.Thresholds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One signal's value beside its thresholds.
 *
 * @param isPercent true for CPU and memory, whose hysteresis is in points; a monitor's is a percentage of the threshold
 * @param pressurePercent absent unless it counts: one throttled pod can raise pressure on an idle node
 */
record Reading(
        String name,
        double value,
        Thresholds thresholds,
        boolean isPercent,
        @Nullable Integer pressurePercent,
        Policy policy) {
    static final String CPU = "cpu";
    static final String MEMORY = "memory";

    private static final int PRESSURE_COUNTS_OVER_PERCENT = 70;

    /** CPU, memory, and each monitor with levels that has a value. */
    static List<Reading> all(Sample sample, Assignment assignment) {
        Policy policy = assignment.policy();
        List<Reading> readings = new ArrayList<>();
        readings.add(resource(
                CPU, sample.cpuPercent(), policy.cpu(), sample.pressure().cpuPercent(), policy));
        readings.add(resource(
                MEMORY,
                sample.memoryPercent(),
                policy.memory(),
                sample.pressure().memoryPercent(),
                policy));
        for (Monitor monitor : assignment.monitors()) {
            Sample.MonitorResult result = sample.monitors().get(monitor.name());
            if (monitor.levels() != null && result != null && result.value() != null) {
                readings.add(new Reading(monitor.name(), result.value(), monitor.levels(), false, null, policy));
            }
        }
        return readings;
    }

    /** The value that a load must get under for a level to fall. */
    double fallLine(double threshold) {
        if (isPercent) {
            return Math.max(1, threshold - policy.hysteresis());
        }
        return Double.isInfinite(threshold) ? threshold : threshold - Math.abs(threshold) * policy.hysteresis() / 100;
    }

    boolean underPressure() {
        return pressurePercent != null && pressurePercent >= policy.pressureOverloadedPercent();
    }

    boolean clearOfPressure() {
        return pressurePercent == null || pressurePercent < fallLine(policy.pressureOverloadedPercent());
    }

    /** How far past overload this is: in points, or for a monitor in percent of its threshold. */
    double excessPoints() {
        double limit = thresholds.overloaded();
        double excess = isPercent || limit == 0 ? value - limit : 100 * (value - limit) / Math.abs(limit);
        return pressurePercent == null
                ? excess
                : Math.max(excess, pressurePercent - policy.pressureOverloadedPercent());
    }

    String format(double figure) {
        return Quantities.decimal(figure) + (isPercent ? "%" : "");
    }

    private static Reading resource(
            String name, int percent, Thresholds thresholds, @Nullable Integer pressure, Policy policy) {
        return new Reading(
                name, percent, thresholds, true, percent > PRESSURE_COUNTS_OVER_PERCENT ? pressure : null, policy);
    }
}
