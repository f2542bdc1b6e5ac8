package dev.loadline.core.disruption;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.EvictionRecord.Entry;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the record of evictions means for the next one, whether a guard or a move makes it. */
public record PastEvictions(EvictionRecord record) {
    /** How long after the time in its record a move's pod may still be evicted. */
    public static final Duration MOVE_LEEWAY = Duration.ofSeconds(10);

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int PER_MINUTE = 5;
    private static final int STORED_PER_NODE = 5;

    /** By then the controller's replacement shows among the workload's pods. */
    private static final Duration AFTER_GUARD = Duration.ofMinutes(5);

    /**
     * What the node's stats object should hold once this eviction is added or has changed, newest first. Old ones that
     * still hold something back are kept before old moves that went well.
     */
    public List<Eviction> toStore(String node, Eviction next) {
        Optional<Eviction> lastByGuard = byGuardsOn(node).findFirst();
        Stream<Eviction> others = where(entry -> entry.node().equals(node))
                .filter(eviction -> !eviction.isSameAs(next))
                .sorted(Comparator.comparing(eviction -> !eviction.isOpenMove()
                        && !takesPace(eviction, next.at())
                        && !lastByGuard.equals(Optional.of(eviction))
                        && (eviction.move() == null
                                || !eviction.move().outcome().failed())));
        return Stream.concat(Stream.of(next), others)
                .limit(STORED_PER_NODE)
                .sorted(Comparator.comparing(Eviction::at).reversed())
                .toList();
    }

    public Stream<Eviction> byGuardsOn(String node) {
        return where(entry -> entry.eviction().move() == null && entry.node().equals(node));
    }

    public Stream<Eviction> byGuardsOf(PodView ofWorkload) {
        return where(entry -> entry.eviction().move() == null && entry.isOf(ofWorkload));
    }

    /** Whether the pod was made after a guard's eviction from its workload. Creation times have whole seconds. */
    public boolean isReplacement(PodView pod) {
        return byGuardsOf(pod)
                .anyMatch(eviction -> !pod.createdAt().isBefore(eviction.at().truncatedTo(ChronoUnit.SECONDS)));
    }

    public boolean isBeingMoved(PodView ofWorkload) {
        return where(entry -> entry.isOf(ofWorkload)).anyMatch(Eviction::isOpenMove);
    }

    public boolean guardJustTookFrom(PodView ofWorkload, Instant now) {
        return byGuardsOf(ofWorkload)
                .anyMatch(eviction -> now.isBefore(eviction.at().plus(AFTER_GUARD)));
    }

    /** The pace that all evictions in the cluster share, whatever their reason. */
    public boolean paceAllowsAnother(Instant now) {
        return where(entry -> takesPace(entry.eviction(), now)).count() < PER_MINUTE;
    }

    private Stream<Eviction> where(Predicate<Entry> test) {
        return record.entries().stream().filter(test).map(Entry::eviction);
    }

    private static boolean takesPace(Eviction eviction, Instant now) {
        return now.isBefore(eviction.at().plus(MINUTE).plus(eviction.move() == null ? Duration.ZERO : MOVE_LEEWAY));
    }
}
