package dev.loadline.core.nodeload;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.level.SignalReading;
import java.util.ArrayList;
import java.util.List;

/** Why a node's level is what it is now. Its stored verdict says only what changed last, which may be something else. */
public final class LevelReasons {
    private LevelReasons() {}

    /** A sentence for each signal that is at the node's level, or overloads it. None without a fresh sample. */
    public static List<String> of(NodeState state) {
        Sample sample = state.sample();
        Verdict verdict = state.verdict();
        if (sample == null || verdict == null || !state.fresh()) {
            return List.of();
        }
        LoadState levels = verdict.loadState();
        List<String> reasons = new ArrayList<>();
        for (SignalReading reading : SignalReading.all(sample, state)) {
            Level level = VerdictMessage.level(levels, reading.name());
            if (levels.overloadedBy().contains(reading.name())) {
                reasons.add(overloaded(reading, OverloadReason.of(reading, state)));
            } else if (level == levels.load() && level != Level.UNKNOWN) {
                reasons.add(atLevel(reading, level));
            }
        }
        return reasons;
    }

    private static String overloaded(SignalReading reading, OverloadReason reason) {
        if (reading.overloadedByAllocatable()) {
            return "%s, and pods use %d%% of what is allocatable. Overload begins at %d%% of that, and ends once it settles under %s."
                    .formatted(
                            figure(reading),
                            reading.allocatablePercent(),
                            AllocatableMemory.OVERLOADED_PERCENT,
                            reading.format(reading.fallLine(AllocatableMemory.OVERLOADED_PERCENT)));
        }
        double threshold = reading.thresholds().overloaded();
        int limit = reading.policy().pressureOverloadedPercent();
        Integer pressure = reading.pressurePercent();
        if (pressure != null && reading.value() < threshold && pressure >= reading.fallLine(limit)) {
            return "%s is %s, and its pressure %d%%. Overload begins at a pressure of %d%%, and ends once that settles under %s."
                    .formatted(
                            name(reading),
                            reading.format(reading.value()),
                            pressure,
                            limit,
                            reading.format(reading.fallLine(limit)));
        }
        return switch (reason) {
            case USE -> held(reading, "Overload", threshold);
            case PRESSURE ->
                "%s. It was overloaded by pressure, which has eased, and is held until that settles."
                        .formatted(figure(reading));
            case ALLOCATABLE ->
                "%s. Its pods filled what is allocatable, and it is held until that settles."
                        .formatted(figure(reading));
        };
    }

    private static String atLevel(SignalReading reading, Level level) {
        var at = reading.thresholds();
        if (level != Level.LOW) {
            return level == Level.HIGH ? held(reading, "High", at.high()) : held(reading, "Medium", at.medium());
        }
        return Double.isInfinite(at.medium())
                ? figure(reading) + "."
                : "%s. It is low until it reaches %s.".formatted(figure(reading), reading.format(at.medium()));
    }

    /** The threshold is gone if a monitor has just lost it, and the leader has not judged the node again yet. */
    private static String held(SignalReading reading, String level, double threshold) {
        return Double.isInfinite(threshold)
                ? figure(reading) + "."
                : "%s. %s begins at %s, and ends once it settles under %s."
                        .formatted(
                                figure(reading),
                                level,
                                reading.format(threshold),
                                reading.format(reading.fallLine(threshold)));
    }

    private static String figure(SignalReading reading) {
        return name(reading) + " is " + reading.format(reading.value());
    }

    private static String name(SignalReading reading) {
        return switch (reading.name()) {
            case SignalReading.CPU -> "CPU";
            case SignalReading.MEMORY -> "Memory";
            default -> "The monitor " + reading.name();
        };
    }
}
