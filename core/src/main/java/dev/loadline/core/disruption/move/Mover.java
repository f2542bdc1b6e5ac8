package dev.loadline.core.disruption.move;

import dev.loadline.core.ClusterState;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.plan.ReplaceFirst;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord.Entry;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** Takes the next step of every open move, and puts back what no open move accounts for. Used by one thread. */
public final class Mover {
    /** For every replica's webhook to see a stored move before its replacement is made. */
    public static final Duration NOTICE = Duration.ofSeconds(3);

    /** How long a ReplicaSet gets to drop a marked pod. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Obstacle NO_WEBHOOK = new Obstacle(
            Cause.WEBHOOK,
            "the API server does not reach a webhook that gives hints, so its replacement would not be steered; kubectl loadline check says why");

    private final Map<String, Instant> startedByUid = new LruMap<>(64);
    private final Map<String, Instant> markedSinceByUid = new HashMap<>();
    private final ClusterState cluster;
    private final Evictor evictor;
    private final MoveApi api;
    private final MoveListener listener;
    private final DetachedPods detached;
    private final Duration readyTimeout;

    public Mover(Evictor evictor, MoveApi api, MoveListener listener, DetachedPods detached, Duration readyTimeout) {
        this.evictor = evictor;
        this.api = api;
        this.listener = listener;
        this.detached = detached;
        this.readyTimeout = readyTimeout;
        cluster = evictor.cluster();
    }

    /**
     * Stores the move, so that every replica keeps its replacement off the node. The budget is asked first, since it cannot
     * say no once there is a pod too many.
     *
     * @return {@code DONE} if it is stored; empty if things have changed, and it must be planned again
     */
    public Optional<Reply> announce(NodeState node, Move move, MoveFacts facts, BooleanSupplier mayStart) {
        int strikes = past().failuresOf(move.pod()) + 1;
        return evictor.reserve(
                node,
                move.pod(),
                OpenMove.record(move, facts, strikes, cluster.clock().instant().plus(NOTICE)),
                mayStart);
    }

    /**
     * Call each second, on the leader.
     *
     * @param mayStart whether the views are current that a first step rests on. Finishing and undoing need fewer
     * @param spare hears of a pod whose move could not start
     */
    public void pass(BooleanSupplier mayStart, BiConsumer<PodView, Obstacle> spare) {

        detached.strays().forEach(pod -> detached.putBack(pod, "no open move accounts for it"));
        for (Entry entry : past().open()) {
            var move = new OpenMove(entry, new MoveFacts(cluster, api::currentController), readyTimeout);
            MoveStep step = move.next();
            if (step instanceof MoveStep.Start start && mayStart.getAsBoolean() && !hasStarted(start.pod(), entry)) {
                start(entry, start.pod(), mayStart).ifPresent(obstacle -> {
                    spare.accept(start.pod(), obstacle);
                    end(entry, Outcome.ABANDONED, obstacle.why());
                });
            } else if (step instanceof MoveStep.Evict evict) {
                evict(entry, move, evict);
            } else if (step instanceof MoveStep.End end) {
                end(entry, end.outcome(), end.why());
                move.pod().filter(PodView::detached).ifPresent(pod -> detached.putBack(pod, end.why()));
            }
        }
        unmarkSurvivors();
    }

    public Optional<Obstacle> probe(String node, boolean stored) {
        return api.webhookSteers(node, stored) ? Optional.empty() : Optional.of(NO_WEBHOOK);
    }

    /** Stores an outcome. If that fails, the next pass comes to it again. */
    public void end(Entry entry, Outcome outcome, String why) {
        Eviction ended = entry.eviction()
                .with(Objects.requireNonNull(entry.eviction().move())
                        .ended(outcome, cluster.clock().instant().truncatedTo(ChronoUnit.MILLIS)));
        if (evictor.update(entry.node(), ended)) {
            listener.ended(entry.node(), ended, why);
        }
    }

    public static Obstacle refusal(Reply reply) {
        return reply.result() == Result.BLOCKED
                ? new Obstacle(Cause.BUDGET, "a disruption budget forbids it: " + reply.detail())
                : new Obstacle(
                        Cause.EVICTION_FAILED,
                        reply.result() == Result.GONE ? "it has gone" : "the API server refused: " + reply.detail());
    }

    /** Everything is checked once more, since a few seconds are enough for a replica to fail or a rollout to begin. */
    private Optional<Obstacle> start(Entry entry, PodView pod, BooleanSupplier mayStart) {
        StoredMove move = Objects.requireNonNull(entry.eviction().move());
        var facts = new MoveFacts(cluster, api::currentController);
        boolean replacesFirst = move.replacedAfter() != null;
        Optional<Obstacle> obstacle = Obstacle.when(
                        !isStillWanted(entry.node(), move),
                        Cause.TURNED_OFF,
                        "its node has cooled, gone silent or had moves turned off")
                .or(() -> new MovePlanner(facts, past().without(entry.eviction())).obstacleTo(pod))
                .or(() -> Obstacle.when(
                        ReplaceFirst.isPossible(pod, facts) != replacesFirst,
                        Cause.OWNER,
                        "whether it can be replaced first has changed"))
                .or(() -> probe(entry.node(), true))
                .or(() -> Optional.of(evictor.api().dryRun(pod))
                        .filter(reply -> reply.result() != Result.DONE)
                        .map(Mover::refusal));
        if (obstacle.isPresent() || !mayStart.getAsBoolean()) {
            return obstacle;
        }
        startedByUid.put(pod.uid(), entry.eviction().at());
        Reply reply = replacesFirst ? api.detach(pod) : evictor.api().evict(pod);
        if (reply.result() != Result.DONE) {
            // An eviction that failed may have been made all the same, and following the move will show.
            return Optional.of(refusal(reply)).filter(refusal -> replacesFirst || reply.result() != Result.FAILED);
        }
        listener.started(entry.node(), entry.eviction());
        if (!replacesFirst) {
            listener.evicted(pod, entry.node(), entry.eviction(), List.of());
        }
        return Optional.empty();
    }

    /** Until the watch shows the first step, it would seem to be due again. Taking it twice is harmless, but fails. */
    private boolean hasStarted(PodView pod, Entry entry) {
        return entry.eviction().at().equals(startedByUid.get(pod.uid()));
    }

    private boolean isStillWanted(String name, StoredMove move) {
        return cluster.nodes()
                .node(name)
                .filter(node ->
                        node.makesMoves() && node.freshAt(cluster.clock().instant()))
                .filter(node -> !Resource.overloading(node).isEmpty()
                        || Resource.named(move.by()).stream().anyMatch(resource -> resource.isHigh(node)))
                .isPresent();
    }

    private void evict(Entry entry, OpenMove move, MoveStep.Evict step) {
        Reply reply = api.evictDetached(step.pod());
        if (reply.result() == Result.DONE) {
            listener.evicted(step.pod(), entry.node(), entry.eviction(), move.replacements());
            end(entry, Outcome.READY, "");
        } else if (step.lastChance() && reply.result() != Result.GONE) {
            end(entry, Outcome.UNDONE, refusal(reply).why());
            detached.putBack(step.pod(), refusal(reply).why());
        }
    }

    /** A ReplicaSet drops an unready sibling before a marked replacement, which then is a replica like any other. */
    private void unmarkSurvivors() {
        Instant now = cluster.clock().instant();
        List<PodView> marked = detached.markedToGo();
        markedSinceByUid.keySet().retainAll(marked.stream().map(PodView::uid).toList());
        marked.stream()
                .filter(pod -> now.isAfter(
                        markedSinceByUid.computeIfAbsent(pod.uid(), uid -> now).plus(PATIENCE)))
                .forEach(pod -> api.setDeletionCost(pod, null));
    }

    private PastMoves past() {
        return PastMoves.of(cluster.evictions().get());
    }
}
