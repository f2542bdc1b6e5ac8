package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.EvictionExemption;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.plan.PodChoice.Candidate;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out the fewest moves that cool a node, as of one moment. Each plan counts the moves of the plans before it. It
 * knows nothing of how long a node has been hot, of the pace, or of whether the webhook works.
 */
public final class MovePlanner {
    /** The order in which nodes are cooled. Each must have a sample. */
    public static final Comparator<NodeState> HOTTEST_FIRST = Comparator.comparing(
                    (NodeState node) -> -Objects.requireNonNull(node.sample()).loadPercent())
            .thenComparing(NodeState::name);

    /** A pod matters from this share of its node, or on a large node from {@link #MATTERS_ANYWHERE}. */
    private static final double MATTERS_SHARE = 0.02;

    private static final CpuAndMemory MATTERS_ANYWHERE = new CpuAndMemory(0.5, 2L << 30);

    /** Levels go by whole percent, so a load is under a threshold only if it does not round up to it. */
    private static final double ROUNDING_POINTS = 0.501;

    private final MoveFacts facts;
    private final PastMoves past;
    private final Instant now;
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
        now = facts.cluster().clock().instant();
        state = facts.cluster().placement().snapshot(now);
        whatIf = state;
        destinations = new Destinations(facts.cluster().placement(), state, past);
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

    /** What keeps a pod on its node, were that overloaded. Absent if it could be moved now. */
    public Optional<Obstacle> obstacleTo(PodView pod) {
        NodeState node = facts.cluster().nodeOf(pod).orElse(null);
        if (node == null) {
            return Obstacle.when(true, Cause.NOT_SETTLED, "it is on no node");
        }
        return Obstacle.when(node.mode() == NodeMode.IGNORED, Cause.TURNED_OFF, EvictionExemption.IGNORED_NODE.why())
                .or(() -> Obstacle.when(
                        node.policy().rebalance().action() == GuardRules.Action.IGNORE,
                        Cause.TURNED_OFF,
                        "rebalance.action is Ignore in the LoadPolicy "
                                + node.policy().name()))
                .or(() -> ruleAgainst(pod, node))
                .or(() -> destinations.find(pod, node, planned, whatIf) instanceof Destinations.NotFound none
                        ? Optional.of(none.obstacle())
                        : Optional.empty())
                .or(() -> past.pause(now));
    }

    /** For what overloads the node now. */
    public NodePlan plan(NodeState node) {
        return plan(node, Resource.overloading(node));
    }

    /**
     * Moves that bring these resources under {@code high}. If none do, then those that at least end the overload; and if
     * none do that either, no move would help.
     */
    public NodePlan plan(NodeState node, Set<Resource> by) {
        Sample sample = node.sample();
        if (sample == null || !node.fresh() || node.mode() == NodeMode.IGNORED || by.isEmpty()) {
            return NodePlan.NOTHING;
        }
        NodePlan plan = new Search(node, sample, EnumSet.copyOf(by)).run();
        counting(plan.moves());
        return plan;
    }

    private Snapshot with(List<Move> moves) {
        Snapshot next = whatIf;
        for (Move move : moves) {
            next = next.evicting(move.pod()).with(move.pod().replacement(now), move.to(), false);
        }
        return next;
    }

    private Optional<Obstacle> ruleAgainst(PodView pod, NodeState node) {
        return obstaclesByUid.computeIfAbsent(pod.uid(), uid -> MoveRules.obstacleTo(pod, node, facts, past, now));
    }

    /** The search for one node's moves. */
    private final class Search {
        private final NodeState node;
        private final Sample sample;
        private final Set<Resource> by;
        private final CpuAndMemory size;
        private final CpuAndMemory load;
        private final List<NodePlan.Withheld> passedOver = new ArrayList<>();

        Search(NodeState node, Sample sample, Set<Resource> by) {
            this.node = node;
            this.sample = sample;
            this.by = by;
            size = new CpuAndMemory(sample.cores(), (double) sample.memoryTotalBytes());
            load = new CpuAndMemory(sample.usedCores(), (double) sample.memoryUsedBytes());
        }

        NodePlan run() {
            Policy policy = node.policy();
            CpuAndMemory overHigh =
                    excessOver(resource -> resource.thresholdsIn(policy).high());
            if (overHigh.equals(CpuAndMemory.NONE)) {
                return by.stream().anyMatch(resource -> resource.isUnderPressure(sample, policy))
                        ? NodePlan.withheld(
                                null,
                                new Obstacle(
                                        Cause.WOULD_NOT_HELP,
                                        "the node is overloaded by pressure, while its use is already under high"))
                        : NodePlan.NOTHING;
            }
            CpuAndMemory overload = excessOver(resource -> resource.reliefPercent(policy));
            boolean secondGoal = !overload.equals(CpuAndMemory.NONE) && !PodChoice.covers(overload, overHigh);
            List<Candidate> candidates = candidates();
            return fewest(candidates, overHigh)
                    .or(() -> secondGoal ? fewest(candidates, overload) : Optional.empty())
                    .map(moves -> new NodePlan(moves, null))
                    .orElseGet(() -> withheld(candidates));
        }

        private CpuAndMemory excessOver(ToDoubleFunction<Resource> percent) {
            ToDoubleFunction<Resource> allowed = resource -> by.contains(resource)
                    ? percent.applyAsDouble(resource) - ROUNDING_POINTS
                    : Double.POSITIVE_INFINITY;
            return load.minus(new Load(allowed.applyAsDouble(Resource.CPU), allowed.applyAsDouble(Resource.MEMORY))
                    .amountOf(size));
        }

        private List<Candidate> candidates() {
            CpuAndMemory least = size.times(MATTERS_SHARE).atMost(MATTERS_ANYWHERE);
            return facts.cluster().pods().onNode(node.name()).stream()
                    .filter(PodView::active)
                    .map(pod -> new Candidate(pod, state.measured(pod)))
                    .filter(candidate -> by.stream()
                            .anyMatch(resource -> resource.amountIn(candidate.use()) >= resource.amountIn(least)))
                    .toList();
        }

        /** A pod that was picked early turns out needless if a heavier one had to go after it. */
        private Optional<List<Move>> fewest(List<Candidate> candidates, CpuAndMemory excess) {
            return shed(candidates, excess)
                    .map(moves -> moves.stream()
                            .filter(move -> PodChoice.covers(
                                    useOf(moves.stream().filter(other -> !other.equals(move))), excess))
                            .findFirst()
                            .flatMap(needless -> fewest(
                                    candidates.stream()
                                            .filter(candidate ->
                                                    !candidate.pod().equals(needless.pod()))
                                            .toList(),
                                    excess))
                            .filter(others -> others.size() < moves.size())
                            .orElse(moves));
        }

        private Optional<List<Move>> shed(List<Candidate> candidates, CpuAndMemory excess) {
            var left = new ArrayList<>(candidates);
            var moves = new ArrayList<Move>();
            while (!PodChoice.covers(useOf(moves.stream()), excess)) {
                Candidate next = PodChoice.next(left, excess.minus(useOf(moves.stream())), size)
                        .orElse(null);
                if (next == null) {
                    return Optional.empty();
                }
                left.remove(next);
                move(next, moves).ifPresent(moves::add);
            }
            return Optional.of(List.copyOf(moves));
        }

        private Optional<Move> move(Candidate candidate, List<Move> earlier) {
            PodView pod = candidate.pod();
            Destinations.Answer answer = ruleAgainst(pod, node)
                    .<Destinations.Answer>map(Destinations.NotFound::new)
                    .orElseGet(() -> destinations.find(
                            pod,
                            node,
                            Stream.concat(planned.stream(), earlier.stream()).toList(),
                            with(earlier)));
            if (answer instanceof Destinations.Found to) {
                CpuAndMemory before = load.minus(useOf(earlier.stream()));
                return Optional.of(new Move(
                        pod,
                        node.name(),
                        to.node(),
                        by,
                        candidate.use(),
                        Load.of(before, size),
                        Load.of(before.minus(candidate.use()), size),
                        to.before(),
                        to.after()));
            }
            passedOver.add(new NodePlan.Withheld(pod, ((Destinations.NotFound) answer).obstacle()));
            return Optional.empty();
        }

        /** Names the first pod that lacked only a node, or else the first that was picked. */
        private NodePlan withheld(List<Candidate> candidates) {
            return passedOver.stream()
                    .filter(each -> each.obstacle().cause() == Cause.NO_COOL_NODE)
                    .findFirst()
                    .or(() -> passedOver.stream().findFirst())
                    .map(first -> new NodePlan(List.of(), first))
                    .orElseGet(() -> wouldNotHelp(candidates));
        }

        private NodePlan wouldNotHelp(List<Candidate> candidates) {
            Load rest = Load.of(
                    load.minus(candidates.stream().map(Candidate::use).reduce(CpuAndMemory.NONE, CpuAndMemory::plus)),
                    size);
            String figures = by.stream()
                    .map(resource -> Math.round(resource.percentIn(rest)) + "% " + resource.word())
                    .collect(Collectors.joining(" and "));
            return NodePlan.withheld(
                    candidates.stream()
                            .max(Comparator.comparingDouble(each -> PodChoice.share(each.use(), size)))
                            .map(Candidate::pod)
                            .orElse(null),
                    new Obstacle(
                            Cause.WOULD_NOT_HELP,
                            "host processes and pods too light to matter would keep the node at " + figures));
        }
    }

    private static CpuAndMemory useOf(Stream<Move> moves) {
        return moves.map(Move::use).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }
}
