package dev.loadline.core.disruption;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The last day's evictions, by guards and by moves. Each is also stored in its node's stats object, from where every
 * replica learns of it. Safe for any thread.
 */
public final class EvictionHistory {
    /** How long after the time in its record a move's pod may still be evicted. */
    public static final Duration MOVE_LEEWAY = Duration.ofSeconds(10);

    private static final Duration MEMORY = Duration.ofDays(1);
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int PER_MINUTE = 5;
    private static final int STORED_PER_NODE = 5;

    /** By then the controller's replacement shows among the workload's pods. */
    private static final Duration AFTER_GUARD = Duration.ofMinutes(5);

    private static final Comparator<Eviction> NEWEST_FIRST =
            Comparator.comparing(Eviction::at).reversed();

    private final Map<String, List<Eviction>> byNode = new HashMap<>();
    private final Map<String, List<Eviction>> byWorkload = new HashMap<>();

    /** One eviction, and the node that it was from. */
    public record Entry(String node, Eviction eviction) {}

    /** What the nodes' stats objects hold. */
    public static EvictionHistory storedOn(Collection<NodeState> nodes, Instant now) {
        var history = new EvictionHistory();
        history.learn(nodes, now);
        return history;
    }

    /** Returns those that are news. */
    public synchronized List<Entry> learn(Collection<NodeState> nodes, Instant now) {
        forgetOld(now);
        var news = new ArrayList<Entry>();
        for (NodeState node : nodes) {
            for (Eviction eviction :
                    node.stats() == null ? List.<Eviction>of() : node.stats().evictions()) {
                if (add(node.name(), eviction, now)) {
                    news.add(new Entry(node.name(), eviction));
                }
            }
        }
        return news;
    }

    /** Returns whether it is news: not known yet, or the end of a move that was open. */
    public synchronized boolean add(String node, Eviction eviction, Instant now) {
        boolean known = on(node).stream()
                .anyMatch(other -> other.isSameAs(eviction) && (!other.isOpenMove() || eviction.isOpenMove()));
        if (known || isForgotten(eviction, now)) {
            return false;
        }
        put(byNode, node, eviction);
        put(byWorkload, key(eviction.namespace(), eviction.workload()), eviction);
        return true;
    }

    public synchronized void forgetOld(Instant now) {
        for (Map<String, List<Eviction>> index : List.of(byNode, byWorkload)) {
            index.values().forEach(evictions -> evictions.removeIf(eviction -> isForgotten(eviction, now)));
            index.values().removeIf(List::isEmpty);
        }
    }

    /**
     * What the node's stats object should hold once this eviction is added or has changed, newest first. Old ones that
     * still hold something back are kept before old moves that went well.
     */
    public synchronized List<Eviction> toStore(String node, Eviction next) {
        Optional<Eviction> lastByGuard = byGuardsOn(node).stream().min(NEWEST_FIRST);
        Comparator<Eviction> neededFirst = Comparator.comparing(eviction -> !eviction.isOpenMove()
                && !takesPace(eviction, next.at())
                && !lastByGuard.equals(Optional.of(eviction))
                && (eviction.move() == null || !eviction.move().outcome().failed()));
        Stream<Eviction> others = on(node).stream()
                .filter(eviction -> !eviction.isSameAs(next))
                .sorted(neededFirst.thenComparing(NEWEST_FIRST));
        return Stream.concat(Stream.of(next), others)
                .limit(STORED_PER_NODE)
                .sorted(NEWEST_FIRST)
                .toList();
    }

    public synchronized List<Eviction> byGuardsOn(String node) {
        return on(node).stream().filter(eviction -> eviction.move() == null).toList();
    }

    public synchronized List<Eviction> byGuardsOf(PodView pod) {
        return ofWorkload(pod).stream()
                .filter(eviction -> eviction.move() == null)
                .toList();
    }

    /** Newest first. */
    public synchronized List<Entry> moves() {
        return byNode.entrySet().stream()
                .flatMap(node -> node.getValue().stream()
                        .filter(eviction -> eviction.move() != null)
                        .map(eviction -> new Entry(node.getKey(), eviction)))
                .sorted(Comparator.comparing(Entry::eviction, NEWEST_FIRST))
                .toList();
    }

    /** Whether the pod was made after a guard's eviction from its workload. Creation times have whole seconds. */
    public boolean isReplacement(PodView pod) {
        return byGuardsOf(pod).stream()
                .anyMatch(eviction -> !pod.createdAt().isBefore(eviction.at().truncatedTo(ChronoUnit.SECONDS)));
    }

    public synchronized boolean isBeingMoved(PodView ofWorkload) {
        return ofWorkload(ofWorkload).stream().anyMatch(Eviction::isOpenMove);
    }

    public boolean guardJustTookFrom(PodView ofWorkload, Instant now) {
        return byGuardsOf(ofWorkload).stream()
                .anyMatch(eviction -> now.isBefore(eviction.at().plus(AFTER_GUARD)));
    }

    /** The pace that all evictions in the cluster share, whatever their reason. */
    public synchronized boolean paceAllowsAnother(Instant now) {
        return byNode.values().stream()
                        .flatMap(List::stream)
                        .filter(eviction -> takesPace(eviction, now))
                        .count()
                < PER_MINUTE;
    }

    public static String key(String namespace, String workload) {
        return namespace + "/" + workload;
    }

    private List<Eviction> on(String node) {
        return byNode.getOrDefault(node, List.of());
    }

    private List<Eviction> ofWorkload(PodView pod) {
        return byWorkload.getOrDefault(key(pod.namespace(), pod.workloadOrName()), List.of());
    }

    private static void put(Map<String, List<Eviction>> index, String key, Eviction eviction) {
        List<Eviction> evictions = index.computeIfAbsent(key, absent -> new ArrayList<>());
        evictions.removeIf(eviction::isSameAs);
        evictions.add(eviction);
    }

    private static boolean takesPace(Eviction eviction, Instant now) {
        return now.isBefore(eviction.at().plus(MINUTE).plus(eviction.move() == null ? Duration.ZERO : MOVE_LEEWAY));
    }

    /** In both directions, or one entry from a wrong clock would hold its node for years. */
    private static boolean isForgotten(Eviction eviction, Instant now) {
        return Duration.between(eviction.at(), now).abs().compareTo(MEMORY) >= 0;
    }
}
