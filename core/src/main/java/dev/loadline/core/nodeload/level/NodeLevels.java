package dev.loadline.core.nodeload.level;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.policy.NodeAssignment;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.PublishedLabel;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.model.stats.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the leader remembers of one node between assessments: its levels, and the timers that are running.
 *
 * @param signals by name; one that is absent is unknown
 * @param overloadedSince since when the load has stayed over a threshold, less the hysteresis; absent in a dip
 * @param excessPoints how far the worst signal is past its overloaded threshold; negative on the way down
 */
public record NodeLevels(
        Map<String, SignalState> signals,
        List<String> overloadedBy,
        @Nullable Instant overloadedSince,
        double excessPoints,
        @Nullable Headroom headroom,
        @Nullable String staleSample) {
    public static final NodeLevels BLANK = new NodeLevels(Map.of(), List.of(), null, 0, null, null);

    /** Carries on from a stored verdict. Falls and a wait that dipped start again, which can only delay a change. */
    public static NodeLevels restored(Verdict verdict) {
        LoadState loadState = verdict.loadState();
        Map<String, Level> levels = new HashMap<>(loadState.monitors());
        levels.put(SignalReading.CPU, loadState.cpu());
        levels.put(SignalReading.MEMORY, loadState.memory());
        Map<String, SignalState> signals = new HashMap<>();
        levels.forEach((name, level) -> {
            if (level != Level.UNKNOWN) {
                signals.put(
                        name,
                        SignalState.restored(level, loadState.overloadedBy().contains(name)));
            }
        });
        boolean wasDue = loadState.taint() == TaintState.GRANTED || loadState.taint() == TaintState.WITHHELD;
        Instant since = wasDue ? Instant.EPOCH : verdict.since();
        Integer headroom = loadState.headroomPercent();
        return new NodeLevels(
                signals,
                loadState.overloadedBy(),
                loadState.overloaded() && !verdict.dipped() ? since : null,
                0,
                headroom == null ? null : new Headroom(headroom, Hysteresis.ON),
                loadState.staleSample());
    }

    public NodeLevels next(StatsView stats, NodeState state, AssessmentTime time) {
        Sample sample = stats.sample();
        if (sample == null) {
            return BLANK;
        }
        Policy policy = state.policy();
        boolean silent = time.hasLasted(stats.arrivedAt(), policy.staleAfter())
                && time.hasLasted(time.inContactSince(), policy.staleAfter());
        if (silent || sample.sampledAt().equals(staleSample)) {
            return new NodeLevels(Map.of(), List.of(), null, 0, null, sample.sampledAt());
        }
        List<SignalReading> readings = SignalReading.all(sample, state);
        // A level must not outlive the thresholds that made it.
        Map<String, SignalState> kept = new HashMap<>(signals);
        readings.forEach(reading -> kept.computeIfPresent(
                reading.name(), (name, last) -> last.wasJudgedByOtherLimits(reading) ? null : last));
        Map<String, SignalState> next = nextSignals(kept, readings, sample, state.assignment(), time);
        boolean unbroken = overloadedSince != null && kept.values().stream().anyMatch(SignalState::stillOverloaded);
        Instant since = next.values().stream().noneMatch(SignalState::stillOverloaded)
                ? null
                : unbroken ? overloadedSince : time.now();
        List<String> causes = causes(next);
        double excess = readings.stream()
                .filter(reading -> causes.contains(reading.name()))
                .mapToDouble(SignalReading::excessPoints)
                .max()
                .orElse(0);
        Headroom room = headroom == null
                ? Headroom.of(sample.loadPercent())
                : headroom.next(sample.loadPercent(), policy.hysteresis(), time);
        return new NodeLevels(next, causes, since, excess, room, null);
    }

    /** The node's state, given what was decided for the cluster as a whole. */
    public LoadState loadState(NodeState state, TaintState taint, boolean leastLoaded) {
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
        return new LoadState(
                level(SignalReading.CPU),
                level(SignalReading.MEMORY),
                Map.copyOf(monitors),
                overloadedBy,
                taint,
                headroomPercent,
                leastLoaded,
                state.mode(),
                staleSample,
                state.policy().name());
    }

    /** When a level may next fall, or the stats go stale. Null if only an event can change these levels. */
    public @Nullable Instant nextTimer(StatsView stats, Policy policy, AssessmentTime time) {
        if (!known()) {
            return null;
        }
        Instant staleAt = Collections.max(List.of(stats.arrivedAt(), time.inContactSince()))
                .plus(policy.staleAfter());
        return Stream.concat(
                        signals.values().stream()
                                .flatMap(signal -> Stream.of(signal.medium(), signal.high(), signal.overloaded())),
                        Stream.ofNullable(headroom).map(Headroom::held))
                .flatMap(hysteresis -> Stream.ofNullable(hysteresis.clearSince()))
                .map(since -> since.plus(time.fallAfter()))
                .reduce(staleAt, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    public boolean overloaded() {
        return !overloadedBy.isEmpty();
    }

    /** Whether the overload has had no dip from that second on. */
    public boolean unbrokenSince(Instant second) {
        return overloadedSince != null && overloadedSince.getEpochSecond() <= second.getEpochSecond();
    }

    public boolean known() {
        return !signals.isEmpty();
    }

    private Map<String, SignalState> nextSignals(
            Map<String, SignalState> kept,
            List<SignalReading> readings,
            Sample sample,
            NodeAssignment assignment,
            AssessmentTime time) {
        Map<String, SignalState> next = new HashMap<>();
        // A restarted agent has no value yet for a Delta or Rate. That is no reason to move a label.
        for (Monitor monitor : assignment.monitors()) {
            SignalState last = kept.get(monitor.name());
            Sample.MonitorResult result = sample.monitors().get(monitor.name());
            if (last != null && monitor.levels() != null && (result == null || result.error() == null)) {
                next.put(monitor.name(), last);
            }
        }
        for (SignalReading reading : readings) {
            next.put(
                    reading.name(),
                    kept.getOrDefault(reading.name(), SignalState.QUIET).next(reading, time));
        }
        return next.equals(signals) ? signals : next;
    }

    /** The oldest cause stays first, so that the taint's value does not change while it holds. */
    private List<String> causes(Map<String, SignalState> next) {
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
        SignalState signal = signals.get(name);
        return signal == null ? Level.UNKNOWN : signal.level();
    }
}
