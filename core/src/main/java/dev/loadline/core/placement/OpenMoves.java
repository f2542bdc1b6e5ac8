package dev.loadline.core.placement;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes that a workload's new pods are kept off, because one of its pods is being moved from there. */
final class OpenMoves {
    /** A move that no leader has closed by then is not going to be. */
    private static final Duration LAPSES_AFTER = Duration.ofHours(1);

    private final Map<String, List<StatsView.Eviction>> byNode = new HashMap<>();

    void put(String node, List<StatsView.Eviction> evictions) {
        List<StatsView.Eviction> open =
                evictions.stream().filter(StatsView.Eviction::isOpenMove).toList();
        if (open.isEmpty()) {
            byNode.remove(node);
        } else {
            byNode.put(node, open);
        }
    }

    boolean anyFrom(String node) {
        return byNode.containsKey(node);
    }

    /** One pod of a workload moves at a time, so there is at most one. */
    Optional<String> nodeClosedTo(PodView pod, Instant now) {
        return byNode.entrySet().stream()
                .filter(node -> node.getValue().stream()
                        .anyMatch(move -> move.namespace().equals(pod.namespace())
                                && move.workload().equals(pod.workload())
                                && now.isBefore(move.at().plus(LAPSES_AFTER))))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
