package dev.loadline.core.history;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** Counts hinted pods, moves and resizes as the caches show them. */
public final class Activity {
    private final Map<Figure, LongAdder> counts =
            Map.of(Figure.HINTS, new LongAdder(), Figure.MOVES, new LongAdder(), Figure.RESIZES, new LongAdder());

    public Activity(NodeCache nodes, PodCache pods) {
        pods.listen((before, after) -> {
            if (before != null && after != null) {
                podChanged(before, after);
            }
        });
        nodes.listen((before, after) -> {
            if (before != null && after != null) {
                evictionsChanged(before.evictions(), after.evictions());
            }
        });
    }

    /** Those since the last call. */
    Map<Figure, Double> take() {
        return counts.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, count ->
                (double) count.getValue().sumThenReset()));
    }

    private void podChanged(PodView before, PodView after) {
        if (before.nodeName() == null
                && after.nodeName() != null
                && after.hint() != null
                && after.hint().applied()) {
            count(Figure.HINTS);
        }
        if ((before.sizing().isSized() || after.sizing().isSized())
                && !before.resources().containers().equals(after.resources().containers())) {
            count(Figure.RESIZES);
        }
    }

    private void evictionsChanged(List<StatsView.Eviction> before, List<StatsView.Eviction> after) {
        for (StatsView.Eviction eviction : after) {
            if (eviction.move() != null
                    && eviction.move().outcome().moved()
                    && before.stream().anyMatch(known -> known.isSameAs(eviction) && known.isOpenMove())) {
                count(Figure.MOVES);
            }
        }
    }

    private void count(Figure figure) {
        Objects.requireNonNull(counts.get(figure)).increment();
    }
}
