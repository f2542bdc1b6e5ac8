package dev.loadline.cli.report;

import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.ExpectedUsage;
import dev.loadline.core.placement.cache.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the nodes that the strategy pack could empty as their pods are replaced, the emptiest first. A node counts only
 * if the operator's ranking sends each of its pods to another that stays in use and within {@code packTo}. That ranking still sees
 * the emptied nodes, as it would in a rollout, so replicas that it keeps apart hold their nodes. Nodes that are past that
 * limit have the first claim on the room.
 */
final class Packing {

    /** Ranking every node for each pod would take time that grows as the square of the cluster. */
    private static final int SAMPLE_NODES = 100;

    private final WholeCluster cluster;
    private final Map<String, NodeFigures> nodes = new HashMap<>();

    private final Set<String> gone = new HashSet<>();
    private final Set<String> empty = new HashSet<>();

    /** What each node has been sent. */
    private final Map<String, CpuAndMemory> received = new HashMap<>();

    private Snapshot whatIf;

    Packing(WholeCluster cluster, List<NodeFigures> measured) {
        this.cluster = cluster;
        whatIf = cluster.state().placement().snapshot(cluster.snapshot().now());
        measured.forEach(node -> nodes.put(node.name(), node));
    }

    /**
     * What pack would do.
     *
     * @param alreadyEmpty the nodes that have no pod but DaemonSets', and are no gain of pack's
     * @param replaced the pods that have to be replaced to free the others
     */
    record Outlook(List<NodeFigures> freed, List<NodeFigures> alreadyEmpty, List<PodView> replaced) {}

    Outlook outlook() {
        // A node with no figures may be full.
        cluster.snapshot().nodes().stream()
                .map(NodeState::name)
                .filter(name -> !nodes.containsKey(name))
                .forEach(name -> whatIf = whatIf.withoutNode(name));
        List<NodeFigures> emptiestFirst = nodes.values().stream()
                .filter(node -> isOpen(node.state().node()))
                .sorted(Comparator.<NodeFigures>comparingDouble(node -> NodeFigures.fullness(node.now()))
                        .thenComparing(NodeFigures::name))
                .toList();
        for (int i = emptiestFirst.size() - 1; i >= 0; i--) {
            shedExcess(emptiestFirst.get(i));
        }
        List<NodeFigures> alreadyEmpty = emptiestFirst.stream()
                .filter(node -> guests(node).findAny().isEmpty())
                .toList();
        alreadyEmpty.stream()
                .map(NodeFigures::name)
                .filter(name -> !received.containsKey(name))
                .forEach(empty::add);
        var freed = new ArrayList<NodeFigures>();
        for (NodeFigures node : emptiestFirst) {
            if (!empty.contains(node.name()) && !received.containsKey(node.name()) && free(node)) {
                freed.add(node);
                empty.add(node.name());
            }
        }
        return new Outlook(
                freed, alreadyEmpty, freed.stream().flatMap(this::guests).toList());
    }

    private static boolean isOpen(NodeView node) {
        return node.schedulable() && !node.ignored() && !Pinned.is(node);
    }

    private void shedExcess(NodeFigures node) {
        int limitPercent = node.state().policy().hints().packToPercent();
        CpuAndMemory used = node.used();
        for (PodView pod : heaviestFirst(node)) {
            if (isWithin(limitPercent, node, used)) {
                return;
            }
            Snapshot without = whatIf.ended(pod);
            NodeFigures best = wouldBeSteered(pod) ? destination(without, pod) : null;
            if (best != null && !best.name().equals(node.name()) && fits(best, use(pod))) {
                whatIf = moving(without, pod, best);
                received.merge(best.name(), use(pod), CpuAndMemory::plus);
                gone.add(pod.uid());
                used = used.minus(use(pod));
            }
        }
    }

    private boolean free(NodeFigures node) {
        List<PodView> pods = heaviestFirst(node);
        if (!pods.stream()
                .allMatch(pod ->
                        wouldBeSteered(pod) && !Pinned.is(pod, cluster.state().listers()))) {
            return false;
        }
        Snapshot next = whatIf;
        var sent = new HashMap<String, CpuAndMemory>();
        for (PodView pod : pods) {
            next = next.ended(pod);
            NodeFigures best = destination(next, pod);
            if (best == null
                    || best.name().equals(node.name())
                    || empty.contains(best.name())
                    || !fits(best, sent.merge(best.name(), use(pod), CpuAndMemory::plus))) {
                return false;
            }
            next = moving(next, pod, best);
        }
        whatIf = next;
        sent.forEach((name, use) -> received.merge(name, use, CpuAndMemory::plus));
        return true;
    }

    /** The state no longer holds the pod, here and in {@link #moving}. */
    private @Nullable NodeFigures destination(Snapshot state, PodView pod) {
        return cluster.state()
                .placement()
                .replace(state, pod, SAMPLE_NODES, "pack")
                .destination()
                .map(best -> nodes.get(best.name()))
                .orElse(null);
    }

    /** It counts there with at least what it uses now. Otherwise a node that is full would still draw every pod. */
    private Snapshot moving(Snapshot state, PodView pod, NodeFigures to) {
        ExpectedUsage expected = state.forecaster().expect(pod, state.now());
        CpuAndMemory known = expected.known();
        CpuAndMemory use = use(pod).atLeast(known);
        var stated = new HintOptions(pod.options().strategy(), use.cores(), use.bytes(), List.of());
        return state.with(pod.replacement(state.now(), stated), to.name(), true);
    }

    private Stream<PodView> guests(NodeFigures node) {
        return cluster.state().pods().onNode(node.name()).stream().filter(pod -> pod.active() && !pod.tiedToNode());
    }

    private List<PodView> heaviestFirst(NodeFigures node) {
        return guests(node)
                .filter(pod -> !gone.contains(pod.uid()))
                .sorted(Comparator.<PodView>comparingDouble(pod -> -NodeFigures.fullness(node.percentOf(use(pod))))
                        .thenComparing(PodView::fullName))
                .toList();
    }

    private CpuAndMemory use(PodView pod) {
        return cluster.use(pod).orElse(CpuAndMemory.NONE);
    }

    private boolean wouldBeSteered(PodView pod) {
        return cluster.use(pod).isPresent()
                && pod.controllerKind() != null
                && cluster.state().optedIn(pod)
                && cluster.facts()
                        .controller(ControllerId.of(pod))
                        .map(ControllerState::steerable)
                        .orElse(true);
    }

    /** By what the pods use now, which may be more than the ranking expects of them. */
    private boolean fits(NodeFigures target, CpuAndMemory more) {
        CpuAndMemory used = target.used()
                .plus(received.getOrDefault(target.name(), CpuAndMemory.NONE))
                .plus(more);
        return isWithin(target.state().policy().hints().packToPercent(), target, used);
    }

    private static boolean isWithin(int limitPercent, NodeFigures node, CpuAndMemory used) {
        return Math.round(NodeFigures.fullness(node.percentOf(used))) <= limitPercent;
    }
}
