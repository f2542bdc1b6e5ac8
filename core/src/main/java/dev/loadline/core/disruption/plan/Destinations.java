package dev.loadline.core.disruption.plan;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.PodInfo;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.score.ReplicaSpread;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Finds where a replacement would go, and judges whether that node can take it. */
public final class Destinations {
    private final MoveFacts facts;
    private final Placement placement;
    private final Snapshot state;
    private final PastMoves past;

    /** A node that can take the pod, with its load before and after, or else what is wrong. */
    sealed interface Answer {}

    /** {@code node} is empty if an autoscaler is to add one. */
    record Found(String node, Load before, Load after) implements Answer {}

    record NotFound(Obstacle obstacle) implements Answer {}

    Destinations(MoveFacts facts, Snapshot state, PastMoves past) {
        this.facts = facts;
        this.state = state;
        this.past = past;
        placement = facts.cluster().placement();
    }

    /** What is wrong with the node on which a detached pod's replacement has landed, as a clause about that node. */
    public static Optional<String> faultOfLanding(PodView pod, PodView replacement, Snapshot state, Listers listers) {
        NodeInfo node = state.node(replacement.nodeName()).orElse(null);
        if (node == null) {
            return Optional.empty();
        }
        CpuAndMemory counted = state.measured(replacement)
                .atLeast(state.forecaster().expect(replacement, state.now()).use());
        Load load = Load.of(
                loadOf(node, pod).plus(state.measured(pod).minus(counted)),
                node.forecast().size());
        return over(
                        load,
                        resource ->
                                resource.thresholdsIn(node.snapshot().policy()).overloaded())
                .map(resource -> "which is overloaded with it, at " + resource.describe(load))
                .or(() -> Optional.of("which is overloaded").filter(why -> node.overloaded()))
                .or(() ->
                        crowding(pod, node, state.without(replacement), listers).map("and "::concat));
    }

    /** {@code whatIf} is the state with the planned moves in it. */
    Answer find(PodView pod, NodeState from, List<Move> planned, Snapshot whatIf) {
        boolean replacesFirst = ReplaceFirst.isPossible(pod, facts);
        PodView next = facts.asReplaced(pod);
        Snapshot during = whatIf.changed(replacesFirst ? pod.asDetached() : pod.asEvicted());
        // The pod may be the heavy one of its workload, and its replacement may inherit that.
        CpuAndMemory use = state.measured(pod)
                .atLeast(state.forecaster().expect(next, state.now()).use());
        Optional<Resource> heavy = state.node(from.name())
                .flatMap(node -> over(
                        Load.of(use, node.forecast().size()),
                        resource -> resource.thresholdsIn(from.policy()).high()));
        if (heavy.isPresent() && past.isReplacement(pod)) {
            return new NotFound(new Obstacle(
                    Cause.OVERLOADS_ANY_NODE,
                    "it has been moved before, and fills this node too; it needs a limit, or more replicas"));
        }
        Hint hint = placement.replace(during, next);
        if (hint.destination().isEmpty()) {
            boolean mayAskForNode = replacesFirst
                    && from.policy().rebalance().scaleUp()
                    && hint.obstacle() == null
                    && hint.ranking().outcome() == Ranking.Outcome.NO_NODE;
            return mayAskForNode && isShortOfRoom(next, during)
                    ? onNewNode(next, during, heavy.isPresent())
                    : none("its replacement would get no hint: " + hint.whyNoDestination());
        }
        String hinted = hint.destination().orElseThrow().name();
        String foreseen = placement.foresee(during, next, hint);
        Answer answer = judge(pod, use, "its replacement would go to ", hinted, from, planned, during);
        return answer instanceof Found && !foreseen.equals(hinted)
                ? judge(
                        pod,
                        use,
                        "the scheduler's own scores would take its replacement to ",
                        foreseen,
                        from,
                        planned,
                        during)
                : answer;
    }

    private Answer judge(
            PodView pod,
            CpuAndMemory use,
            String goesTo,
            String name,
            NodeState from,
            List<Move> planned,
            Snapshot during) {
        NodeInfo node = state.node(name).orElseThrow();
        CpuAndMemory size = node.forecast().size();
        String opening = goesTo + name + ", which ";
        if (node.sample() == null) {
            return none(opening + "has no fresh stats");
        }
        if (node.snapshot().dryRun() && !from.dryRun()) {
            return none(opening + "is under a dry run, so no hint would apply");
        }
        CpuAndMemory before =
                loadOf(node, pod).atLeast(past.promisedTo(name, state.now()).amountOf(size));
        for (Move earlier : planned) {
            before =
                    earlier.to().equals(name) ? before.atLeast(earlier.toAfter().amountOf(size)) : before;
        }
        Load after = Load.of(before.plus(use), size);
        ToDoubleFunction<Resource> high =
                resource -> resource.thresholdsIn(node.snapshot().policy()).high();
        return over(after, high)
                .map(resource -> none(opening
                        + "would then be at %s; it must stay under %.0f%%"
                                .formatted(resource.describe(after), high.applyAsDouble(resource))))
                .or(() -> pod.constraints().untoleratedSoftTaints(node.node()).stream()
                        .findFirst()
                        .map(taint -> none(opening + "has the taint " + taint.key())))
                .or(() -> crowding(pod, node, during, facts.cluster().listers())
                        .map(why -> new NotFound(new Obstacle(Cause.SPREAD, goesTo + name + ", and " + why))))
                .orElse(new Found(name, Load.of(before, size), after));
    }

    /** Only then does the replacement stay Pending, and would a node like the pod's own take it. */
    private boolean isShortOfRoom(PodView pod, Snapshot during) {
        return during.node(pod.nodeName())
                        .filter(home -> home.freeSlots() <= 0
                                || !PodChoice.covers(
                                        home.forecast().unrequestedFor(pod),
                                        pod.resources().requests()))
                        .isPresent()
                && !placement.fitsSomewhere(during, pod);
    }

    private static Answer onNewNode(PodView pod, Snapshot during, boolean fillsANode) {
        if (fillsANode) {
            return new NotFound(new Obstacle(
                    Cause.OVERLOADS_ANY_NODE, "its replacement fits on no node, and would fill a new one alone"));
        }
        return during.nodes().stream()
                .filter(node -> pod.origin().preempts()
                        && node.selectedBy(pod.constraints())
                        && pod.constraints().untoleratedTaint(node.node()) == null)
                .flatMap(node -> node.pods().stream().map(PodInfo::pod))
                .filter(other -> other.priority() < pod.priority())
                .findFirst()
                .map(
                        victim -> none(
                                "its replacement fits on no node, and could preempt pods of lower priority in place of waiting for one"))
                .orElse(new Found("", new Load(0, 0), new Load(0, 0)));
    }

    /** With the pods in flight, of every namespace in full. */
    private static CpuAndMemory loadOf(NodeInfo node, PodView pod) {
        NodeForecast forecast = node.forecast();
        return forecast.measured().plus(forecast.upcoming(pod.namespace())).plus(forecast.discounted(pod.namespace()));
    }

    private static Optional<String> crowding(PodView pod, NodeInfo to, Snapshot state, Listers listers) {
        return state.node(pod.nodeName())
                .flatMap(from -> ReplicaSpread.crowding(pod, state.relatedTo(pod), listers, from, to));
    }

    /** Levels go by whole percent. */
    private static Optional<Resource> over(Load load, ToDoubleFunction<Resource> limitPercent) {
        return Stream.of(Resource.values())
                .filter(resource -> Math.round(resource.percentIn(load)) >= limitPercent.applyAsDouble(resource))
                .findFirst();
    }

    private static Answer none(String why) {
        return new NotFound(new Obstacle(Cause.NO_COOL_NODE, why));
    }
}
