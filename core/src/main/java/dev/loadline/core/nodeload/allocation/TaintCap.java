package dev.loadline.core.nodeload.allocation;

import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.nodeload.allocation.Allocation.Candidate;
import dev.loadline.core.nodeload.level.AssessmentTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Shares a group's taints among its overloaded nodes: the worst get them, and keep them unless another is clearly worse. */
final class TaintCap {
    /** Nodes that overload together report seconds apart. The first must not take a worse one's taint. */
    private static final Duration NEARLY_DUE = Duration.ofSeconds(10);

    private final Policy policy;
    private final AssessmentTime time;
    private final int schedulable;
    private final int openToOrdinaryPods;
    private final Set<String> granted = new HashSet<>();

    /** {@code group} holds at least the members that are overloaded or occupy a taint. */
    TaintCap(List<Candidate> group, TaintGroups.Size size, AssessmentTime time) {
        this.policy = group.get(0).state().policy();
        this.time = time;
        schedulable = size.schedulable();
        openToOrdinaryPods = size.openToOrdinaryPods();
        // A place is given again only once it is seen to be empty, so the cap holds between writes and across a crash.
        List<Candidate> occupied =
                new ArrayList<>(group.stream().filter(Candidate::occupiesTaint).toList());
        for (Candidate node : worst(group)) {
            if (due(node) && (node.occupiesTaint() || (hasRoom(occupied, node) && occupied.add(node)))) {
                granted.add(node.name());
            }
        }
    }

    /** As many as there is room for. One that is nearly due only keeps a place free. */
    private List<Candidate> worst(List<Candidate> group) {
        Duration after = policy.taint().after();
        boolean anyDue = group.stream().anyMatch(node -> !node.holdsTaint() && overloadedFor(node, after));
        List<Candidate> chosen = new ArrayList<>();
        group.stream()
                .filter(node -> due(node) || (anyDue && overloadedFor(node, after.minus(NEARLY_DUE))))
                .filter(node -> Allocation.eligible(node.state()))
                .sorted(Comparator.comparingDouble(this::rank).reversed().thenComparing(Candidate::name))
                .forEachOrdered(node -> {
                    if (hasRoom(chosen, node)) {
                        chosen.add(node);
                    }
                });
        return chosen;
    }

    private boolean hasRoom(List<Candidate> tainted, Candidate node) {
        // The count is needed only when few nodes are open.
        return tainted.size() < cap()
                && (tainted.size() + 1 < openToOrdinaryPods
                        || !takesOrdinaryPods(node)
                        || tainted.stream().filter(TaintCap::takesOrdinaryPods).count() + 1 < openToOrdinaryPods);
    }

    private static boolean takesOrdinaryPods(Candidate node) {
        return TaintGroups.takesOrdinaryPods(node.state().node());
    }

    TaintState stateOf(Candidate node) {
        if (!due(node)) {
            return policy.taint().enabled() && node.levels().overloaded() ? TaintState.WAITING : TaintState.NONE;
        }
        return granted.contains(node.name()) ? TaintState.GRANTED : TaintState.WITHHELD;
    }

    String whyWithheld(Candidate node) {
        if (!Allocation.eligible(node.state())) {
            return "the node is cordoned, not Ready or ignored";
        }
        return granted.size() < cap() && openToOrdinaryPods <= granted.size() + 1 && takesOrdinaryPods(node)
                ? "it is the last node that ordinary pods can use"
                : "taint.maxNodes allows %d of %d nodes, the worst first and never the last"
                        .formatted(cap(), schedulable);
    }

    private int cap() {
        return policy.taint().cap(schedulable);
    }

    /** A holder loses to a node that is a full {@code hysteresis} worse, and never to an equal. */
    private double rank(Candidate node) {
        return node.levels().excessPoints() + (node.holdsTaint() ? Math.max(0.001, policy.hysteresis() - 0.001) : 0);
    }

    private boolean due(Candidate node) {
        return node.holdsTaint()
                ? policy.taint().enabled() && node.levels().overloaded()
                : overloadedFor(node, policy.taint().after());
    }

    private boolean overloadedFor(Candidate node, Duration duration) {
        Instant since = node.levels().overloadedSince();
        return policy.taint().enabled() && since != null && time.hasLasted(since, duration);
    }
}
