package dev.loadline.core.history;

import dev.loadline.api.Durations;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.RebalancingCondition;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.nodeload.OverloadReason;
import dev.loadline.core.nodeload.level.SignalReading;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a node's state adds to the account of its overload. */
final class OverloadNotes {
    private static final int MAX_NAMED = 3;
    /** With less of what is in use, a pod or a process is a bystander. */
    private static final double NAMED_FROM_SHARE = 0.05;

    static final Set<NodeFlag> TAINTS = Set.of(NodeFlag.TAINTED, NodeFlag.WOULD_TAINT, NodeFlag.TAINT_WITHHELD);
    private static final String MOVES_NOT_DUE = "Nothing was moved: moves are due after ";

    private OverloadNotes() {}

    /** The node is overloaded, and has a fresh sample. Absent if that sample no longer has the signal. */
    static Optional<Overload> begin(NodeState node, Instant start, PodCache pods) {
        return overloading(node)
                .findFirst()
                .map(reading -> new Overload(
                        node.name(),
                        start,
                        null,
                        cause(reading, OverloadReason.of(reading, node)),
                        reading.value(),
                        behind(reading, node, pods),
                        null,
                        ""));
    }

    static Overload follow(Overload known, NodeState node, PodCache pods) {
        Overload peaked = overloading(node)
                .filter(reading -> reading.value() > known.peak()
                        && Stream.of(OverloadReason.values())
                                .anyMatch(reason -> cause(reading, reason).equals(known.cause())))
                .findFirst()
                .map(reading -> new Overload(
                        known.node(),
                        known.start(),
                        null,
                        known.cause(),
                        reading.value(),
                        behind(reading, node, pods),
                        known.taint(),
                        known.action()))
                .orElse(known);
        return peaked.with(
                NodeRow.of(node).flags().stream()
                        .filter(TAINTS::contains)
                        .findFirst()
                        .orElse(known.taint()),
                evictions(known, node).orElseGet(() -> whyNone(known, node)));
    }

    /** Those from the node that began during the overload, each with how it went. */
    static Optional<String> evictions(Overload overload, NodeState node) {
        Overload.End end = overload.end();
        return node.evictions().stream()
                .filter(eviction -> !eviction.at().isBefore(overload.start())
                        && (end == null || !eviction.at().isAfter(end.at())))
                .sorted(Comparator.comparing(StatsView.Eviction::at))
                .map(OverloadNotes::describe)
                .reduce((one, next) -> one + " " + next);
    }

    private static String describe(StatsView.Eviction eviction) {
        String pod = eviction.namespace() + "/" + eviction.pod();
        StoredMove move = eviction.move();
        if (move == null) {
            return "A guard evicted %s.".formatted(pod);
        }
        return switch (move.outcome()) {
            case OPEN -> "Began to move %s.".formatted(pod);
            case READY, INEFFECTIVE -> "Moved %s.".formatted(pod);
            case PENDING, RETURNED -> "Evicted %s, but its move failed.".formatted(pod);
            case UNDONE, ABANDONED, UNKNOWN -> "Undid the move of %s.".formatted(pod);
        };
    }

    /** The node's condition goes as its load falls, and the last that it said still explains the overload. */
    private static String whyNone(Overload known, NodeState node) {
        RebalancingCondition condition =
                node.stats() == null ? null : node.stats().rebalancing();
        if (condition != null) {
            return condition.message();
        }
        if (!known.action().isEmpty()) {
            return known.action();
        }
        if (node.mode() == NodeMode.IGNORED) {
            return "Nothing was done, since the node is ignored.";
        }
        if (known.cause().startsWith(Overload.MONITOR)) {
            return "Nothing was moved, since a move does not relieve a monitor.";
        }
        return node.makesMoves()
                ? MOVES_NOT_DUE + Durations.format(node.policy().rebalance().after()) + "."
                : "Nothing was moved, since moves are not turned on.";
    }

    private static Stream<SignalReading> overloading(NodeState node) {
        List<SignalReading> readings = SignalReading.all(Objects.requireNonNull(node.sample()), node);
        return Objects.requireNonNull(node.verdict()).loadState().overloadedBy().stream()
                .flatMap(signal ->
                        readings.stream().filter(reading -> reading.name().equals(signal)));
    }

    private static String cause(SignalReading reading, OverloadReason reason) {
        return !reading.isPercent()
                ? Overload.MONITOR + reading.name()
                : reading.name()
                        + switch (reason) {
                            case USE -> "";
                            case PRESSURE -> " pressure";
                            case ALLOCATABLE -> " of pods";
                        };
    }

    /** Nothing is known of what drives a monitor. */
    private static String behind(SignalReading reading, NodeState node, PodCache pods) {
        record User(String name, double amount, String request) {}
        if (!reading.isPercent()) {
            return "";
        }
        Sample sample = Objects.requireNonNull(node.sample());
        boolean memory = reading.name().equals(SignalReading.MEMORY);
        ToDoubleFunction<CpuAndMemory> part = memory ? CpuAndMemory::bytes : CpuAndMemory::cores;
        DoubleFunction<String> words = memory ? Words::bytes : Words::cores;
        Stream<User> listed = sample.pods().stream()
                .map(use -> new User(
                        use.namespace() + "/" + use.name(),
                        part.applyAsDouble(CpuAndMemory.Partial.of(use.cpuCores(), use.memoryBytes())
                                .orElse(CpuAndMemory.NONE)),
                        pods.pod(use.namespace(), use.name())
                                .map(pod -> " (requests %s)"
                                        .formatted(words.apply(part.applyAsDouble(
                                                pod.resources().requests()))))
                                .orElse("")));
        Stream<User> processes = sample.topProcesses().stream()
                .map(use -> new User(
                        "process " + use.name(),
                        part.applyAsDouble(CpuAndMemory.Partial.of(use.cpuCores(), use.memoryBytes())
                                .orElse(CpuAndMemory.NONE)),
                        ""));
        double least = NAMED_FROM_SHARE * (memory ? (double) sample.memoryUsedBytes() : sample.usedCores());
        return Stream.concat(listed, processes)
                .filter(user -> user.amount() >= least)
                .sorted(Comparator.comparingDouble(user -> -user.amount()))
                .limit(MAX_NAMED)
                .map(user -> user.name() + " " + words.apply(user.amount()) + user.request())
                .collect(Collectors.joining(", "));
    }
}
