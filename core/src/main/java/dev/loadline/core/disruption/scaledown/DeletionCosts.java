package dev.loadline.core.disruption.scaledown;

import dev.loadline.core.model.pod.PodView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides which pods carry our deletion cost, so that a ReplicaSet that scales down takes its pods on hot nodes first.
 * A cost outranks the ReplicaSet's own spreading, so one replica in each zone, and replicas on two nodes, go without. So do as
 * many more as it takes for every size to leave the replicas on as many nodes as the ReplicaSet alone is sure to.
 */
public final class DeletionCosts {
    /** Reserved: the chart's admission policies let Loadline add and remove this value and no other. */
    public static final String OURS = "-7919";

    /** Reserved too: the lowest, for the replacement of a move that is undone. */
    public static final String UNDONE = "-2147483647";

    private static final Set<String> CONTROLLERS = Set.of("ReplicaSet", "ReplicationController");
    private static final int FEWEST_NODES_KEPT = 2;

    /** Our cost is to be added to the pod, or else removed from it. */
    public record Change(PodView pod, boolean add) {}

    private DeletionCosts() {}

    public static boolean carriesAnyOfOurs(PodView pod) {
        return carriesOurs(pod) || UNDONE.equals(pod.deletionCost());
    }

    public static boolean carriesOurs(PodView pod) {
        return OURS.equals(pod.deletionCost());
    }

    /**
     * Removals come first, so that a zone is never left with marked pods alone in between.
     *
     * @param pods all those of one namespace
     * @param shouldGoFirst whether a pod is opted in, and on a hot node whose policy asks for this
     * @param zoneOf the zone of a pod's node; empty if it has none
     */
    public static List<Change> changes(
            Collection<PodView> pods, Predicate<PodView> shouldGoFirst, Function<PodView, String> zoneOf) {
        List<PodView> live = pods.stream()
                .filter(pod -> !pod.deleting() && !pod.phase().finished())
                .toList();
        Map<String, List<PodView>> byController = new HashMap<>();
        for (PodView pod : live) {
            String kind = pod.controllerKind();
            if (kind != null && CONTROLLERS.contains(kind) && pod.nodeName() != null && !pod.detached()) {
                byController
                        .computeIfAbsent(kind + "/" + pod.origin().controllerName(), key -> new ArrayList<>())
                        .add(pod);
            }
        }
        var marked = new HashSet<String>();
        byController.values().forEach(replicas -> marked.addAll(uidsToMark(replicas, shouldGoFirst, zoneOf)));
        return live.stream()
                .filter(pod -> marked.contains(pod.uid()) != carriesOurs(pod))
                .map(pod -> new Change(pod, !carriesOurs(pod)))
                .sorted(Comparator.comparing(Change::add))
                .toList();
    }

    private static Set<String> uidsToMark(
            List<PodView> replicas, Predicate<PodView> shouldGoFirst, Function<PodView, String> zoneOf) {
        var candidates = new ArrayList<PodView>();
        var kept = new ArrayList<PodView>();
        for (PodView pod : replicas) {
            String cost = pod.deletionCost();
            if (shouldGoFirst.test(pod) && (carriesOurs(pod) || (cost == null && !pod.annotationsFull()))) {
                candidates.add(pod);
            } else if (pod.ready() && (cost == null || carriesOurs(pod) || !cost.startsWith("-"))) {
                kept.add(pod);
            }
        }
        Map<String, Long> ranks = replicas.stream()
                .collect(Collectors.groupingBy(pod -> String.valueOf(pod.nodeName()), Collectors.counting()));
        ToLongFunction<PodView> rank = pod -> ranks.getOrDefault(pod.nodeName(), 0L);
        // A ReplicaSet deletes pods that are not Ready first. Sparing those that have no cost yet saves writes.
        candidates.sort(Comparator.comparing((PodView pod) -> !pod.ready())
                .thenComparingLong(rank)
                .thenComparing(DeletionCosts::carriesOurs)
                .thenComparing(PodView::name));
        var marked = new HashSet<String>();
        var zonesKept = new HashSet<>(kept.stream().map(zoneOf).toList());
        for (PodView pod : candidates) {
            if (zonesKept.add(zoneOf.apply(pod))) {
                kept.add(pod);
            } else {
                marked.add(pod.uid());
            }
        }
        var nodesKept = new HashSet<>(kept.stream().map(PodView::nodeName).toList());
        for (PodView pod : candidates) {
            if (nodesKept.size() < FEWEST_NODES_KEPT && nodesKept.add(pod.nodeName())) {
                marked.remove(pod.uid());
            }
        }
        int[] unaided = nodesLeft(replicas, Set.of(), rank);
        for (PodView pod : candidates) {
            int[] left = nodesLeft(replicas, marked, rank);
            if (IntStream.range(0, left.length).allMatch(size -> left[size] >= unaided[size])) {
                break;
            }
            if (nodesKept.add(pod.nodeName())) {
                marked.remove(pod.uid());
            }
        }
        int[] left = nodesLeft(replicas, marked, rank);
        return IntStream.range(0, left.length).allMatch(size -> left[size] >= unaided[size]) ? marked : Set.of();
    }

    /**
     * For each size, on how few nodes a scale-down may leave the pods. After the cost, a ReplicaSet goes by how many of its pods
     * a node had when it began, and then by age, which is as good as chance.
     */
    private static int[] nodesLeft(List<PodView> replicas, Set<String> marked, ToLongFunction<PodView> rank) {
        var nodes = new HashSet<String>();
        return replicas.stream()
                .sorted(Comparator.comparing((PodView pod) -> marked.contains(pod.uid()))
                        .thenComparingLong(rank)
                        .thenComparing(pod -> String.valueOf(pod.nodeName())))
                .mapToInt(pod -> {
                    nodes.add(String.valueOf(pod.nodeName()));
                    return nodes.size();
                })
                .toArray();
    }
}
