package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.HostPort;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.stats.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One node and the pods that count on it, with running totals. A pod can be seen before its node. */
public final class NodeInfo {
    public static final String ZONE = "topology.kubernetes.io/zone";
    private static final String HOST = "kubernetes.io/hostname";

    private final String name;
    private final Set<NodeInfo> unsettled;
    private final List<PodInfo> pods = new ArrayList<>();
    private final List<HostPort> hostPorts = new ArrayList<>();
    private final Map<String, Long> otherRequested = new HashMap<>();
    private List<String> extendedResources = List.of();
    private CpuAndMemory scoredRequests = CpuAndMemory.NONE;
    private @Nullable NodeSnapshot snapshot;
    private @Nullable NodeForecast forecast;

    // Every ranking asks these of every node, and here they cost one fetch from memory in place of several.
    private boolean schedulable;
    private boolean tainted;
    private boolean overloaded;
    private @Nullable String zone;
    private @Nullable String host;
    private @Nullable Map<String, String> lastNodeSelector;
    private boolean lastSelected;

    // The same, from the latest forecast.
    private int freeSlots;
    private int stayingPods;
    private double squaredSwings;
    private double spareCores;
    private double spareBytes;
    private double measuredLoad;

    /** It keeps itself in {@code unsettled} while it is known and its forecast is missing or will lapse. */
    NodeInfo(String name, Set<NodeInfo> unsettled) {
        this.name = name;
        this.unsettled = unsettled;
    }

    public String name() {
        return name;
    }

    public boolean known() {
        return snapshot != null;
    }

    public NodeSnapshot snapshot() {
        return Objects.requireNonNull(snapshot, name);
    }

    public NodeView node() {
        return snapshot().node();
    }

    public @Nullable Sample sample() {
        return snapshot == null ? null : snapshot.sample();
    }

    void update(@Nullable NodeSnapshot next) {
        snapshot = next == null ? null : next.following(snapshot);
        extendedResources = snapshot == null ? List.of() : snapshot.node().extendedResources();
        schedulable = snapshot != null
                && snapshot.node().schedulable()
                && !snapshot.node().ignored();
        tainted = snapshot != null && !snapshot.node().taints().isEmpty();
        overloaded = snapshot != null && snapshot.overloaded();
        zone = label(ZONE);
        host = label(HOST);
        lastNodeSelector = null;
        invalidate();
    }

    /** Ready, uncordoned and not ignored. */
    public boolean schedulable() {
        return schedulable;
    }

    public boolean tainted() {
        return tainted;
    }

    public boolean overloaded() {
        return overloaded;
    }

    /** Gives null if the node lacks the label, or is not known. */
    public static Function<NodeInfo, @Nullable String> domainReader(String topologyKey) {
        return switch (topologyKey) {
            case ZONE -> node -> node.zone;
            case HOST -> node -> node.host;
            default -> node -> node.label(topologyKey);
        };
    }

    private @Nullable String label(String key) {
        return snapshot == null ? null : snapshot.node().labels().get(key);
    }

    /** By the pod's node selector and required node affinity. */
    public boolean selectedBy(PodConstraints constraints) {
        Map<String, String> selector = constraints.nodeSelector();
        if (!selector.isEmpty() && !selector.equals(lastNodeSelector)) {
            lastNodeSelector = selector;
            lastSelected = constraints.selectorMatches(node());
        }
        return (selector.isEmpty() || lastSelected)
                && (constraints.requiredNodes().isEmpty() || NodeTerm.allow(constraints.requiredNodes(), node()));
    }

    List<PodInfo> pods() {
        return pods;
    }

    void add(PodInfo podInfo) {
        pods.add(podInfo);
        PodResources resources = podInfo.pod().resources();
        scoredRequests = scoredRequests.plus(resources.scoredRequests());
        hostPorts.addAll(resources.hostPorts());
        resources.otherRequests().forEach((resource, amount) -> otherRequested.merge(resource, amount, Long::sum));
        invalidate();
    }

    void remove(PodInfo podInfo) {
        pods.remove(podInfo);
        PodResources resources = podInfo.pod().resources();
        scoredRequests = scoredRequests.minus(resources.scoredRequests());
        resources.hostPorts().forEach(hostPorts::remove);
        resources.otherRequests().forEach((resource, amount) -> otherRequested.merge(resource, -amount, Long::sum));
        invalidate();
    }

    /** The total of {@link PodResources#scoredRequests}. */
    public CpuAndMemory scoredRequests() {
        return scoredRequests;
    }

    public List<String> extendedResources() {
        return extendedResources;
    }

    public boolean uses(HostPort port) {
        return hostPorts.stream().anyMatch(port::clashesWith);
    }

    public long otherFree(String resource) {
        return node().otherAllocatable().getOrDefault(resource, 0L) - otherRequested.getOrDefault(resource, 0L);
    }

    /** Kept between calls, so that ranking a node does not cost a pass over its pods. */
    public NodeForecast forecast(Forecaster forecaster, Instant now) {
        return forecast != null && now.isBefore(forecast.validUntil())
                ? forecast
                : keep(forecaster.forecastOf(this, now));
    }

    /** Takes the forecast as current. */
    public NodeForecast keep(NodeForecast next) {
        forecast = next;
        setUnsettled(!next.validUntil().equals(Instant.MAX));
        freeSlots = next.freeSlots();
        stayingPods = next.stayingPods();
        squaredSwings = next.squaredSwings();
        CpuAndMemory spare = next.unrequestedForAnyPod();
        spareCores = spare.cores();
        spareBytes = spare.bytes();
        measuredLoad = next.loadWith(0, 0);
        return next;
    }

    /** As of the last call of {@link #forecast}, like the five below. */
    public int freeSlots() {
        return freeSlots;
    }

    public int stayingPods() {
        return stayingPods;
    }

    public double squaredSwings() {
        return squaredSwings;
    }

    /** What any pod may request here. A given pod may have more. */
    public double spareCores() {
        return spareCores;
    }

    public double spareBytes() {
        return spareBytes;
    }

    /** No pod makes the node's load lower than this. */
    public double measuredLoad() {
        return measuredLoad;
    }

    public void invalidate() {
        forecast = null;
        setUnsettled(known());
    }

    private void setUnsettled(boolean is) {
        if (is) {
            unsettled.add(this);
        } else {
            unsettled.remove(this);
        }
    }
}
