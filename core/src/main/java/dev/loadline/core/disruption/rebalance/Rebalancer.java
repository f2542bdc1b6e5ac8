package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.NodePlan.Withheld;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reports or makes the moves that cool overloaded nodes, and follows each to its end. A move is stored first, and its pod
 * is evicted a few seconds later, only by the leader that stored it. Used by one thread.
 */
public final class Rebalancer {
    /** For every replica to see a stored move, and again to see its replacement before the next is planned. */
    private static final Duration NOTICE = Duration.ofSeconds(3);

    private static final int MAX_OPEN_MOVES = 5;

    /** These keep a pass short, however many nodes are hot. */
    private static final int PLANS_PER_PASS = 5;

    private static final int STATUS_WRITES_PER_PASS = 10;

    private static final Obstacle NO_WEBHOOK = new Obstacle(
            Cause.WEBHOOK,
            "the API server does not reach a webhook that gives hints, so its replacement would not be steered; kubectl loadline check says why");

    private final HotNodes hot = new HotNodes();
    private final ClusterState cluster;
    private final InstantSource clock;
    private final Collection<NodeState> overloaded;
    private final Collection<NodeState> withStatus;
    private final Evictor evictor;
    private final MoveApi api;
    private final MoveListener listener;
    private final Duration readyTimeout;
    private @Nullable Announced announced;
    private @Nullable Instant firstPassAt;
    private Instant quietUntil = Instant.MIN;

    /** A move that is stored, and whose pod is yet to be evicted. */
    private record Announced(Move move, Eviction record, Instant evictAt) {}

    public Rebalancer(Evictor evictor, MoveApi api, MoveListener listener, Duration readyTimeout) {
        this.evictor = evictor;
        this.api = api;
        this.listener = listener;
        this.readyTimeout = readyTimeout;
        cluster = evictor.cluster();
        clock = cluster.clock();
        overloaded = cluster.nodes().nodesWhere(NodeState::overloaded);
        withStatus =
                cluster.nodes().nodesWhere(node -> node.stats() != null && MoveStatus.storedIn(node.stats()) != null);
    }

    /** Call each second. {@code leads} must be false also while a view is behind. */
    public void pass(BooleanSupplier leads) {
        firstPassAt = Objects.requireNonNullElseGet(firstPassAt, clock::instant);

        Map<String, Eviction> lastMoves = past().latestByNode();
        hot.observe(current(overloaded, lastMoves.keySet()), lastMoves, cluster.pods()::onNode, clock.instant());
        if (!leads.getAsBoolean()) {
            announced = null;
            hot.followLeader();
            return;
        }
        if (announced != null) {
            evictIfDue(announced, leads);
            return;
        }
        past().open().forEach(this::follow);
        planSome(leads);
        writeStatuses();
    }

    /** Whether a move is stored and its pod not yet evicted, or evicted a moment ago. */
    public boolean isMidMove() {
        return announced != null || clock.instant().isBefore(quietUntil);
    }

    private void follow(EvictionRecord.Entry open) {
        Outcome outcome = MoveOutcomes.of(
                open.node(), open.eviction(), facts(api::recentController), readyTimeout, clock.instant());
        if (outcome != Outcome.OPEN) {
            end(open.node(), open.eviction(), outcome);
        }
    }

    private void end(String node, Eviction open, Outcome outcome) {
        Eviction ended = open.with(Objects.requireNonNull(open.move())
                .ended(outcome, clock.instant().truncatedTo(ChronoUnit.MILLIS)));
        if (evictor.update(node, ended)) {
            listener.ended(node, ended);
        }
    }

    private void planSome(BooleanSupplier leads) {
        Instant now = clock.instant();
        PastMoves past = past();
        boolean mayStart = !isMidMove()
                && past.open().size() < MAX_OPEN_MOVES
                && evictor.past().paceAllowsAnother(now);
        MoveFacts facts = facts(api::recentController);
        for (HotNode node : hot.due(now).stream()
                .filter(due -> !due.evicts() || (mayStart && hasReportedSinceStart(due)))
                .limit(PLANS_PER_PASS)
                .toList()) {
            NodePlan plan = new MovePlanner(facts, past)
                    .counting(node.evicts() ? List.of() : hot.reported())
                    .sparing(node.refused())
                    .plan(node.state(), node.toCool(now));
            if (plan.moves().isEmpty()) {
                withhold(node, plan.withheld());
            } else if (node.evicts()) {
                // Only the first: the rest is planned again on what is then measured.
                announce(node, plan.moves().get(0), facts, leads);
                return;
            } else {
                report(node, plan.moves());
            }
        }
    }

    /** A sample that was there when this replica started looks new to it, but its agent may have died long before. */
    private boolean hasReportedSinceStart(HotNode node) {
        return firstPassAt != null
                && Objects.requireNonNull(node.state().stats()).arrivedAt().isAfter(firstPassAt);
    }

    private void report(HotNode node, List<Move> moves) {
        node.report(moves);
        moves.stream().filter(move -> node.isNews(move.pod().uid())).forEach(listener::wouldMove);
        String more = moves.size() == 1 ? "" : ", and %d more".formatted(moves.size() - 1);
        node.setStatus(new MoveStatus(
                MoveStatus.WOULD_MOVE, "Would move " + moves.get(0).describe() + more));
    }

    private void withhold(HotNode node, @Nullable Withheld withheld) {
        node.planLater(clock.instant());
        if (withheld == null) {
            node.setStatus(null);
            return;
        }
        node.setWithheld(withheld);
        if (node.isNews(withheld.obstacle().cause())) {
            listener.withheld(node.state(), withheld);
        }
    }

    private void announce(HotNode node, Move move, MoveFacts facts, BooleanSupplier leads) {
        Optional<Obstacle> obstacle = past().pause(clock.instant()).or(() -> probe(move, false));
        if (obstacle.isPresent()) {
            withhold(node, new Withheld(move.pod(), obstacle.get()));
            return;
        }
        Eviction record = MoveOutcomes.open(
                move, facts, past().failuresOf(move.pod()) + 1, clock.instant().plus(NOTICE));
        evictor.reserve(node.state(), move.pod(), record, leads).ifPresent(reply -> {
            if (reply.result() == Result.DONE) {
                announced = new Announced(move, record, clock.instant().plus(NOTICE));
                node.setStatus(new MoveStatus(MoveStatus.MOVING, "Moving " + move.describe()));
            } else {
                node.refuse(move.pod(), refusal(reply), clock.instant());
            }
        });
    }

    private void evictIfDue(Announced due, BooleanSupplier leads) {
        if (clock.instant().isBefore(due.evictAt())) {
            return;
        }
        // From here on, whatever fails, no eviction is asked for again.
        announced = null;
        Move move = due.move();
        HotNode node = hot.named(move.from()).orElse(null);
        boolean go = node != null && stillHolds(due, node);
        if (!leads.getAsBoolean()) {
            return;
        }
        if (node == null || !go || clock.instant().isAfter(due.record().at().plus(PastEvictions.MOVE_LEEWAY))) {
            abandon(due);
            return;
        }
        Reply reply = evictor.api().evict(move.pod());
        quietUntil = clock.instant().plus(NOTICE);
        if (reply.result() == Result.DONE) {
            listener.evicted(move);
            return;
        }
        node.refuse(move.pod(), refusal(reply), clock.instant());
        // After a failure the pod may have gone all the same, and following the move will show.
        if (reply.result() != Result.FAILED) {
            abandon(due);
        }
    }

    /** Everything is checked once more, since a few seconds are enough for a replica to fail or a rollout to begin. */
    private boolean stillHolds(Announced due, HotNode node) {
        Move move = due.move();
        PodView pod = cluster.pods()
                .pod(move.pod().namespace(), move.pod().name())
                .filter(now -> now.uid().equals(move.pod().uid()))
                .orElse(null);
        if (pod == null || !node.evicts() || node.toCool(clock.instant()).isEmpty()) {
            return false;
        }
        Optional<Obstacle> obstacle = new MovePlanner(facts(api::currentController), past().without(due.record()))
                .obstacleTo(pod)
                .or(() -> probe(move, true));
        obstacle.ifPresent(found -> withhold(node, new Withheld(pod, found)));
        return obstacle.isEmpty();
    }

    private void abandon(Announced due) {
        hot.named(due.move().from()).ifPresent(node -> node.planLater(clock.instant()));
        end(due.move().from(), due.record(), Outcome.ABANDONED);
    }

    private Optional<Obstacle> probe(Move move, boolean stored) {
        return api.webhookSteers(move.from(), stored) ? Optional.empty() : Optional.of(NO_WEBHOOK);
    }

    private static Obstacle refusal(Reply reply) {
        return reply.result() == Result.BLOCKED
                ? new Obstacle(Cause.BUDGET, "a disruption budget forbids it: " + reply.detail())
                : new Obstacle(
                        Cause.EVICTION_FAILED,
                        reply.result() == Result.GONE ? "it has gone" : "it could not be evicted: " + reply.detail());
    }

    private void writeStatuses() {
        int written = 0;
        for (NodeState node : current(withStatus, hot.names())) {
            StatsView stats = node.stats();
            MoveStatus wanted = hot.named(node.name()).map(HotNode::status).orElse(null);
            if (stats != null
                    && !Objects.equals(wanted, MoveStatus.storedIn(stats))
                    && written++ < STATUS_WRITES_PER_PASS) {
                api.setStatus(stats, wanted);
            }
        }
    }

    /** Those nodes and the named ones, each once and as it is now. */
    private List<NodeState> current(Collection<NodeState> nodes, Set<String> names) {
        return Stream.concat(nodes.stream().map(NodeState::name), names.stream())
                .distinct()
                .flatMap(name -> cluster.nodes().node(name).stream())
                .toList();
    }

    private PastMoves past() {
        return PastMoves.of(cluster.evictions().get());
    }

    private MoveFacts facts(Function<ControllerId, Optional<ControllerState>> controllers) {
        return new MoveFacts(cluster, controllers);
    }
}
