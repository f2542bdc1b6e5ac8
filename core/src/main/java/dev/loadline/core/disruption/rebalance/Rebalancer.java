package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.move.DetachedPods;
import dev.loadline.core.disruption.move.MoveApi;
import dev.loadline.core.disruption.move.MoveListener;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.move.Mover;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides when a node that stays overloaded is planned for, and reports the plan or starts its first move. Used by one thread. */
public final class Rebalancer {
    public static final int MAX_OPEN_MOVES = 5;

    /** These keep a pass short, however many nodes are hot. */
    private static final int PLANS_PER_PASS = 5;

    private static final int STATUS_WRITES_PER_PASS = 10;

    private final HotNodes hot = new HotNodes();
    private final ClusterState cluster;
    private final Collection<NodeState> overloaded;
    private final Collection<NodeState> withStatus;
    private final Evictor evictor;
    private final Mover mover;
    private final MoveApi api;
    private final MoveListener listener;
    private @Nullable Instant firstPassAt;

    public Rebalancer(
            Evictor evictor, MoveApi api, MoveListener listener, DetachedPods detached, Duration readyTimeout) {
        this.evictor = evictor;
        this.api = api;
        this.listener = listener;
        cluster = evictor.cluster();
        mover = new Mover(evictor, api, listener, detached, readyTimeout);
        overloaded = cluster.nodes().nodesWhere(NodeState::overloaded);
        withStatus =
                cluster.nodes().nodesWhere(node -> node.stats() != null && MoveStatus.storedIn(node.stats()) != null);
    }

    /**
     * Call each second.
     *
     * @param leads whether this replica leads, and follows the nodes and pods. That is enough to finish or undo a move
     * @param mayStart whether it follows all that a new move rests on too
     */
    public void pass(BooleanSupplier leads, BooleanSupplier mayStart) {
        firstPassAt = Objects.requireNonNullElseGet(firstPassAt, this::now);
        if (leads.getAsBoolean()) {
            mover.pass(mayStart, this::spare);
        }
        Map<String, Eviction> lastMoves = past().latestByNode();
        hot.observe(current(overloaded, lastMoves.keySet()), lastMoves, cluster.pods()::onNode, now());
        if (!mayStart.getAsBoolean()) {
            hot.followLeader();
            return;
        }
        for (String name : hot.names()) {
            hot.named(name)
                    .flatMap(HotNode::ineffectiveMove)
                    .ifPresent(move -> mover.end(
                            new EvictionRecord.Entry(name, move),
                            Outcome.INEFFECTIVE,
                            "its node did not cool as foreseen"));
        }
        planSome(mayStart);
        writeStatuses();
    }

    /** Whether a move's first step is due within seconds, or was a moment ago. Its replacement must be seen before the next is planned. */
    public boolean isMidMove() {
        return past().open().stream()
                .anyMatch(move -> now().isBefore(move.eviction().at().plus(Mover.NOTICE)));
    }

    private void planSome(BooleanSupplier mayStart) {
        Instant now = now();
        boolean hasTurn = !isMidMove()
                && past().open().size() < MAX_OPEN_MOVES
                && evictor.past().paceAllowsAnother(now);
        var facts = new MoveFacts(cluster, api::recentController);
        MovePlanner reports = null;
        for (HotNode node : hot.due(now).stream()
                .filter(due -> !due.state().makesMoves() || (hasTurn && hasReportedSinceStart(due)))
                .limit(PLANS_PER_PASS)
                .toList()) {
            boolean makesMoves = node.state().makesMoves();
            reports = reports == null && !makesMoves ? new MovePlanner(facts).counting(hot.reported()) : reports;
            MovePlanner planner = makesMoves ? new MovePlanner(facts) : Objects.requireNonNull(reports);
            NodePlan plan = planner.sparing(node.refused()).plan(node.state(), node.toCool(now));
            if (plan.moves().isEmpty()) {
                withhold(node, plan);
            } else if (makesMoves) {
                announce(node, plan, facts, mayStart);
                return;
            } else {
                report(node, plan);
            }
        }
    }

    /** A sample that was there when this replica started looks new to it, but its agent may have died long before. */
    private boolean hasReportedSinceStart(HotNode node) {
        return firstPassAt != null
                && Objects.requireNonNull(node.state().stats()).arrivedAt().isAfter(firstPassAt);
    }

    private void report(HotNode node, NodePlan plan) {
        List<Move> moves = plan.moves();
        node.report(moves);
        moves.stream().filter(move -> node.isNews(move.pod().uid())).forEach(move -> listener.wouldMove(plan, move));
        String more = moves.size() == 1 ? "" : ", and %d more".formatted(moves.size() - 1);
        node.setStatus(new MoveStatus(
                MoveStatus.WOULD_MOVE, "Would move " + moves.get(0).describe() + more));
    }

    private void withhold(HotNode node, NodePlan plan) {
        node.planLater(now());
        NodePlan.Withheld withheld = plan.withheld();
        if (withheld == null) {
            node.setStatus(null);
            return;
        }
        node.setWithheld(withheld.obstacle().cause(), plan.whyWithheld());
        if (node.isNews(withheld.obstacle().cause())) {
            listener.withheld(node.state(), plan);
        }
    }

    /** Only the plan's first move: the rest is planned again on what is then measured. */
    private void announce(HotNode node, NodePlan plan, MoveFacts facts, BooleanSupplier mayStart) {
        Move move = plan.moves().get(0);
        Optional<Obstacle> obstacle = mover.probe(move.from(), false);
        if (obstacle.isPresent()) {
            withhold(node, NodePlan.withheld(move.pod(), obstacle.get()));
            return;
        }
        mover.announce(node.state(), move, facts, mayStart).ifPresent(reply -> {
            if (reply.result() == Result.DONE) {
                node.setStatus(new MoveStatus(MoveStatus.MOVING, "Moving " + move.describe()));
                listener.announced(plan, move);
            } else {
                node.refuse(move.pod(), Mover.refusal(reply), now());
            }
        });
    }

    private void spare(PodView pod, Obstacle obstacle) {
        hot.named(String.valueOf(pod.nodeName())).ifPresent(node -> {
            node.refuse(pod, obstacle, now());
            node.planLater(now());
        });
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

    private Instant now() {
        return cluster.clock().instant();
    }
}
