package dev.loadline.cli.report;

import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.SchedulerFilters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How many nodes each pool needs for some requests. As an autoscaler that consolidates would, it drains the least requested
 * node into the fullest ones of its pool, for as long as the scheduler's filters find every pod a place.
 */
final class Consolidation {
    private static final String PINNED = "pods that may not be evicted";
    private static final String CONSTRAINTS = "placement constraints";
    private static final String ROOM = "room";
    private static final double TOLERANCE = 1e-6;

    private final Snapshot state;
    private final Listers listers;
    private final Map<String, Bin> bins = new HashMap<>();
    private final Map<String, Bin> binsByPodUid = new HashMap<>();
    private final List<NodeInfo> remaining = new ArrayList<>();

    /** {@code boundBy} is what keeps it from being fewer. */
    record Need(int nodes, String boundBy) {}

    /** A node, with the pods that it would have. */
    private final class Bin {
        NodeInfo node;
        List<PodView> pods;
        boolean drained;

        Bin(NodeInfo node, List<PodView> pods) {
            this.node = node;
            this.pods = pods;
            hold(pods);
        }

        void hold(List<PodView> others) {
            pods = others;
            node = state.holding(node, others);
            others.forEach(pod -> binsByPodUid.put(pod.uid(), this));
        }

        void add(PodView pod) {
            hold(Stream.concat(pods.stream(), Stream.of(pod)).toList());
        }

        double fullness() {
            return shareOf(node.forecast().requested(), node.node());
        }

        /** The largest first. */
        List<PodView> guests() {
            return pods.stream()
                    .filter(pod -> !pod.tiedToNode())
                    .sorted(Comparator.<PodView>comparingDouble(
                                    pod -> -shareOf(pod.resources().requests(), node.node()))
                            .thenComparing(PodView::uid))
                    .toList();
        }

        boolean hasRoomFor(PodView pod) {
            CpuAndMemory wanted = pod.resources().requests();
            return !drained
                    && node.freeSlots() > 0
                    && wanted.cores() <= node.spareCores() + TOLERANCE
                    && wanted.bytes() <= node.spareBytes();
        }
    }

    /** {@code sized} gives a pod as it would be. */
    Consolidation(WholeCluster cluster, UnaryOperator<PodView> sized) {
        state = cluster.state().placement().snapshot(cluster.snapshot().now());
        listers = cluster.state().listers();
        for (NodeInfo node : state.nodes()) {
            List<PodView> pods = cluster.state().pods().onNode(node.name()).stream()
                    .filter(PodView::active)
                    .map(sized)
                    .toList();
            bins.put(node.name(), new Bin(node, pods));
            remaining.add(node);
        }
    }

    /** It is more than the pool has if its pods have grown past it. */
    Need needOf(Pool pool) {
        List<Bin> fullestFirst = pool.nodes().stream()
                .map(node -> Objects.requireNonNull(bins.get(node.name())))
                .sorted(Comparator.<Bin>comparingDouble(bin -> -bin.fullness()).thenComparing(bin -> bin.node.name()))
                .toList();
        var added = new ArrayList<Bin>();
        fullestFirst.forEach(bin -> shedExcess(bin, fullestFirst, added));
        var kept = new HashMap<String, Integer>();
        for (int i = fullestFirst.size() - 1; i >= 0; i--) {
            drain(fullestFirst.get(i), fullestFirst).ifPresent(why -> kept.merge(why, 1, Integer::sum));
        }
        List<Bin> left = Stream.concat(fullestFirst.stream().filter(bin -> !bin.drained), added.stream())
                .toList();
        return new Need(left.size(), boundBy(left, kept));
    }

    private void shedExcess(Bin bin, List<Bin> pool, List<Bin> added) {
        for (PodView pod : bin.fullness() > 1 + TOLERANCE ? bin.guests() : List.<PodView>of()) {
            if (bin.fullness() > 1 + TOLERANCE && !Pinned.is(pod, listers)) {
                bin.hold(bin.pods.stream()
                        .filter(other -> !other.uid().equals(pod.uid()))
                        .toList());
                binsByPodUid.remove(pod.uid());
                place(pod, pool)
                        .or(() -> added.stream()
                                .filter(other -> other.hasRoomFor(pod))
                                .findFirst())
                        .orElseGet(() -> {
                            added.add(new Bin(
                                    bin.node,
                                    bin.pods.stream()
                                            .filter(PodView::tiedToNode)
                                            .toList()));
                            return added.get(added.size() - 1);
                        })
                        .add(pod);
            }
        }
    }

    /** Returns why the node has to stay. */
    private Optional<String> drain(Bin bin, List<Bin> pool) {
        List<PodView> guests = bin.guests();
        if (Pinned.is(bin.node.node()) || guests.stream().anyMatch(pod -> Pinned.is(pod, listers))) {
            return Optional.of(PINNED);
        }
        bin.drained = true;
        remaining.removeIf(node -> node.name().equals(bin.node.name()));
        var before = new HashMap<Bin, List<PodView>>();
        for (PodView pod : guests) {
            Bin target = place(pod, pool).orElse(null);
            if (target == null) {
                String why = pool.stream().anyMatch(other -> other.hasRoomFor(pod))
                                && pod.resources().otherRequests().isEmpty()
                        ? CONSTRAINTS
                        : ROOM;
                before.forEach(Bin::hold);
                bin.hold(bin.pods);
                bin.drained = false;
                remaining.add(bin.node);
                return Optional.of(why);
            }
            before.putIfAbsent(target, target.pods);
            target.add(pod);
        }
        return Optional.empty();
    }

    /** The first node that passes the filters, with every other pod where it would be by now. */
    private Optional<Bin> place(PodView pod, List<Bin> pool) {
        List<NodeInfo> withRoom = pool.stream()
                .filter(bin -> bin.hasRoomFor(pod))
                .map(bin -> bin.node)
                .toList();
        if (withRoom.isEmpty()) {
            return Optional.empty();
        }
        var related = new ArrayList<Placed>();
        for (Placed other : state.relatedTo(pod)) {
            Bin home = binsByPodUid.get(other.pod().uid());
            if (home != null && !home.drained) {
                related.add(new Placed(other.info(), home.node));
            }
        }
        var list = new FeasibleNodes(withRoom, false);
        return SchedulerFilters.keepUsable(list, pod, remaining, related, listers)
                        .isPresent()
                ? Optional.empty()
                : list.first().map(node -> bins.get(node.name()));
    }

    /** The tightest resource, unless most nodes stay for another reason and that resource alone would need fewer. */
    private static String boundBy(List<Bin> left, Map<String, Integer> kept) {
        var nodesNeeded = new TreeMap<String, Double>();
        for (Bin bin : left) {
            NodeView node = bin.node.node();
            CpuAndMemory requested = bin.node.forecast().requested();
            nodesNeeded.merge(
                    "CPU",
                    NodeForecast.share(requested.cores(), node.allocatable().cores()),
                    Double::sum);
            nodesNeeded.merge(
                    "memory",
                    NodeForecast.share(requested.bytes(), node.allocatable().bytes()),
                    Double::sum);
            nodesNeeded.merge("the pod limit", NodeForecast.share(bin.pods.size(), node.maxPods()), Double::sum);
            node.otherAllocatable().forEach((name, amount) -> {
                if (amount > 0) {
                    nodesNeeded.merge(name, 1 - (double) bin.node.otherFree(name) / (double) amount, Double::sum);
                }
            });
        }
        return nodesNeeded.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(tightest -> Stream.of(ROOM, PINNED, CONSTRAINTS)
                        .max(Comparator.comparingInt(why -> kept.getOrDefault(why, 0)))
                        .filter(why -> !why.equals(ROOM) && tightest.getValue() <= left.size() - 1)
                        .orElse(tightest.getKey()))
                .orElse("no pod needs it");
    }

    private static double shareOf(CpuAndMemory amount, NodeView node) {
        return Math.max(
                NodeForecast.share(amount.cores(), node.allocatable().cores()),
                NodeForecast.share(amount.bytes(), node.allocatable().bytes()));
    }
}
