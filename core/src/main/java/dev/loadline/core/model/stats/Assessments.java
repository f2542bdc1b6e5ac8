package dev.loadline.core.model.stats;

import dev.loadline.api.Assessment;
import dev.loadline.api.MonitorLevel;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.model.node.NodeMode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Verdicts to and from {@code status.assessment}. */
public final class Assessments {
    private Assessments() {}

    public static Assessment of(Verdict verdict) {
        LoadState loadState = verdict.loadState();
        var assessment = new Assessment();
        assessment.load = loadState.load().label();
        assessment.cpu = loadState.cpu().label();
        assessment.memory = loadState.memory().label();
        assessment.monitors = loadState.monitors().isEmpty()
                ? null
                : new TreeMap<>(loadState.monitors())
                        .entrySet().stream().map(Assessments::monitorLevel).toList();
        assessment.overloaded = loadState.overloaded();
        assessment.overloadedBy = loadState.overloaded() ? loadState.overloadedBy() : null;
        assessment.tainted = loadState.tainted();
        assessment.taint = loadState.taint() == TaintState.NONE ? null : EnumSpelling.of(loadState.taint());
        assessment.dipped = verdict.dipped() ? true : null;
        assessment.headroom = loadState.headroomPercent();
        assessment.leastLoaded = loadState.leastLoaded() ? true : null;
        assessment.dryRun = loadState.mode() == NodeMode.DRY_RUN ? true : null;
        assessment.ignored = loadState.mode() == NodeMode.IGNORED ? true : null;
        assessment.staleSample = loadState.staleSample();
        assessment.policy = loadState.policy();
        assessment.since = verdict.since().toString();
        assessment.message = verdict.message();
        return assessment;
    }

    /** An assessment that cannot be understood is no verdict, and will be replaced. */
    static Optional<Verdict> verdictOf(Assessment assessment) {
        Map<String, Level> monitors = new HashMap<>();
        for (MonitorLevel monitor : Objects.requireNonNullElse(assessment.monitors, List.<MonitorLevel>of())) {
            monitors.put(String.valueOf(monitor.name), level(monitor.level));
        }
        NodeMode mode = Boolean.TRUE.equals(assessment.dryRun) ? NodeMode.DRY_RUN : NodeMode.ACTIVE;
        var loadState = new LoadState(
                level(assessment.cpu),
                level(assessment.memory),
                Map.copyOf(monitors),
                List.copyOf(Objects.requireNonNullElse(assessment.overloadedBy, List.of())),
                EnumSpelling.parse(TaintState.class, assessment.taint).orElse(TaintState.NONE),
                assessment.headroom,
                Boolean.TRUE.equals(assessment.leastLoaded),
                Boolean.TRUE.equals(assessment.ignored) ? NodeMode.IGNORED : mode,
                assessment.staleSample,
                String.valueOf(assessment.policy).intern());
        try {
            return Optional.of(new Verdict(
                    loadState,
                    Instant.parse(String.valueOf(assessment.since)),
                    Objects.requireNonNullElse(assessment.message, ""),
                    Boolean.TRUE.equals(assessment.dipped)));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static Level level(@Nullable String text) {
        return EnumSpelling.parse(Level.class, text).orElse(Level.UNKNOWN);
    }

    private static MonitorLevel monitorLevel(Map.Entry<String, Level> entry) {
        var monitor = new MonitorLevel();
        monitor.name = entry.getKey();
        monitor.level = entry.getValue().label();
        return monitor;
    }
}
