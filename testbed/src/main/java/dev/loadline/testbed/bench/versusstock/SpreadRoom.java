package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Constraint;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Whether a workload's replicas could have been further apart. Loadline promises to keep them apart where there is
 * room, and to let pods' preferences win.
 *
 * @param then the pods that had come when the workload's last one did
 * @param rolled its old pods, which the scheduler still counted while it placed the new ones
 */
record SpreadRoom(Outcome then, Workload workload, List<Outcome.BoundPod> rolled) {
    private static final double OVERLOADED_PERCENT = 90;

    /** Whether a pod of the most crowded node or zone could move to one that has at least two fewer. */
    boolean exists(Function<CaseNode, Integer> place) {
        long most = then.mostTogether(workload, place);
        Function<CaseNode, Long> beside =
                node -> pods(workload, other -> place.apply(other).equals(place.apply(node)));
        var nodes = then.drawn().nodes();
        return nodes.stream()
                .filter(from -> podsOn(from) > 0 && beside.apply(from) == most)
                .anyMatch(from -> nodes.stream()
                        .anyMatch(to -> beside.apply(to) <= most - 2 && hasRoom(to) && suitsAsWell(from, to)));
    }

    /** A node has none if the pod would overload it, or give it over a third of the replicas and the most of any. */
    private boolean hasRoom(CaseNode node) {
        long mostOnANode = Math.max(then.bound(workload) / 3, then.mostTogether(workload, CaseNode::index) - 1);
        return workload.canUse(node)
                && podsOn(node) < Math.max(1, mostOnANode)
                && node.percent(rolledOn(node)
                                .map(Workload::requests)
                                .reduce(then.requested(node), ResourceUsage::plus)
                                .plus(workload.requests()))
                        <= 100
                && node.percent(then.load(node).plus(workload.use())) < OVERLOADED_PERCENT;
    }

    private boolean suitsAsWell(CaseNode from, CaseNode to) {
        boolean shunned = to.role() == CaseNode.Role.SPOT
                && from.role() != CaseNode.Role.SPOT
                && workload.constraint() != Constraint.TOLERATES_TAINTS;
        return !shunned
                && admirers(to) >= admirers(from)
                && switch (workload.constraint()) {
                    case PREFERS_SSD -> to.role() == CaseNode.Role.SSD || from.role() != CaseNode.Role.SSD;
                    case PREFERS_FIRST_ZONE -> to.zone() == 0 || from.zone() != 0;
                    case PREFERS_FIRST_WORKLOAD -> inZone(first(), to) >= inZone(first(), from);
                    case REQUIRES_FIRST_WORKLOAD -> inZone(first(), to) > 0;
                    case PREFERS_OWN_NODE, SHOULD_SPREAD_BY_NODE, REQUIRES_OWN_NODE, HOST_PORT ->
                        podsOn(to) + rolledOn(to).count() < podsOn(from);
                    case MUST_SPREAD_BY_ZONE ->
                        to.zone() == from.zone() || inZone(workload, to) < inZone(workload, from);
                    case NEEDS_GPU -> podsOn(to) < CaseNode.GPUS_PER_NODE;
                    default -> true;
                };
    }

    private Stream<Workload> rolledOn(CaseNode node) {
        return rolled.stream().filter(pod -> pod.node().equals(node)).map(Outcome.BoundPod::workload);
    }

    /** The weights of the pods in the node's zone that want to be near this workload. */
    private int admirers(CaseNode node) {
        return then.pods().stream()
                .filter(pod -> workload.index() == 0 && pod.node().zone() == node.zone())
                .map(Outcome.BoundPod::workload)
                .mapToInt(other -> switch (other.constraint()) {
                    case PREFERS_FIRST_WORKLOAD -> other.weight();
                    case REQUIRES_FIRST_WORKLOAD -> 1;
                    default -> 0;
                })
                .sum();
    }

    private Workload first() {
        return then.drawn().workloads().get(0);
    }

    private long podsOn(CaseNode node) {
        return pods(workload, node::equals);
    }

    private long inZone(Workload of, CaseNode node) {
        return pods(of, other -> other.zone() == node.zone());
    }

    private long pods(Workload of, Predicate<CaseNode> where) {
        return then.pods().stream()
                .filter(pod -> pod.workload().index() == of.index() && where.test(pod.node()))
                .count();
    }
}
