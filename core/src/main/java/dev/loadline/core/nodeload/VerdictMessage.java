package dev.loadline.core.nodeload;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.api.Durations;
import dev.loadline.api.Keys;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.nodeload.level.SignalReading;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why findings changed, with the figures that a person can check. */
public final class VerdictMessage {

    /** With less of what is in use, the heaviest that the agent has listed is a bystander. */
    private static final double NAMED_FROM_SHARE = 0.02;

    private VerdictMessage() {}

    /** {@code withheldBecause} is used only if the taint is withheld. */
    public static String of(@Nullable LoadState before, LoadState after, NodeState state, String withheldBecause) {
        Sample sample = state.sample();
        List<String> clauses = new ArrayList<>();
        if (sample == null) {
            String problem = state.stats() == null ? null : state.stats().problem();
            clauses.add("levels are unknown: " + Objects.requireNonNullElse(problem, "the agent has reported nothing"));
        } else if (after.staleSample() != null) {
            clauses.add("levels are unknown: no new sample for %s; check the node's agent"
                    .formatted(Durations.format(state.policy().staleAfter())));
        } else {
            List<SignalReading> readings = SignalReading.all(sample, state);
            clauses.addAll(levels(before, after, readings, sample));
            clauses.addAll(overload(before, after, readings, sample, state));
            clauses.addAll(rank(before, after, sample));
            if (clauses.isEmpty()) {
                clauses.add("cpu is %d%% and memory %d%%".formatted(sample.cpuPercent(), sample.memoryPercent()));
            }
        }
        taint(before, after, state.policy(), withheldBecause).ifPresent(clauses::add);
        if (before != null && !before.policy().equals(after.policy())) {
            clauses.add("now under the policy " + after.policy());
        }
        String message = String.join("; ", clauses);
        String outcome = VerdictChange.clearsNode(before, after)
                ? "Loadline's labels and taint are taken off"
                : "the node is left as it is";
        return switch (after.mode()) {
            case ACTIVE -> message;
            case DRY_RUN ->
                state.policiesMissing()
                        ? "the LoadPolicy CRD is missing, so nothing new is applied: " + message
                        : "dry run, so %s: %s".formatted(outcome, message);
            case IGNORED -> "ignored by %s, so %s: %s".formatted(Keys.IGNORE, outcome, message);
        };
    }

    private static List<String> levels(
            @Nullable LoadState before, LoadState after, List<SignalReading> readings, Sample sample) {
        List<String> clauses = new ArrayList<>();
        for (SignalReading reading : readings) {
            Level from = before == null ? Level.UNKNOWN : level(before, reading.name());
            Level to = level(after, reading.name());
            if (from != to) {
                clauses.add(move(reading, from, to));
            }
        }
        new TreeMap<>(after.monitors()).forEach((name, level) -> {
            if (level == Level.UNKNOWN && (before == null || before.monitors().get(name) != level)) {
                Sample.MonitorResult result = sample.monitors().get(name);
                clauses.add("%s is unknown: %s"
                        .formatted(name, result == null || result.error() == null ? "no value yet" : result.error()));
            }
        });
        if (before != null) {
            before.monitors().keySet().stream()
                    .filter(name -> !after.monitors().containsKey(name))
                    .sorted()
                    .forEach(name -> clauses.add(name + " no longer counts"));
        }
        return clauses;
    }

    private static String move(SignalReading reading, Level from, Level to) {
        Thresholds at = reading.thresholds();
        String value = reading.format(reading.value());
        if (from == Level.UNKNOWN) {
            return "%s is %s (%s)".formatted(reading.name(), value, to.label());
        }
        if (to.compareTo(from) > 0) {
            return "%s rose to %s, at or over %s"
                    .formatted(reading.name(), value, reading.format(to == Level.HIGH ? at.high() : at.medium()));
        }
        return fell(reading, to == Level.MEDIUM ? at.high() : at.medium());
    }

    private static String fell(SignalReading reading, double threshold) {
        String fell = "%s fell to %s".formatted(reading.name(), reading.format(reading.value()));
        return Double.isInfinite(threshold) ? fell : fell + ", under " + reading.format(reading.fallLine(threshold));
    }

    private static List<String> overload(
            @Nullable LoadState before, LoadState after, List<SignalReading> readings, Sample sample, NodeState state) {
        List<String> clauses = new ArrayList<>();
        for (SignalReading reading : readings) {
            String value = reading.format(reading.value());
            if (!after.overloadedBy().contains(reading.name())) {
                if (before != null && before.overloadedBy().contains(reading.name())) {
                    clauses.add("no longer overloaded by %s, now %s".formatted(reading.name(), value));
                }
            } else if (Double.isFinite(reading.thresholds().overloaded())) {
                clauses.add(overloadedBy(reading, OverloadReason.of(reading, state)));
            }
        }
        if (after.overloaded()) {
            heaviest(sample, after.overloadedBy().get(0).equals(SignalReading.MEMORY))
                    .ifPresent(clauses::add);
        }
        return clauses;
    }

    private static String overloadedBy(SignalReading reading, OverloadReason reason) {
        String value = reading.format(reading.value());
        if (OverloadReason.present(reading).isEmpty()) {
            return reason.opening(reading)
                    + (reason == OverloadReason.ALLOCATABLE ? " filled what is allocatable" : "")
                    + ", and held until that settles: %s is %s now".formatted(reading.name(), value);
        }
        return reason.opening(reading)
                + switch (reason) {
                    case USE ->
                        " at %s (limit %s)"
                                .formatted(
                                        value,
                                        reading.format(reading.thresholds().overloaded()));
                    case PRESSURE ->
                        " of %d%% (limit %d%%) at %s used"
                                .formatted(
                                        reading.pressurePercent(),
                                        reading.policy().pressureOverloadedPercent(),
                                        value);
                    case ALLOCATABLE ->
                        " use %d%% of what is allocatable (limit %d%%) at %s of the host's"
                                .formatted(reading.allocatablePercent(), AllocatableMemory.OVERLOADED_PERCENT, value);
                };
    }

    private static Optional<String> heaviest(Sample sample, boolean byMemory) {
        record User(String name, @Nullable Number amount) {}
        Stream<User> pods = sample.pods().stream()
                .map(pod -> new User(
                        "pod %s/%s".formatted(pod.namespace(), pod.name()),
                        byMemory ? pod.memoryBytes() : (Number) pod.cpuCores()));
        Stream<User> processes = sample.topProcesses().stream()
                .map(process -> new User(
                        "process %s (pid %d)".formatted(process.name(), process.pid()),
                        byMemory ? process.memoryBytes() : (Number) process.cpuCores()));
        return Stream.concat(pods, processes)
                .flatMap(user ->
                        Stream.ofNullable(user.amount()).map(amount -> Map.entry(user.name(), amount.doubleValue())))
                .max(Map.Entry.comparingByValue())
                .filter(user -> user.getValue()
                        >= NAMED_FROM_SHARE * (byMemory ? sample.memoryUsedBytes() : sample.usedCores()))
                .map(user -> "the heaviest is %s with %s"
                        .formatted(
                                user.getKey(),
                                byMemory ? Words.bytes(user.getValue()) : Words.longCores(user.getValue())));
    }

    private static List<String> rank(@Nullable LoadState before, LoadState after, Sample sample) {
        List<String> clauses = new ArrayList<>();
        if (after.headroomPercent() != null
                && (before == null || !after.headroomPercent().equals(before.headroomPercent()))) {
            clauses.add("headroom is %d at %d%% load".formatted(after.headroomPercent(), sample.loadPercent()));
        }
        if (after.leastLoaded() != (before != null && before.leastLoaded())) {
            clauses.add("%s the least loaded quarter at %d%% load"
                    .formatted(after.leastLoaded() ? "joined" : "left", sample.loadPercent()));
        }
        return clauses;
    }

    private static Optional<String> taint(
            @Nullable LoadState before, LoadState after, Policy policy, String withheldBecause) {
        boolean active = after.mode() == NodeMode.ACTIVE;
        String delay = Durations.format(policy.taint().after());
        return switch (after.taint()) {
            case NONE ->
                before != null && before.taint() == TaintState.GRANTED
                        ? Optional.of(active ? "taint lifted" : "the taint would be lifted")
                        : Optional.empty();
            case WAITING -> Optional.of("a taint is due if this lasts " + delay);
            case WITHHELD -> Optional.of("taint withheld: " + withheldBecause);
            case GRANTED ->
                Optional.of((active ? "tainted " : "would be tainted ")
                        + policy.taint().effect());
        };
    }

    static Level level(LoadState loadState, String signal) {
        return switch (signal) {
            case SignalReading.CPU -> loadState.cpu();
            case SignalReading.MEMORY -> loadState.memory();
            default -> loadState.monitors().getOrDefault(signal, Level.UNKNOWN);
        };
    }
}
