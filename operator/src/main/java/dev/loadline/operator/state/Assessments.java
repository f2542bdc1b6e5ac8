package dev.loadline.operator.state;

import dev.loadline.api.Assessment;
import dev.loadline.api.MonitorLevel;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.NodeMode;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.model.Verdict;
import dev.loadline.operator.model.Words;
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
        Findings findings = verdict.findings();
        var assessment = new Assessment();
        assessment.load = findings.load().label();
        assessment.cpu = findings.cpu().label();
        assessment.memory = findings.memory().label();
        assessment.monitors = findings.monitors().isEmpty()
                ? null
                : new TreeMap<>(findings.monitors())
                        .entrySet().stream().map(Assessments::monitorLevel).toList();
        assessment.overloaded = findings.overloaded();
        assessment.overloadedBy = findings.overloaded() ? findings.overloadedBy() : null;
        assessment.tainted = findings.tainted();
        assessment.taint = findings.taint() == TaintState.NONE ? null : Words.of(findings.taint());
        assessment.headroom = findings.headroomPercent();
        assessment.leastLoaded = findings.leastLoaded() ? true : null;
        assessment.dryRun = findings.mode() == NodeMode.DRY_RUN ? true : null;
        assessment.ignored = findings.mode() == NodeMode.IGNORED ? true : null;
        assessment.staleSample = findings.staleSample();
        assessment.policy = findings.policy();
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
        var findings = new Findings(
                level(assessment.cpu),
                level(assessment.memory),
                Map.copyOf(monitors),
                List.copyOf(Objects.requireNonNullElse(assessment.overloadedBy, List.of())),
                Words.parse(TaintState.class, assessment.taint).orElse(TaintState.NONE),
                assessment.headroom,
                Boolean.TRUE.equals(assessment.leastLoaded),
                Boolean.TRUE.equals(assessment.ignored) ? NodeMode.IGNORED : mode,
                assessment.staleSample,
                String.valueOf(assessment.policy).intern());
        try {
            return Optional.of(new Verdict(
                    findings,
                    Instant.parse(String.valueOf(assessment.since)),
                    Objects.requireNonNullElse(assessment.message, "")));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static Level level(@Nullable String text) {
        return Words.parse(Level.class, text).orElse(Level.UNKNOWN);
    }

    private static MonitorLevel monitorLevel(Map.Entry<String, Level> entry) {
        var monitor = new MonitorLevel();
        monitor.name = entry.getKey();
        monitor.level = entry.getValue().label();
        return monitor;
    }
}
