package dev.loadline.operator.assess;

import dev.loadline.operator.model.Assignment;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.Monitor;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.Policy;
import dev.loadline.operator.model.PublishedLabel;
import dev.loadline.operator.model.Sample;
import dev.loadline.operator.model.StatsView;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.model.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the leader remembers of one node between sweeps: its levels, and the timers that are running. Immutable. */
public final class Track {
    public static final Track BLANK = new Track(Map.of(), List.of(), null, 0, null, null);

    /** By name. One that is absent is unknown. */
    private final Map<String, Signal> signals;

    private final List<String> overloadedBy;
    private final @Nullable Instant overloadedSince;
    private final double excessPoints;
    private final @Nullable Headroom headroom;
    private final @Nullable String staleSample;

    private Track(
            Map<String, Signal> signals,
            List<String> overloadedBy,
            @Nullable Instant overloadedSince,
            double excessPoints,
            @Nullable Headroom headroom,
            @Nullable String staleSample) {
        this.signals = signals;
        this.overloadedBy = overloadedBy;
        this.overloadedSince = overloadedSince;
        this.excessPoints = excessPoints;
        this.headroom = headroom;
        this.staleSample = staleSample;
    }

    /** Carries on from a stored verdict. Timers for falling start again, which can only delay a change. */
    public static Track restored(Verdict verdict) {
        Findings findings = verdict.findings();
        Map<String, Level> levels = new HashMap<>(findings.monitors());
        levels.put(Reading.CPU, findings.cpu());
        levels.put(Reading.MEMORY, findings.memory());
        Map<String, Signal> signals = new HashMap<>();
        levels.forEach((name, level) -> {
            if (level != Level.UNKNOWN) {
                signals.put(name, Signal.restored(level, findings.overloadedBy().contains(name)));
            }
        });
        boolean wasDue = findings.taint() == TaintState.GRANTED || findings.taint() == TaintState.WITHHELD;
        Instant since = wasDue ? Instant.EPOCH : verdict.since();
        Integer headroom = findings.headroomPercent();
        return new Track(
                signals,
                findings.overloadedBy(),
                findings.overloaded() ? since : null,
                0,
                headroom == null ? null : new Headroom(headroom, Latch.ON),
                findings.staleSample());
    }

    public Track next(StatsView stats, Assignment assignment, Moment moment) {
        Sample sample = stats.sample();
        if (sample == null) {
            return BLANK;
        }
        Policy policy = assignment.policy();
        boolean silent = moment.hasLasted(stats.arrivedAt(), policy.staleAfter())
                && moment.hasLasted(moment.inContactSince(), policy.staleAfter());
        if (silent || sample.sampledAt().equals(staleSample)) {
            return new Track(Map.of(), List.of(), null, 0, null, sample.sampledAt());
        }
        List<Reading> readings = Reading.all(sample, assignment);
        Map<String, Signal> next = nextSignals(readings, sample, assignment, moment);
        List<String> causes = causes(next);
        double excess = readings.stream()
                .filter(reading -> causes.contains(reading.name()))
                .mapToDouble(Reading::excessPoints)
                .max()
                .orElse(0);
        Headroom room = headroom == null
                ? Headroom.of(sample.loadPercent())
                : headroom.next(sample.loadPercent(), policy.hysteresis(), moment);
        return new Track(
                next,
                causes,
                causes.isEmpty() ? null : Objects.requireNonNullElse(overloadedSince, moment.now()),
                excess,
                room,
                null);
    }

    /** The findings, given what was decided for the cluster as a whole. */
    public Findings findings(NodeState state, TaintState taint, boolean leastLoaded) {
        Map<String, Level> monitors = new HashMap<>();
        for (Monitor monitor : state.assignment().monitors()) {
            if (monitor.levels() != null) {
                monitors.put(monitor.name(), level(monitor.name()));
            }
        }
        Integer headroomPercent =
                headroom != null && state.policy().publishLabels().contains(PublishedLabel.HEADROOM)
                        ? headroom.percent()
                        : null;
        return new Findings(
                level(Reading.CPU),
                level(Reading.MEMORY),
                Map.copyOf(monitors),
                overloadedBy,
                taint,
                headroomPercent,
                leastLoaded,
                state.mode(),
                staleSample,
                state.policy().name());
    }

    public boolean known() {
        return !signals.isEmpty();
    }

    public Optional<Instant> overloadedSince() {
        return Optional.ofNullable(overloadedSince);
    }

    /** How far the worst signal is past its overloaded threshold. Negative while it is on the way down. */
    public double excessPoints() {
        return excessPoints;
    }

    private Map<String, Signal> nextSignals(
            List<Reading> readings, Sample sample, Assignment assignment, Moment moment) {
        Map<String, Signal> next = new HashMap<>();
        // A restarted agent has no value yet for a Delta or Rate. That is no reason to move a label.
        for (Monitor monitor : assignment.monitors()) {
            Signal last = signals.get(monitor.name());
            Sample.MonitorResult result = sample.monitors().get(monitor.name());
            if (last != null && monitor.levels() != null && (result == null || result.error() == null)) {
                next.put(monitor.name(), last);
            }
        }
        for (Reading reading : readings) {
            next.put(
                    reading.name(),
                    signals.getOrDefault(reading.name(), Signal.QUIET).next(reading, moment));
        }
        return next.equals(signals) ? signals : next;
    }

    /** The oldest cause stays first, so that the taint's value does not change while it holds. */
    private List<String> causes(Map<String, Signal> next) {
        List<String> causes = new ArrayList<>();
        next.forEach((name, signal) -> {
            if (signal.overloaded().on()) {
                causes.add(name);
            }
        });
        causes.sort(Comparator.<String>comparingInt(
                        name -> overloadedBy.contains(name) ? overloadedBy.indexOf(name) : Integer.MAX_VALUE)
                .thenComparing(Comparator.naturalOrder()));
        return List.copyOf(causes);
    }

    private Level level(String name) {
        Signal signal = signals.get(name);
        return signal == null ? Level.UNKNOWN : signal.level();
    }
}
