package dev.loadline.core.disruption.plan;

import dev.loadline.api.Durations;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.EvictionRecord.Entry;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the last day's evictions mean for the next move. */
public final class PastMoves {
    /** How long a replacement stays. */
    static final Duration REST = Duration.ofHours(1);

    /** How long a replacement must have run before another pod of its workload moves. */
    private static final Duration PROBATION = Duration.ofMinutes(10);

    private static final Duration FIRST_BACK_OFF = Duration.ofHours(1);
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(8);
    private static final Duration PAUSE = Duration.ofHours(1);
    private static final int FAILURES_TO_PAUSE = 3;

    /** By then a replacement's load is in its node's stats. */
    private static final Duration UNTIL_MEASURED = Duration.ofMinutes(2);

    private final PastEvictions history;

    /** Newest first. */
    private final List<Entry> moves;

    private PastMoves(PastEvictions history, List<Entry> moves) {
        this.history = history;
        this.moves = moves;
    }

    public static PastMoves of(EvictionRecord record) {
        return new PastMoves(
                new PastEvictions(record),
                record.entries().stream()
                        .filter(entry -> entry.eviction().move() != null)
                        .toList());
    }

    /** As if that move had not been stored, so that it does not stand in its own way. */
    public PastMoves without(Eviction move) {
        return new PastMoves(
                history,
                moves.stream().filter(entry -> !entry.eviction().isSameAs(move)).toList());
    }

    public List<Entry> open() {
        return moves.stream().filter(entry -> entry.eviction().isOpenMove()).toList();
    }

    /** The latest for each node, of those whose pod has gone or is going. */
    public Map<String, Eviction> latestByNode() {
        var latest = new HashMap<String, Eviction>();
        for (Entry entry : moves) {
            if (!Set.of(StoredMove.Outcome.ABANDONED, StoredMove.Outcome.UNDONE)
                    .contains(outcomeOf(entry.eviction()))) {
                latest.putIfAbsent(entry.node(), entry.eviction());
            }
        }
        return latest;
    }

    /** Present while the replacements of the latest moves have all failed. After the pause, one more failure starts another. */
    public Optional<Obstacle> pause(Instant now) {
        List<Eviction> latest = concluded(moves.stream().map(Entry::eviction))
                .limit(FAILURES_TO_PAUSE)
                .toList();
        return Obstacle.when(
                latest.stream()
                                        .filter(move -> outcomeOf(move).replacementFailed())
                                        .count()
                                == FAILURES_TO_PAUSE
                        && now.isBefore(latest.get(0).endedAt().plus(PAUSE)),
                Obstacle.Cause.PAUSED,
                "all moves are paused for an hour, as %d in a row have failed; see the MoveFailed events"
                        .formatted(FAILURES_TO_PAUSE));
    }

    /** How many of the workload's moves have failed since one last went well. */
    public int failuresOf(PodView pod) {
        List<Eviction> concluded = concluded(ofWorkload(pod)).toList();
        int seen = failuresInARow(concluded);
        // The record of an earlier failure may have made way for others.
        return seen == 0 ? 0 : Math.max(seen, concluded.get(0).strikes());
    }

    /** Present while the pod's workload waits after a move that failed. */
    Optional<Obstacle> backOff(PodView pod, Instant now) {
        int failures = failuresOf(pod);
        Duration wait = ExponentialBackoff.of(FIRST_BACK_OFF, failures, LONGEST_BACK_OFF);
        return Obstacle.when(
                failures > 0
                        && concluded(ofWorkload(pod))
                                .anyMatch(move -> now.isBefore(move.endedAt().plus(wait))),
                Obstacle.Cause.BACKED_OFF,
                "the last move in %s failed, so the workload is backed off for %s"
                        .formatted(pod.workloadOrName(), Durations.format(wait)));
    }

    /** {@code siblings} are the active pods of its workload. */
    Optional<Obstacle> obstacleTo(PodView pod, List<PodView> siblings, Instant now) {
        String workload = pod.workloadOrName();
        return backOff(pod, now)
                .or(() -> Obstacle.when(
                        ofWorkload(pod).anyMatch(Eviction::isOpenMove),
                        Obstacle.Cause.WORKLOAD_BUSY,
                        "a pod of %s is being moved".formatted(workload)))
                .or(() -> Obstacle.when(
                        history.guardJustTookFrom(pod, now),
                        Obstacle.Cause.WORKLOAD_BUSY,
                        "a guard has just evicted a pod of " + workload))
                .or(() -> Obstacle.when(
                        isReplacement(pod) && now.isBefore(pod.createdAt().plus(REST)),
                        Obstacle.Cause.RESTING,
                        "it replaced a moved pod, and so stays for an hour"))
                .or(() -> Obstacle.when(
                        siblings.stream()
                                .anyMatch(other ->
                                        now.isBefore(other.startedAt().plus(PROBATION)) && isReplacement(other)),
                        Obstacle.Cause.WORKLOAD_BUSY,
                        "the replacement of the last pod that was moved in %s has not yet run for %s without a restart"
                                .formatted(workload, Durations.format(PROBATION))));
    }

    /** The least load to assume of a node, because of pods that were moved there and may not be measured yet. */
    Load promisedTo(String node, Instant now) {
        double cpu = 0;
        double memory = 0;
        for (Entry entry : moves) {
            StoredMove move = Objects.requireNonNull(entry.eviction().move());
            boolean unmeasured = move.open()
                    || (move.outcome() == StoredMove.Outcome.READY
                            && now.isBefore(entry.eviction().endedAt().plus(UNTIL_MEASURED)));
            if (unmeasured && move.to().equals(node)) {
                cpu = Math.max(cpu, move.toCpuPercent());
                memory = Math.max(memory, move.toMemoryPercent());
            }
        }
        return new Load(cpu, memory);
    }

    /** The webhook marks a replacement. One that it missed is known by its age, for as long as the move's record lasts. */
    boolean isReplacement(PodView pod) {
        Instant created = pod.createdAt();
        return (pod.disruption().movedFrom() != null && !replacedNothing(pod))
                || concluded(ofWorkload(pod))
                        .anyMatch(move -> !created.isBefore(move.at().truncatedTo(ChronoUnit.SECONDS))
                                && !created.isAfter(move.endedAt()));
    }

    /** A pod of a scale-up gets the mark too while a move is open, though that may never take a pod. */
    private boolean replacedNothing(PodView pod) {
        return history.record().entries().stream()
                .filter(entry -> entry.isOf(pod) && entry.eviction().move() != null)
                .map(Entry::eviction)
                .filter(move -> move.isOpenMove()
                        || (outcomeOf(move) == StoredMove.Outcome.ABANDONED
                                && !pod.createdAt().isAfter(move.endedAt())))
                .anyMatch(move -> pod.createdAt().isAfter(move.at().minus(PastEvictions.MOVE_LEEWAY)));
    }

    /** Newest first. */
    public Stream<Eviction> ofWorkload(PodView pod) {
        return moves.stream()
                .map(Entry::eviction)
                .filter(move -> move.namespace().equals(pod.namespace())
                        && move.workload().equals(pod.workload()));
    }

    /** Those that went well or failed, the last to end first. */
    private static Stream<Eviction> concluded(Stream<Eviction> moves) {
        return moves.filter(move -> outcomeOf(move) == StoredMove.Outcome.READY
                        || outcomeOf(move).failed())
                .sorted(Comparator.comparing(Eviction::endedAt).reversed());
    }

    private static int failuresInARow(List<Eviction> lastFirst) {
        return (int)
                lastFirst.stream().takeWhile(move -> outcomeOf(move).failed()).count();
    }

    private static StoredMove.Outcome outcomeOf(Eviction move) {
        return Objects.requireNonNull(move.move()).outcome();
    }
}
