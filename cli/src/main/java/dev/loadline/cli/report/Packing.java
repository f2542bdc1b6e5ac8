package dev.loadline.cli.report;

import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.LocalOperator;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.ControllerId;
import dev.loadline.core.disruption.plan.ControllerState;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.PlacementEngine;
import dev.loadline.core.placement.Replacement;
import dev.loadline.core.placement.cache.NodeSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the nodes that the strategy pack could empty as their pods are replaced, the emptiest first. A node counts only
 * if the operator's ranking finds each of its pods another that stays within {@code packTo}. Nodes that are past that
 * limit have the first claim on the room. It changes the engine.
 */
final class Packing {
    private static final HintOptions PACK = HintOptions.of(Map.of(Keys.STRATEGY, "pack"));
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    /** Ranking every node for each pod would take time that grows as the square of the cluster. */
    private static final int SAMPLE_NODES = 100;

    private final LocalOperator operator;
    private final PlacementEngine engine;
    private final Instant now;
    private final Map<String, NodeFigures> nodes = new HashMap<>();

    /** By the pod's uid, and read before the engine changes. */
    private final Map<String, CpuAndMemory> uses = new HashMap<>();

    private final Set<String> gone = new HashSet<>();

    /** What each node has been sent. */
    private final Map<String, CpuAndMemory> received = new HashMap<>();

    Packing(LocalOperator operator, List<NodeFigures> measured) {
        this.operator = operator;
        engine = operator.placement().engine();
        now = operator.snapshot().now();
        measured.forEach(node -> nodes.put(node.name(), node));
        operator.snapshot().placedPods().forEach(pod -> operator.use(pod).ifPresent(use -> uses.put(pod.uid(), use)));
    }

    List<NodeFigures> freedNodes() {
        Listers listers = operator.placement().listers();
        operator.snapshot()
                .placedPods()
                .map(PodView::namespace)
                .distinct()
                .map(listers::namespace)
                .forEach(namespace -> listers.put(new NamespaceView(
                        namespace.name(), namespace.labels(), PACK.orElse(namespace.options()), namespace.consent())));
        // A node with no figures may be full.
        operator.snapshot().nodes().stream()
                .map(NodeState::name)
                .filter(name -> !nodes.containsKey(name))
                .forEach(engine::nodeRemoved);
        List<NodeFigures> emptiestFirst = nodes.values().stream()
                .filter(node -> isOpen(node.state().node()))
                .sorted(Comparator.<NodeFigures>comparingDouble(node -> NodeFigures.fullness(node.now()))
                        .thenComparing(NodeFigures::name))
                .toList();
        for (int i = emptiestFirst.size() - 1; i >= 0; i--) {
            shedExcess(emptiestFirst.get(i));
        }
        var freed = new ArrayList<NodeFigures>();
        for (NodeFigures node : emptiestFirst) {
            if (freed.size() < emptiestFirst.size() - 1 && !received.containsKey(node.name()) && free(node)) {
                freed.add(node);
            }
        }
        return freed;
    }

    private static boolean isOpen(NodeView node) {
        return node.schedulable() && !node.ignored() && !node.labels().containsKey(CONTROL_PLANE);
    }

    private void shedExcess(NodeFigures node) {
        int limitPercent = node.state().policy().hints().packToPercent();
        CpuAndMemory used = node.used();
        for (PodView pod : heaviestFirst(node)) {
            if (isWithin(limitPercent, node, used)) {
                return;
            }
            Replacement.Destination best = wouldBeSteered(pod)
                    ? engine.replaceWithin(SAMPLE_NODES, pod, List.of(), now).destination()
                    : null;
            if (best != null && fits(best, use(pod))) {
                send(new Replacement.Planned(pod, best.node().name()));
                used = used.minus(use(pod));
            }
        }
    }

    private boolean free(NodeFigures node) {
        List<PodView> pods = heaviestFirst(node);
        if (!pods.stream().allMatch(this::wouldBeSteered)) {
            return false;
        }
        engine.nodeRemoved(node.name());
        var planned = new ArrayList<Replacement.Planned>();
        var sent = new HashMap<String, CpuAndMemory>();
        for (PodView pod : pods) {
            Replacement.Destination best =
                    engine.replaceWithin(SAMPLE_NODES, pod, planned, now).destination();
            if (best == null || !fits(best, sent.merge(best.node().name(), use(pod), CpuAndMemory::plus))) {
                engine.nodeChanged(NodeSnapshot.of(node.state()), now);
                return false;
            }
            planned.add(new Replacement.Planned(pod, best.node().name()));
        }
        planned.forEach(this::send);
        return true;
    }

    private List<PodView> heaviestFirst(NodeFigures node) {
        return operator.facts().podsOn(node.name()).stream()
                .filter(pod -> pod.active() && !pod.tiedToNode() && !gone.contains(pod.uid()))
                .sorted(Comparator.<PodView>comparingDouble(pod -> -NodeFigures.fullness(node.percentOf(use(pod))))
                        .thenComparing(PodView::fullName))
                .toList();
    }

    private CpuAndMemory use(PodView pod) {
        return uses.getOrDefault(pod.uid(), CpuAndMemory.NONE);
    }

    private void send(Replacement.Planned move) {
        engine.podRemoved(move.pod());
        engine.podChanged(move.pod().boundTo(move.to(), now), now);
        received.merge(move.to(), use(move.pod()), CpuAndMemory::plus);
        gone.add(move.pod().uid());
    }

    private boolean wouldBeSteered(PodView pod) {
        return uses.containsKey(pod.uid())
                && pod.controllerKind() != null
                && operator.facts().optedIn(pod)
                && operator.facts()
                        .controller(ControllerId.of(pod))
                        .map(ControllerState::steerable)
                        .orElse(true);
    }

    /** By what the pods use now, which may be more than the ranking expects of them. */
    private boolean fits(Replacement.Destination best, CpuAndMemory more) {
        NodeFigures target = Objects.requireNonNull(nodes.get(best.node().name()));
        CpuAndMemory used = target.used()
                .plus(received.getOrDefault(target.name(), CpuAndMemory.NONE))
                .plus(more);
        return isWithin(best.policy().hints().packToPercent(), target, used);
    }

    private static boolean isWithin(int limitPercent, NodeFigures node, CpuAndMemory used) {
        return Math.round(NodeFigures.fullness(node.percentOf(used))) <= limitPercent;
    }
}
