package dev.loadline.core.nodeload;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.level.SignalReading;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a signal overloads its node. */
public enum OverloadReason {
    USE,
    PRESSURE,
    /** Pods fill what is allocatable, though the host has memory left. */
    ALLOCATABLE;

    /** Absent if its figures are under every limit again, and it is only held until they settle. */
    static Optional<OverloadReason> present(SignalReading reading) {
        if (reading.value() >= reading.thresholds().overloaded()) {
            return Optional.of(USE);
        }
        if (reading.overloadedByAllocatable()) {
            return Optional.of(ALLOCATABLE);
        }
        return reading.underPressure() ? Optional.of(PRESSURE) : Optional.empty();
    }

    /** For one that is held, the reason that its stored verdict gave. */
    public static OverloadReason of(SignalReading reading, NodeState node) {
        Verdict verdict = node.verdict();
        String said = verdict == null ? "" : verdict.message();
        return present(reading)
                .orElseGet(() -> Stream.of(PRESSURE, ALLOCATABLE)
                        .filter(reason -> said.contains(reason.opening(reading)))
                        .findFirst()
                        .orElse(USE));
    }

    /** How a verdict begins to say so. */
    String opening(SignalReading reading) {
        return "overloaded by " + reading.name()
                + switch (this) {
                    case USE -> "";
                    case PRESSURE -> " pressure";
                    case ALLOCATABLE -> ", as pods";
                };
    }
}
