package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.model.stats.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node from when it is seen overloaded until it has been cooled: when to plan for it, and what has been said of it. */
final class HotNode {
    /** An agent's figures are means of this long, so an earlier sample still holds some of a pod that has gone. */
    private static final Duration SAMPLE_WINDOW = Duration.ofSeconds(15);

    /** For how long after a move its plan goes on, though the node is no longer overloaded. */
    private static final Duration PLAN_LASTS = Duration.ofMinutes(5);

    private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    private final Set<Object> said = new HashSet<>();
    private final Map<String, Refusal> refusals = new HashMap<>();
    private NodeState state;
    private @Nullable Instant overloadedSince;
    private @Nullable Eviction lastMove;
    private @Nullable Instant movedPodGoneAt;
    private boolean cooled;
    private Instant nextPlanAt = Instant.MIN;
    private int plans;
    private List<Move> reported = List.of();
    private @Nullable MoveStatus status;
    private Obstacle.@Nullable Cause withheldFor;

    private record Refusal(Obstacle obstacle, Instant until) {}

    /** Carries on with the status that an earlier leader stored. */
    HotNode(NodeState state) {
        this.state = state;
        status = state.stats() == null ? null : MoveStatus.storedIn(state.stats());
    }

    /** Whether the node needs watching. {@code lastMove} is the latest from it that was not abandoned. */
    static boolean isOne(NodeState node, @Nullable Eviction lastMove, Instant now) {
        StatsView stats = node.stats();
        // The verdict of staleness is a write away, and an eviction must not slip in before it.
        return stats != null
                && (isOverloaded(node) || isRecent(lastMove, now))
                && node.fresh()
                && now.isBefore(stats.arrivedAt().plus(node.policy().staleAfter()))
                && node.node().ready()
                && node.mode() != NodeMode.IGNORED
                && node.policy().rebalance().action() != GuardRules.Action.IGNORE;
    }

    void observe(NodeState next, @Nullable Eviction latestMove, List<PodView> pods, Instant now) {
        Eviction move = isRecent(latestMove, now) ? latestMove : null;
        boolean anotherMove = move != null && (lastMove == null || !move.isSameAs(lastMove));
        boolean reportOutdated = reported.stream()
                .anyMatch(each -> pods.stream()
                        .noneMatch(pod -> pod.uid().equals(each.pod().uid())));
        if (anotherMove
                || reportOutdated
                || next.mode() != state.mode()
                || !next.policy().equals(state.policy())) {
            planAgain();
        }
        if (anotherMove) {
            movedPodGoneAt = null;
            cooled = false;
        }
        state = next;
        lastMove = move;
        overloadedSince = isOverloaded(next) ? Objects.requireNonNullElse(overloadedSince, now) : null;
        if (move != null && movedPodGoneAt == null && pods.stream().noneMatch(pod -> isLeaving(pod, move))) {
            movedPodGoneAt = now;
        }
        cooled |= move != null && showsLastMove() && stillHigh().isEmpty();
        if (overloadedSince == null && cooled) {
            setStatus(null);
        }
        refusals.values().removeIf(refusal -> !now.isBefore(refusal.until()));
    }

    NodeState state() {
        return state;
    }

    boolean evicts() {
        return state.mode() == NodeMode.ACTIVE && state.policy().rebalance().action() == GuardRules.Action.EVICT;
    }

    /** What has overloaded it for long enough, and what its last move has left high. */
    Set<Resource> toCool(Instant now) {
        Set<Resource> resources = stillHigh();
        if (overloadedSince != null
                && !now.isBefore(overloadedSince.plus(state.policy().rebalance().after()))) {
            resources.addAll(Resource.overloading(state));
        }
        return resources;
    }

    /** One move at a time: the next is planned on figures that show the last. */
    boolean isDue(Instant now) {
        return reported.isEmpty()
                && !now.isBefore(nextPlanAt)
                && showsLastMove()
                && !toCool(now).isEmpty();
    }

    /** Those that have waited longest go first, and then the hottest. */
    static Comparator<HotNode> planningOrder() {
        return Comparator.comparing((HotNode node) -> node.nextPlanAt)
                .thenComparing(HotNode::state, MovePlanner.HOTTEST_FIRST);
    }

    void planLater(Instant now) {
        nextPlanAt = now.plus(ExponentialBackoff.of(FIRST_RETRY, ++plans, LONGEST_RETRY));
    }

    void planAgain() {
        reported = List.of();
        nextPlanAt = Instant.MIN;
        plans = 0;
    }

    /** A report stands until the node cools, one of its pods goes, or the policy changes. */
    void report(List<Move> moves) {
        reported = moves;
    }

    List<Move> reported() {
        return reported;
    }

    /** The API server would not evict the pod, so for a while others are tried. */
    void refuse(PodView pod, Obstacle obstacle, Instant now) {
        refusals.put(pod.uid(), new Refusal(obstacle, now.plus(LONGEST_RETRY.multipliedBy(2))));
    }

    Map<String, Obstacle> refused() {
        return refusals.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().obstacle()));
    }

    /** True only the first time for each subject. */
    boolean isNews(Object subject) {
        return said.add(subject);
    }

    @Nullable
    MoveStatus status() {
        return status;
    }

    void setStatus(@Nullable MoveStatus next) {
        status = next;
        withheldFor = null;
    }

    /** The figures change from one plan to the next, but only another cause is worth a write. */
    void setWithheld(NodePlan.Withheld withheld) {
        if (withheld.obstacle().cause() != withheldFor) {
            status = new MoveStatus(MoveStatus.WITHHELD, withheld.describe());
            withheldFor = withheld.obstacle().cause();
        }
    }

    private boolean showsLastMove() {
        return lastMove == null
                || (!lastMove.isOpenMove()
                        && movedPodGoneAt != null
                        && !Objects.requireNonNull(state.stats())
                                .arrivedAt()
                                .isBefore(movedPodGoneAt.plus(SAMPLE_WINDOW)));
    }

    private Set<Resource> stillHigh() {
        StoredMove move = lastMove == null || cooled ? null : lastMove.move();
        Set<Resource> resources = Resource.named(move == null || move.outcome().failed() ? List.of() : move.by());
        resources.removeIf(resource -> !resource.isHigh(Objects.requireNonNull(state.sample()), state.policy()));
        return resources;
    }

    private static boolean isLeaving(PodView pod, Eviction move) {
        // A StatefulSet's replacement has the same name, and only an open move's record has the UID.
        return move.isOpenMove()
                ? pod.uid().equals(Objects.requireNonNull(move.move()).uid())
                : pod.deleting()
                        && pod.name().equals(move.pod())
                        && pod.namespace().equals(move.namespace());
    }

    private static boolean isOverloaded(NodeState node) {
        Verdict verdict = node.verdict();
        return verdict != null
                && verdict.loadState().overloaded()
                && !Resource.named(verdict.loadState().overloadedBy()).isEmpty();
    }

    private static boolean isRecent(@Nullable Eviction move, Instant now) {
        return move != null && (move.isOpenMove() || now.isBefore(move.endedAt().plus(PLAN_LASTS)));
    }
}
