package dev.loadline.core.history;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.node.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Carries a stored history on, for as long as one replica leads. It counts nothing from before it began. Used by one thread. */
public final class HistoryRecorder {
    /** A move can end this long after the overload that started it. */
    private static final Duration MOVES_END_WITHIN = Duration.ofHours(1);

    private final NodeCache nodes;
    private final PodCache pods;
    private final Activity activity;
    private final Duration longestStep;
    private final Map<String, Overload> open = new HashMap<>();
    private final List<Overload> ended = new ArrayList<>();
    private ClusterHistory history;
    private Instant lookedAt;

    /** Of a wait between two looks, no more than {@code longestStep} counts as measured. */
    public HistoryRecorder(
            ClusterHistory stored,
            NodeCache nodes,
            PodCache pods,
            Activity activity,
            Duration longestStep,
            Instant now) {
        this.nodes = nodes;
        this.pods = pods;
        this.activity = activity;
        this.longestStep = longestStep;
        history = stored;
        lookedAt = Collections.max(List.of(now, stored.updatedAt()));
        for (Overload overload : stored.overloads()) {
            if (overload.end() == null) {
                open.put(overload.node(), overload);
            } else {
                ended.add(overload);
            }
        }
        activity.take();
    }

    /** Adds what holds now, and gives the whole history. */
    public ClusterHistory look(Instant now) {
        if (!now.isAfter(lookedAt)) {
            return history;
        }
        double seconds = (double) Math.min(Duration.between(lookedAt, now).toMillis(), longestStep.toMillis()) / 1000;
        lookedAt = now;
        Totals totals = Totals.of(nodes, pods, activity.take(), now, seconds);
        endOverloads();
        nodes.nodes().stream().filter(HistoryRecorder::isHot).forEach(node -> follow(node, now));
        ended.replaceAll(overload -> withLateMoves(overload, now));
        ended.sort(Overload.OLDEST_FIRST);
        ended.subList(0, Math.max(0, ended.size() - ClusterHistory.MAX_OVERLOADS))
                .clear();
        List<Overload> all = Stream.concat(ended.stream(), open.values().stream())
                .sorted(Overload.OLDEST_FIRST)
                .toList();
        history = new ClusterHistory(
                now,
                Period.HOUR.add(history.hours(), totals),
                Period.DAY.add(history.days(), totals),
                List.copyOf(all.subList(Math.max(0, all.size() - ClusterHistory.MAX_OVERLOADS), all.size())));
        return history;
    }

    private static boolean isHot(NodeState node) {
        return node.fresh() && node.overloaded();
    }

    /** Each at the last time that it was seen, which may be long ago if no replica led meanwhile. */
    private void endOverloads() {
        for (Overload overload : List.copyOf(open.values())) {
            NodeState node = nodes.node(overload.node()).orElse(null);
            if (node == null || !isHot(node)) {
                open.remove(overload.node());
                ended.add(overload.ended(
                        history.updatedAt(),
                        node == null || node.stats() == null
                                ? Overload.Ending.NODE_DELETED
                                : node.fresh() ? Overload.Ending.COOLED : Overload.Ending.AGENT_SILENT));
            }
        }
    }

    private void follow(NodeState node, Instant now) {
        Optional.ofNullable(open.get(node.name()))
                .or(() -> OverloadNotes.begin(
                        node,
                        Collections.min(List.of(
                                now, Objects.requireNonNull(node.verdict()).since())),
                        pods))
                .ifPresent(known -> open.put(node.name(), OverloadNotes.follow(known, node, pods)));
    }

    private Overload withLateMoves(Overload overload, Instant now) {
        return nodes.node(overload.node())
                .filter(node ->
                        now.isBefore(Objects.requireNonNull(overload.end()).at().plus(MOVES_END_WITHIN)))
                .flatMap(node -> OverloadNotes.evictions(overload, node))
                .map(action -> overload.with(overload.taint(), action))
                .orElse(overload);
    }
}
