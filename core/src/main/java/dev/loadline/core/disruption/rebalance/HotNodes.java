package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The nodes that are overloaded or being cooled. A standby follows them too, so that it need not wait anew when it leads. */
final class HotNodes {
    private final Map<String, HotNode> byName = new HashMap<>();

    /** {@code nodes} holds at least those that are overloaded or have had a move. */
    void observe(
            Collection<NodeState> nodes,
            Map<String, Eviction> lastMoves,
            Function<String, List<PodView>> podsOn,
            Instant now) {
        var still = new HashSet<String>();
        for (NodeState node : nodes) {
            Eviction lastMove = lastMoves.get(node.name());
            if (HotNode.isOne(node, lastMove, now)) {
                still.add(node.name());
                byName.computeIfAbsent(node.name(), name -> new HotNode(node))
                        .observe(node, lastMove, podsOn.apply(node.name()), now);
            }
        }
        byName.keySet().retainAll(still);
    }

    /** For a standby, which takes each status from what the leader stores. */
    void followLeader() {
        for (HotNode node : byName.values()) {
            node.setStatus(
                    MoveStatus.storedIn(Objects.requireNonNull(node.state().stats())));
            node.planAgain();
        }
    }

    Set<String> names() {
        return byName.keySet();
    }

    Optional<HotNode> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    List<HotNode> due(Instant now) {
        return byName.values().stream()
                .filter(node -> node.isDue(now))
                .sorted(HotNode.planningOrder())
                .toList();
    }

    /** The moves that have been reported and still stand. */
    List<Move> reported() {
        return byName.values().stream()
                .flatMap(node -> node.reported().stream())
                .toList();
    }
}
