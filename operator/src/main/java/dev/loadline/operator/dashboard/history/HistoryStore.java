package dev.loadline.operator.dashboard.history;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The last hours of every node, in rings of fixed size, timed by this replica's clock. Give it to {@link NodeCache#listen}. */
public final class HistoryStore implements NodeCache.Listener {
    public static final Duration SPAN = Duration.ofHours(6);
    public static final Duration COARSEST_STEP = Duration.ofMinutes(2);

    /** Two on each of 5,000 nodes, in about 10 MiB. */
    private static final int MAX_MONITOR_RINGS = 10_000;

    private final Map<String, NodeHistory> nodes = new ConcurrentHashMap<>();
    private final Semaphore monitorPermits;
    private final Clock clock;

    public HistoryStore(Clock clock) {
        this(clock, MAX_MONITOR_RINGS);
    }

    HistoryStore(Clock clock, int maxMonitorRings) {
        this.clock = clock;
        this.monitorPermits = new Semaphore(maxMonitorRings);
    }

    public Optional<HistorySeries> of(String node) {
        return Optional.ofNullable(nodes.get(node))
                .map(history -> history.since(clock.instant().minus(SPAN)));
    }

    @Override
    public void changed(@Nullable NodeState before, @Nullable NodeState after) {
        if (before != null
                && after != null
                && before.node().uid().equals(after.node().uid())) {
            note(before, after);
            return;
        }
        if (before != null) {
            Optional.ofNullable(nodes.remove(before.name())).ifPresent(gone -> gone.keepOnly(List.of()));
        }
        if (after != null) {
            note(null, after);
        }
    }

    private void note(@Nullable NodeState before, NodeState after) {
        NodeHistory history = nodes.computeIfAbsent(after.name(), name -> new NodeHistory(monitorPermits));
        Instant now = clock.instant();
        var running = after.assignment().monitors();
        if (before != null && !before.assignment().monitors().equals(running)) {
            history.keepOnly(running);
        }
        Sample sample = after.sample();
        Sample known = before == null ? null : before.sample();
        if (sample != null
                && after.fresh()
                && (known == null || !known.sampledAt().equals(sample.sampledAt()))) {
            history.add(now, sample, after.node().allocatable(), running);
        }
        Verdict verdict = after.verdict();
        if (verdict != null) {
            history.judged(verdict.since().isAfter(now) ? now : verdict.since(), verdict.loadState());
        }
    }
}
