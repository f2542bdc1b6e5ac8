package dev.loadline.core.model.stats;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The last day's evictions and moves. It is derived from the nodes' stats objects alone, so it is the same on every
 * replica, before and after a restart, and in the plugin.
 *
 * @param entries newest first
 */
public record EvictionRecord(List<Entry> entries) {
    private static final Duration MEMORY = Duration.ofDays(1);

    /** A move that no leader has closed by then is not going to be. */
    private static final Duration OPEN_LIFETIME = Duration.ofHours(1);

    /** The clocks of two replicas may differ by this much. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(2);

    /** One eviction, and the node that it was from. */
    public record Entry(String node, Eviction eviction) {
        public boolean isOf(PodView pod) {
            return eviction.namespace().equals(pod.namespace())
                    && eviction.workload().equals(pod.workloadOrName());
        }
    }

    public static EvictionRecord of(Collection<NodeState> nodes, Instant now) {
        return new EvictionRecord(nodes.stream()
                .flatMap(node -> node.evictions().stream()
                        .filter(eviction -> eviction.at().isAfter(now.minus(MEMORY))
                                && problemOf(eviction, now).isEmpty())
                        .map(eviction -> new Entry(node.name(), lapsing(eviction, now))))
                .sorted(Comparator.comparing((Entry entry) -> entry.eviction().at())
                        .reversed())
                .toList());
    }

    /** Why a stored entry is skipped. One from a wrong clock or a later release would hold up every eviction. */
    public static Optional<String> problemOf(Eviction eviction, Instant now) {
        if (eviction.move() != null && eviction.move().outcome() == StoredMove.Outcome.UNKNOWN) {
            return Optional.of("its outcome is not one that this release knows");
        }
        Instant latest = Collections.max(List.of(eviction.at(), eviction.endedAt()));
        return latest.isAfter(now.plus(CLOCK_SKEW)) ? Optional.of("it is dated ahead, at " + latest) : Optional.empty();
    }

    private static Eviction lapsing(Eviction eviction, Instant now) {
        Instant lapse = eviction.at().plus(OPEN_LIFETIME);
        StoredMove move = eviction.move();
        return move != null && move.open() && !now.isBefore(lapse)
                ? eviction.with(move.ended(StoredMove.Outcome.ABANDONED, lapse))
                : eviction;
    }
}
