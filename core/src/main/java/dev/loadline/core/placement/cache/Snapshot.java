package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.pod.PodView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes at one moment. A what-if is another snapshot laid over this one: it shares every node that it does not
 * change, and can change nothing in the cache. So ranking one takes no lock, except to look up a pod's relatives.
 */
public final class Snapshot {
    private final Base base;

    /** In the places of the base; null where a node is left out. */
    private final List<@Nullable NodeInfo> nodes;

    /** The pods that what-ifs have added, by {@link PodIndex#sphereOf}. */
    private final Map<String, List<PodInfo>> added;

    private record Base(
            Map<String, Integer> places,
            List<NodeInfo> nodes,
            Function<PodView, Collection<PodInfo>> relatedTo,
            Forecaster forecaster,
            Instant now) {}

    /** A pod that counts somewhere. {@code node} is absent if that node is not known. */
    public record Placed(PodInfo info, @Nullable NodeInfo node) {
        public PodView pod() {
            return info.pod();
        }

        public boolean bound() {
            return info.bound();
        }

        /** Whether it is on its way with no terms, and may land on any node. */
        public boolean unsteered() {
            return info.stage() == PodInfo.Stage.UNSTEERED;
        }

        /** The scheduler spreads no pod away from one that is being deleted. */
        public boolean isSelected(String namespace, Selector selector) {
            return !pod().deleting() && pod().namespace().equals(namespace) && selector.matches(pod().labels());
        }

        /** How many of them each node has, by its name. */
        public static Map<String, Integer> countByNode(Stream<Placed> pods) {
            return pods.flatMap(other -> Stream.ofNullable(other.node()))
                    .collect(Collectors.toMap(NodeInfo::name, node -> 1, Integer::sum));
        }
    }

    Snapshot(
            Map<String, Integer> places,
            List<NodeInfo> nodes,
            Function<PodView, Collection<PodInfo>> relatedTo,
            Forecaster forecaster,
            Instant now) {
        this(new Base(places, nodes, relatedTo, forecaster, now), Collections.unmodifiableList(nodes), Map.of());
    }

    private Snapshot(Base base, List<@Nullable NodeInfo> nodes, Map<String, List<PodInfo>> added) {
        this.base = base;
        this.nodes = nodes;
        this.added = added;
    }

    public Instant now() {
        return base.now();
    }

    public Forecaster forecaster() {
        return base.forecaster();
    }

    public List<NodeInfo> nodes() {
        var present = new ArrayList<NodeInfo>(nodes.size());
        for (NodeInfo node : nodes) {
            if (node != null) {
                present.add(node);
            }
        }
        return present;
    }

    public Optional<NodeInfo> node(@Nullable String name) {
        return Optional.ofNullable(base.places().get(name)).map(nodes::get);
    }

    /** What the stats of its node hold of a pod: nothing, if they know neither it nor its workload. */
    public CpuAndMemory measured(PodView pod) {
        return node(pod.nodeName())
                .flatMap(node -> node.pods().stream()
                        .filter(other -> other.isOf(pod))
                        .findFirst()
                        .map(node.forecast().measuredPods()::of))
                .orElse(CpuAndMemory.NONE);
    }

    /** The same for every pod, by its UID. */
    public Map<String, CpuAndMemory> measuredByUid() {
        var uses = new HashMap<String, CpuAndMemory>();
        nodes().forEach(node -> node.pods()
                .forEach(podInfo -> uses.put(
                        podInfo.pod().uid(), node.forecast().measuredPods().of(podInfo))));
        return uses;
    }

    /** Every pod that may bear on where this one goes, and perhaps others. */
    public List<Placed> relatedTo(PodView pod) {
        var related = new LinkedHashSet<PodInfo>();
        base.relatedTo().apply(pod).forEach(other -> asItCountsHere(other).ifPresent(related::add));
        added.forEach((sphere, others) -> {
            if (PodIndex.bearsOn(sphere, pod)) {
                others.forEach(other -> asItCountsHere(other).ifPresent(related::add));
            }
        });
        return related.stream()
                .map(other -> new Placed(other, node(other.nodeName()).orElse(null)))
                .toList();
    }

    /** As if that pod did not count, since a pod must not crowd itself out. */
    public Snapshot without(PodInfo podInfo) {
        return changing(podInfo.nodeName(), podInfo::equals, null);
    }

    /** As if the pod had gone, though its node's stats still hold its load. */
    public Snapshot without(PodView pod) {
        return changing(pod.nodeName(), other -> other.isOf(pod), null);
    }

    /** As if the pod had ended, and its load with it. */
    public Snapshot ended(PodView pod) {
        NodeInfo node = node(pod.nodeName()).orElse(null);
        PodInfo gone = node == null
                ? null
                : node.pods().stream()
                        .filter(other -> other.isOf(pod))
                        .findFirst()
                        .orElse(null);
        if (node == null || gone == null) {
            return this;
        }
        List<PodInfo> rest =
                node.pods().stream().filter(other -> !other.isOf(pod)).toList();
        return replacing(node.name(), forecaster().nodeInfo(node.snapshot().without(gone), rest, now()), added);
    }

    /** The node as it would be with only these pods bound to it. No snapshot holds it. */
    public NodeInfo holding(NodeInfo node, List<PodView> pods) {
        return forecaster()
                .nodeInfo(
                        node.snapshot(),
                        pods.stream()
                                .map(pod -> new PodInfo(pod, node.name(), PodInfo.Stage.BOUND, Instant.EPOCH))
                                .toList(),
                        now());
    }

    /** As if the pod, which stays on its node, had changed to this. */
    public Snapshot changed(PodView pod) {
        return changing(
                pod.nodeName(),
                other -> other.isOf(pod),
                new PodInfo(pod, String.valueOf(pod.nodeName()), PodInfo.Stage.BOUND, pod.startedAt()));
    }

    /** As if a new pod had been sent to the node, or bound to it. */
    public Snapshot with(PodView pod, String nodeName, boolean bound) {
        return changing(
                nodeName,
                other -> false,
                new PodInfo(pod, nodeName, bound ? PodInfo.Stage.BOUND : PodInfo.Stage.SENT, now()));
    }

    public Snapshot withoutNode(String name) {
        return node(name).isEmpty() ? this : replacing(name, null, added);
    }

    private Snapshot changing(@Nullable String nodeName, Predicate<PodInfo> goes, @Nullable PodInfo comes) {
        return node(nodeName)
                .map(node -> {
                    List<PodInfo> pods = Stream.concat(
                                    node.pods().stream().filter(goes.negate()), Stream.ofNullable(comes))
                            .toList();

                    return replacing(
                            node.name(),
                            forecaster().nodeInfo(node.snapshot(), pods, now()),
                            comes == null ? added : addedWith(comes));
                })
                .orElse(this);
    }

    private Map<String, List<PodInfo>> addedWith(PodInfo podInfo) {
        String sphere = PodIndex.sphereOf(podInfo.pod());
        var pods = new ArrayList<>(added.getOrDefault(sphere, List.of()));
        pods.add(podInfo);
        var more = new HashMap<>(added);
        more.put(sphere, pods);
        return more;
    }

    private Snapshot replacing(String name, @Nullable NodeInfo node, Map<String, List<PodInfo>> allAdded) {
        var next = new ArrayList<@Nullable NodeInfo>(nodes);
        next.set(Objects.requireNonNull(base.places().get(name)), node);
        return new Snapshot(base, next, allAdded);
    }

    @SuppressWarnings("ReferenceEquality") // A node that no what-if has changed is the base's own.
    private Optional<PodInfo> asItCountsHere(PodInfo podInfo) {
        Integer place = base.places().get(podInfo.nodeName());
        if (place == null || nodes.get(place) == base.nodes().get(place)) {
            return Optional.of(podInfo);
        }
        return node(podInfo.nodeName()).stream()
                .flatMap(node -> node.pods().stream())
                .filter(other -> other.equals(podInfo) || other.isOf(podInfo.pod()))
                .findFirst();
    }
}
