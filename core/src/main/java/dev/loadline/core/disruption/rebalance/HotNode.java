package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.move.MoveStatus;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.stats.Sample;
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
import java.util.Optional;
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
    /** The pods that moves are taking off the node. */
    private Set<String> goingUids = Set.of();

    /** A sample from before then may still hold the load of a pod that has gone. */
    private Instant settledAt = Instant.MIN;

    private boolean judged;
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

    /** Whether the node needs watching. {@code lastMove} is the latest from it whose pod has gone or is going. */
    static boolean isOne(NodeState node, @Nullable Eviction lastMove, Instant now) {
        return (isOverloaded(node) || isRecent(lastMove, now))
                && node.freshAt(now)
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
            judged = false;
            cooled = false;
        }
        state = next;
        lastMove = move;
        overloadedSince = isOverloaded(next) ? Objects.requireNonNullElse(overloadedSince, now) : null;
        Set<String> going = pods.stream()
                .filter(pod -> isGoing(pod, latestMove))
                .map(PodView::uid)
                .collect(Collectors.toSet());
        if (!going.containsAll(goingUids) || (anotherMove && going.isEmpty())) {
            settledAt = now.plus(SAMPLE_WINDOW);
        }
        goingUids = going;
        cooled |= move != null && showsLastMove() && stillHigh().isEmpty();
        if (overloadedSince == null && cooled) {
            setStatus(null);
        }
        refusals.values().removeIf(refusal -> !now.isBefore(refusal.until()));
    }

    NodeState state() {
        return state;
    }

    /** Its last move, once, if the first sample without its pod shows the node still overloaded and hardly cooler. */
    Optional<Eviction> ineffectiveMove() {
        StoredMove move = lastMove == null ? null : lastMove.move();
        if (move == null || judged || !goingUids.isEmpty() || !showsLastMove()) {
            return Optional.empty();
        }
        judged = true;
        Integer mark = move.coolsToPercent();
        Sample sample = Objects.requireNonNull(state.sample());
        return Optional.ofNullable(lastMove)
                .filter(record -> mark != null
                        && move.outcome() == StoredMove.Outcome.READY
                        && Resource.named(move.by()).stream()
                                .anyMatch(
                                        resource -> Resource.overloading(state).contains(resource)
                                                && resource.percentIn(sample) > mark));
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
    void setWithheld(Obstacle.Cause cause, String why) {
        if (cause != withheldFor) {
            status = new MoveStatus(MoveStatus.WITHHELD, why);
            withheldFor = cause;
        }
    }

    private boolean showsLastMove() {
        return (lastMove == null || !lastMove.isOpenMove())
                && !Objects.requireNonNull(state.stats()).arrivedAt().isBefore(settledAt);
    }

    private Set<Resource> stillHigh() {
        StoredMove move = lastMove == null || cooled ? null : lastMove.move();
        Set<Resource> resources = Resource.named(move == null || move.outcome().failed() ? List.of() : move.by());
        resources.removeIf(resource -> !resource.isHigh(state));
        return resources;
    }

    /** A StatefulSet's replacement has the same name, and only an open move's record has the UID. */
    private static boolean isGoing(PodView pod, @Nullable Eviction move) {
        if (move == null || pod.detached()) {
            return pod.detached();
        }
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
