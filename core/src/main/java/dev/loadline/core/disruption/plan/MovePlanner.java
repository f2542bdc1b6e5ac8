package dev.loadline.core.disruption.plan;

import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the fewest moves that cool a node, as of one moment. Each plan counts the moves of the plans before it. It
 * knows nothing of how long a node has been hot, of the pace, or of whether the webhook works.
 */
public final class MovePlanner {
    /** The order in which nodes are cooled. Each must have a sample. */
    public static final Comparator<NodeState> HOTTEST_FIRST = Comparator.comparing(
                    (NodeState node) -> -Objects.requireNonNull(node.sample()).loadPercent())
            .thenComparing(NodeState::name);

    private final MoveFacts facts;
    private final PastMoves past;
    private final Snapshot state;
    private final Destinations destinations;
    private final List<Move> planned = new ArrayList<>();
    private final Map<String, Optional<Obstacle>> obstaclesByUid = new HashMap<>();

    /** The state with the planned moves in it. */
    private Snapshot whatIf;

    public MovePlanner(MoveFacts facts) {
        this(facts, PastMoves.of(facts.cluster().evictions().get()));
    }

    public MovePlanner(MoveFacts facts, PastMoves past) {
        this.facts = facts;
        this.past = past;
        state = facts.cluster().placement().snapshot(facts.cluster().clock().instant());
        whatIf = state;
        destinations = new Destinations(facts, state, past);
    }

    /** Takes these as planned already. */
    public MovePlanner counting(List<Move> moves) {
        planned.addAll(moves);
        whatIf = with(moves);
        return this;
    }

    /** Leaves these pods where they are. */
    public MovePlanner sparing(Map<String, Obstacle> byUid) {
        byUid.forEach((uid, obstacle) -> obstaclesByUid.put(uid, Optional.of(obstacle)));
        return this;
    }

    /** What keeps a pod on its node, were that overloaded. If the node is not known, only the pod's own rules are judged. */
    public Optional<Obstacle> obstacleTo(PodView pod) {
        NodeState node = facts.cluster().nodeOf(pod).orElse(null);
        return Obstacle.when(pod.nodeName() == null, Cause.NOT_SETTLED, "it is on no node")
                .or(() -> ruleAgainst(pod, node))
                .or(() -> node != null && find(pod, node, List.of()) instanceof Destinations.NotFound none
                        ? Optional.of(none.obstacle())
                        : Optional.empty())
                .or(() -> past.pause(state.now()));
    }

    /** The same without the search for a node to go to. */
    public Optional<Obstacle> ruleAgainst(PodView pod) {
        return ruleAgainst(pod, facts.cluster().nodeOf(pod).orElse(null));
    }

    /** For what overloads the node now. */
    public NodePlan plan(NodeState node) {
        return plan(node, Resource.overloading(node));
    }

    public NodePlan plan(NodeState node, Set<Resource> by) {
        Sample sample = node.sample();
        if (sample == null || !node.fresh() || node.mode() == NodeMode.IGNORED || by.isEmpty()) {
            return NodePlan.NOTHING;
        }
        NodePlan found = new NodeSearch(
                        node, sample, EnumSet.copyOf(by), state, facts, (pod, earlier) -> find(pod, node, earlier))
                .run();
        NodePlan plan = past.pause(state.now())
                .filter(pause -> !found.moves().isEmpty())
                .map(pause -> NodePlan.withheld(found.moves().get(0).pod(), pause))
                .orElse(found);
        counting(plan.moves());
        return plan;
    }

    private Destinations.Answer find(PodView pod, NodeState node, List<Move> earlier) {
        return ruleAgainst(pod, node)
                .<Destinations.Answer>map(Destinations.NotFound::new)
                .orElseGet(() -> destinations.find(
                        pod,
                        node,
                        Stream.concat(planned.stream(), earlier.stream()).toList(),
                        with(earlier)));
    }

    private Snapshot with(List<Move> moves) {
        Snapshot next = whatIf;
        for (Move move : moves) {
            next = next.changed(move.pod().asEvicted())
                    .with(facts.asReplaced(move.pod()).replacement(state.now()), move.to(), false);
        }
        return next;
    }

    private Optional<Obstacle> ruleAgainst(PodView pod, @Nullable NodeState node) {
        return obstaclesByUid.computeIfAbsent(
                pod.uid(), uid -> MoveRules.obstacleTo(pod, node, facts, past, state.now()));
    }
}
