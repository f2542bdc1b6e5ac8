package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.NodePlan.Withheld;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.disruption.plan.PodChoice.Candidate;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for the moves that bring one node under {@code high}. If none do, then those that at least end the overload;
 * and if none do that either, no move would help.
 */
final class NodeSearch {
    /** Levels go by whole percent, so a load is under a threshold only if it does not round up to it. */
    private static final double ROUNDING_POINTS = 0.501;

    private final NodeState node;
    private final Sample sample;
    private final Set<Resource> by;
    private final MoveFacts facts;
    private final BiFunction<PodView, List<Move>, Destinations.Answer> destination;
    private final CpuAndMemory size;
    private final CpuAndMemory leaving;
    private final CpuAndMemory load;
    private final List<Candidate> candidates;
    private final List<Withheld> passedOver = new ArrayList<>();

    /** {@code destination} says where a pod would go after some earlier moves. */
    NodeSearch(
            NodeState node,
            Sample sample,
            Set<Resource> by,
            Snapshot state,
            MoveFacts facts,
            BiFunction<PodView, List<Move>, Destinations.Answer> destination) {
        this.node = node;
        this.sample = sample;
        this.by = by;
        this.facts = facts;
        this.destination = destination;
        size = sample.size();
        List<PodView> pods = facts.cluster().pods().onNode(node.name());
        // A pod may drain for half an hour, and no other need go for its load.
        leaving = pods.stream()
                .filter(PodView::leaving)
                .map(state::measured)
                .reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
        load = new CpuAndMemory(sample.usedCores(), (double) sample.memoryUsedBytes()).minus(leaving);
        candidates = pods.stream()
                .filter(pod -> pod.active() && !pod.detached())
                .map(pod -> candidate(pod, state.measured(pod)))
                .filter(candidate -> Resource.matters(candidate.use(), by, size))
                .toList();
    }

    NodePlan run() {
        Policy policy = node.policy();
        CpuAndMemory overHigh = excessOver(
                        resource -> resource.thresholdsIn(policy).high())
                .atLeast(excessOfPods(Resource.allocatableHighPercent(policy)));
        if (overHigh.equals(CpuAndMemory.NONE)) {
            return !Resource.matters(leaving, by, size)
                            && by.stream().anyMatch(resource -> resource.isUnderPressure(sample, policy))
                    ? NodePlan.withheld(
                            null,
                            new Obstacle(
                                    Cause.WOULD_NOT_HELP,
                                    "the node is overloaded by pressure, while its use is already under high"))
                    : NodePlan.NOTHING;
        }
        CpuAndMemory overload = excessOver(resource -> resource.reliefPercent(policy))
                .atLeast(excessOfPods(Resource.allocatableReliefPercent(policy)));
        boolean secondGoal = !overload.equals(CpuAndMemory.NONE) && !PodChoice.covers(overload, overHigh);
        List<Move> moves = fewest(candidates, overHigh)
                .or(() -> secondGoal ? fewest(candidates, overload) : Optional.empty())
                .orElse(List.of());
        Withheld cause = cause(moves);
        Withheld withheld = moves.isEmpty() ? withheld() : null;
        return new NodePlan(
                moves,
                withheld,
                cause,
                Stream.concat(passedOver.stream(), Stream.of(withheld, cause))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
    }

    private Candidate candidate(PodView pod, CpuAndMemory use) {
        CpuAndMemory over = use.minus(pod.resources().requests());
        return new Candidate(
                pod,
                use,
                Resource.matters(over, by, size)
                        ? by.stream()
                                .mapToDouble(resource -> resource.percentIn(Load.of(over, size)))
                                .sum()
                        : 0);
    }

    private CpuAndMemory excessOver(ToDoubleFunction<Resource> percent) {
        ToDoubleFunction<Resource> allowed = resource ->
                by.contains(resource) ? percent.applyAsDouble(resource) - ROUNDING_POINTS : Double.POSITIVE_INFINITY;
        return load.minus(
                new Load(allowed.applyAsDouble(Resource.CPU), allowed.applyAsDouble(Resource.MEMORY)).amountOf(size));
    }

    /** The memory that pods use beyond that share of allocatable. */
    private CpuAndMemory excessOfPods(double percent) {
        CpuAndMemory used = sample.podUsage();
        double allocatableBytes = node.node().allocatable().bytes();
        if (used == null || allocatableBytes <= 0 || !by.contains(Resource.MEMORY)) {
            return CpuAndMemory.NONE;
        }
        double allowedBytes = allocatableBytes * (percent - ROUNDING_POINTS) / 100;
        return new CpuAndMemory(0, Math.max(0, used.bytes() - leaving.bytes() - allowedBytes));
    }

    /** A pod that was picked early turns out needless if a heavier one had to go after it, unless that one is within its requests. */
    private Optional<List<Move>> fewest(List<Candidate> among, CpuAndMemory excess) {
        return shed(among, excess).map(moves -> {
            List<Candidate> chosen = among.stream()
                    .filter(each -> moves.stream().anyMatch(move -> move.pod().equals(each.pod())))
                    .toList();
            return chosen.stream()
                    .filter(each -> PodChoice.covers(
                            useOf(moves.stream().filter(move -> !move.pod().equals(each.pod()))), excess))
                    .filter(each -> chosen.stream().noneMatch(other -> PodChoice.waitsForAnother(other, List.of(each))))
                    .findFirst()
                    .flatMap(needless -> fewest(
                            among.stream()
                                    .filter(each -> !each.equals(needless))
                                    .toList(),
                            excess))
                    .filter(others -> others.size() < moves.size())
                    .orElse(moves);
        });
    }

    private Optional<List<Move>> shed(List<Candidate> among, CpuAndMemory excess) {
        var left = new ArrayList<>(among);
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
        Destinations.Answer answer = destination.apply(pod, earlier);
        if (answer instanceof Destinations.Found to) {
            CpuAndMemory before = load.minus(useOf(earlier.stream()));
            return Optional.of(new Move(
                    pod,
                    node.name(),
                    to.node(),
                    ReplaceFirst.isPossible(pod, facts),
                    by,
                    candidate.use(),
                    Load.of(before, size),
                    Load.of(before.minus(candidate.use()), size),
                    to.before(),
                    to.after()));
        }
        passedOver.add(new Withheld(pod, ((Destinations.NotFound) answer).obstacle()));
        return Optional.empty();
    }

    /** Absent if a pod that is over its requests moves, or if the one furthest over could. */
    private @Nullable Withheld cause(List<Move> moves) {
        List<Candidate> over =
                candidates.stream().filter(each -> each.overRequests() > 0).toList();
        if (over.stream()
                .anyMatch(each -> moves.stream().anyMatch(move -> move.pod().equals(each.pod())))) {
            return null;
        }
        return over.stream()
                .max(Comparator.comparingDouble(Candidate::overRequests))
                .map(worst -> destination.apply(worst.pod(), List.of()) instanceof Destinations.NotFound none
                        ? new Withheld(worst.pod(), none.obstacle())
                        : null)
                .orElse(null);
    }

    /** Names the first pod that lacked only a node, or else the first that was picked. */
    private Withheld withheld() {
        return passedOver.stream()
                .filter(each -> each.obstacle().cause() == Cause.NO_COOL_NODE)
                .findFirst()
                .or(() -> passedOver.stream().findFirst())
                .orElseGet(this::wouldNotHelp);
    }

    private Withheld wouldNotHelp() {
        CpuAndMemory movable = candidates.stream().map(Candidate::use).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
        Load rest = Load.of(load.minus(movable), size);
        double relief = Resource.allocatableReliefPercent(node.policy());
        String ofPods = excessOfPods(relief).bytes() > movable.bytes()
                ? ", and its pods at %.0f%% or more of what is allocatable".formatted(relief)
                : "";
        String figures = by.stream().map(resource -> resource.describe(rest)).collect(Collectors.joining(" and "));
        return new Withheld(
                candidates.stream()
                        .max(Comparator.comparingDouble(each -> PodChoice.share(each.use(), size)))
                        .map(Candidate::pod)
                        .orElse(null),
                new Obstacle(
                        Cause.WOULD_NOT_HELP,
                        "host processes and pods too light to matter would keep the node at " + figures + ofPods));
    }

    private static CpuAndMemory useOf(Stream<Move> moves) {
        return moves.map(Move::use).reduce(CpuAndMemory.NONE, CpuAndMemory::plus);
    }
}
