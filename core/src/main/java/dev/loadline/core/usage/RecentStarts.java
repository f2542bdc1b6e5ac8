package dev.loadline.core.usage;

import dev.loadline.core.usage.Start.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The last few starts of a workload's pods. The typical one is their median, so that one odd pod misleads nobody. */
final class RecentStarts {
    /** So the starts of a new release outvote those of the old. */
    static final double HALF_LIFE_SECONDS = 900;

    private static final int MAX_ENTRIES = 12;
    private static final long KEEP_SECONDS = 7200;
    private static final int ANY = 0;

    private static final Comparator<Start> BY_COST = Comparator.comparing(
                    (Start start) -> start.outcome() != Outcome.PLAIN)
            .thenComparing(Start::cores, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Start::bytes, Comparator.nullsFirst(Comparator.naturalOrder()));

    private final List<Entry> entries = new ArrayList<>(0);
    private @Nullable Start ofLasting;
    private @Nullable Start ofEnded;
    private @Nullable Start ofAll;
    private long newestSecond;

    /** Pods and nodes are known by their hash codes, which is near enough among so few. */
    private record Entry(Start start, int pod, int node, long second) {
        Entry with(Start changed) {
            return new Entry(changed, pod, node, second);
        }
    }

    void add(Reading.Starting reading, long second) {
        String uid = reading.podUid();
        var start = new Start(
                uid == null ? Outcome.ENDED : Outcome.PENDING,
                reading.pods(),
                reading.peak().cores(),
                reading.peak().bytes());
        int index = uid == null ? -1 : indexOf(uid);
        if (index < 0) {
            append(new Entry(
                    start, uid == null ? ANY : uid.hashCode(), reading.node().hashCode(), second));
            return;
        }
        Start before = entries.get(index).start();
        var merged = new Start(
                Outcome.PENDING,
                Math.max(before.pods(), start.pods()),
                max(before.cores(), start.cores()),
                max(before.bytes(), start.bytes()));
        entries.set(index, entries.get(index).with(merged));
        summarize();
    }

    void restore(Start start, long second) {
        append(new Entry(start, ANY, ANY, second));
    }

    /** The starts on that node are over, and their pods now use this much. */
    void settle(String node, double cores) {
        boolean changed = false;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.start().outcome() == Outcome.PENDING
                    && (entry.node() == ANY || entry.node() == node.hashCode())) {
                Double peak = entry.start().cores();
                boolean costly = peak != null && UsageEstimate.excessCores(peak, cores) > 0;
                entries.set(i, entry.with(entry.start().followedBy(costly ? Outcome.COSTLY : Outcome.PLAIN)));
                changed = true;
            }
        }
        if (changed) {
            summarize();
        }
    }

    /** Returns how many pods this shows to have ended during their start. */
    double podEnded(String uid) {
        int index = indexOf(uid);
        if (index < 0 || entries.get(index).start().outcome() != Outcome.PENDING) {
            return 0;
        }
        Start ended = entries.get(index).start().followedBy(Outcome.ENDED);
        entries.set(index, entries.get(index).with(ended));
        summarize();
        return ended.pods();
    }

    @Nullable
    Start typical() {
        return ofAll;
    }

    /** Of the pods that ended during their start if they far outnumber {@code lastingPods}, and else of the others. */
    @Nullable
    Start typicalBeside(double lastingPods, long second) {
        return ofEnded != null && ofEnded.pods() * fading(second - newestSecond) > 2 * lastingPods
                ? ofEnded
                : ofLasting;
    }

    static double fading(long seconds) {
        return Math.pow(0.5, Math.max(0, seconds) / HALF_LIFE_SECONDS);
    }

    private void append(Entry entry) {
        newestSecond = Math.max(newestSecond, entry.second());
        entries.removeIf(old -> old.second() < newestSecond - KEEP_SECONDS);
        if (entries.size() == MAX_ENTRIES) {
            entries.remove(indexToDrop());
        }
        entries.add(entry);
        summarize();
    }

    /** The oldest, but starts under way take at most half of the entries from those that are over. */
    private int indexToDrop() {
        int[] pending = IntStream.range(0, entries.size())
                .filter(i -> entries.get(i).start().outcome() == Outcome.PENDING)
                .toArray();
        return pending.length > MAX_ENTRIES / 2 ? pending[0] : 0;
    }

    private int indexOf(String uid) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).pod() == uid.hashCode()) {
                return i;
            }
        }
        return -1;
    }

    private void summarize() {
        ofAll = typicalOf(outcome -> true);
        ofEnded = median(outcome -> outcome == Outcome.ENDED);
        ofLasting = ofEnded == null ? ofAll : typicalOf(outcome -> outcome != Outcome.ENDED);
    }

    /** A start that is under way may be idle so far, so such starts can only raise what the others show. */
    private @Nullable Start typicalOf(Predicate<Outcome> counted) {
        Start all = median(counted);
        Start over = median(counted.and(outcome -> outcome != Outcome.PENDING));
        return all != null && over != null && BY_COST.compare(over, all) > 0 ? over : all;
    }

    /** Its {@code pods} is the weight of all that were counted. Of two equal halves it takes the costlier. */
    private @Nullable Start median(Predicate<Outcome> counted) {
        List<Start> starts = entries.stream()
                .filter(entry -> counted.test(entry.start().outcome()))
                .map(entry -> entry.start().ofPods(entry.start().pods() * fading(newestSecond - entry.second())))
                .sorted(BY_COST)
                .toList();
        double total = starts.stream().mapToDouble(Start::pods).sum();
        double below = 0;
        for (Start start : starts) {
            below += start.pods();
            if (below > total / 2) {
                return start.ofPods(total);
            }
        }
        return null;
    }

    private static @Nullable Double max(@Nullable Double one, @Nullable Double other) {
        return one == null || (other != null && other > one) ? other : one;
    }
}
