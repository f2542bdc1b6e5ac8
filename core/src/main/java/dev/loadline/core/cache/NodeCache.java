package dev.loadline.core.cache;

import dev.loadline.api.LoadPolicySpec;
import dev.loadline.api.NodeMonitorSpec;
import dev.loadline.core.common.FieldReader;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.node.NodeViews;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.policy.MonitorReader;
import dev.loadline.core.model.policy.NodeAssignment;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.PolicyReader;
import dev.loadline.core.model.policy.PolicySelector;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsViews;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes, their stats, policies and monitors, as immutable views. Every replica has one, and reads take no lock. */
public class NodeCache {
    private static final System.Logger LOG = System.getLogger(NodeCache.class.getName());

    /** Called under the cluster's lock, so it must be quick. {@code before} or {@code after} is absent as a node comes or goes. */
    public interface Listener {
        void changed(@Nullable NodeState before, @Nullable NodeState after);
    }

    private final InstallOptions install;
    private final InstantSource clock;
    private final Map<String, NodeState> nodes = new ConcurrentHashMap<>();
    private final Map<String, StatsView> stats = new ConcurrentHashMap<>();
    private final Map<String, Policy> policies = new ConcurrentHashMap<>();
    private final Map<String, Monitor> monitors = new ConcurrentHashMap<>();
    private final Map<String, List<String>> deviceDrivers = new HashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final List<Consumer<String>> nameListeners = new CopyOnWriteArrayList<>();
    private final StoredStatuses policyStatuses = new StoredStatuses();
    private final StoredStatuses monitorStatuses = new StoredStatuses();
    private final WriteReplies nodeReplies = new WriteReplies();
    private final WriteReplies statsReplies = new WriteReplies();
    private PolicySelector policySelector;
    private boolean policiesMissing;

    public NodeCache(InstallOptions install, InstantSource clock) {
        this.install = install;
        this.clock = clock;
        policySelector = new PolicySelector(List.of(), List.of(), install.fallAfter());
    }

    public InstallOptions install() {
        return install;
    }

    /** The listener first hears of every node that is already known. */
    public synchronized void listen(Listener listener) {
        nodes.values().forEach(state -> listener.changed(null, state));
        listeners.add(listener);
    }

    public Collection<NodeState> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    /** A live view, for a loop that must not visit every node. The test may depend on nothing but the node's state. */
    public Collection<NodeState> nodesWhere(Predicate<NodeState> test) {
        Map<String, NodeState> matching = new ConcurrentHashMap<>();
        listen((before, after) -> {
            if (after != null && test.test(after)) {
                matching.put(after.name(), after);
            } else if (before != null) {
                matching.remove(before.name());
            }
        });
        return Collections.unmodifiableCollection(matching.values());
    }

    /** A live count of the nodes by a key, which may depend on nothing but the node's state. No count is zero. */
    public <K> Map<K, Integer> nodeCountsBy(Function<NodeState, K> key) {
        Map<K, Integer> counts = new ConcurrentHashMap<>();
        listen((before, after) -> {
            K from = before == null ? null : key.apply(before);
            K to = after == null ? null : key.apply(after);
            if (to != null && !to.equals(from)) {
                counts.merge(to, 1, Integer::sum);
            }
            if (from != null && !from.equals(to)) {
                counts.computeIfPresent(from, (same, count) -> count == 1 ? null : count - 1);
            }
        });
        return Collections.unmodifiableMap(counts);
    }

    public Optional<NodeState> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    public Optional<Policy> policy(String name) {
        return Optional.ofNullable(policies.get(name));
    }

    public StoredStatuses policyStatuses() {
        return policyStatuses;
    }

    public StoredStatuses monitorStatuses() {
        return monitorStatuses;
    }

    public Optional<Monitor> monitor(String name) {
        return Optional.ofNullable(monitors.get(name));
    }

    /** The listener gets the name of each node or stats object whose view changes, comes or goes. */
    public void onChange(Consumer<String> listener) {
        nameListeners.add(listener);
    }

    /** Of every node and stats object. */
    public Set<String> names() {
        return Stream.concat(nodes.keySet().stream(), stats.keySet().stream()).collect(Collectors.toSet());
    }

    /** The stats object of that name, if it belongs to no node that exists now. */
    public Optional<StatsView> orphan(String name) {
        return Optional.ofNullable(stats.get(name))
                .filter(view -> node(name).map(NodeState::stats).isEmpty());
    }

    public synchronized void putNode(Node node) {
        if (!nodeReplies.overtook(node, clock.instant())) {
            storeNode(node);
        }
    }

    private void storeNode(Node node) {
        NodeView view = NodeViews.of(node)
                .withDeviceDrivers(deviceDrivers.getOrDefault(node.getMetadata().getName(), List.of()));
        NodeState known = nodes.get(view.name());
        update(
                view,
                known != null && known.node().labels().equals(view.labels())
                        ? known.assignment()
                        : policySelector.assign(view.labels()));
    }

    /** They may be known before their node is. */
    synchronized void setDeviceDrivers(String name, List<String> drivers) {
        deviceDrivers.compute(name, (same, before) -> drivers.isEmpty() ? null : drivers);
        node(name)
                .filter(state -> !state.node().deviceDrivers().equals(drivers))
                .ifPresent(state -> update(state.node().withDeviceDrivers(drivers), state.assignment()));
    }

    public synchronized void removeNode(String name) {
        nodeReplies.forget(name);
        NodeState before = nodes.remove(name);
        if (before != null) {
            announce(before, null);
            changed(name);
        }
    }

    public synchronized void putStats(GenericKubernetesResource object) {
        if (!statsReplies.overtook(object, clock.instant())) {
            storeStats(object);
        }
    }

    private void storeStats(GenericKubernetesResource object) {
        String name = object.getMetadata().getName();
        StatsView known = stats.get(name);
        StatsView view = StatsViews.of(object, known, clock.instant());
        stats.put(view.name(), view);
        node(name).ifPresent(state -> update(state.node(), state.assignment()));
        if (orphan(name).isPresent()) {
            changed(name);
        }
    }

    public synchronized void removeStats(String name) {
        statsReplies.forget(name);
        stats.remove(name);
        node(name).ifPresentOrElse(state -> update(state.node(), state.assignment()), () -> changed(name));
    }

    /** Takes in the reply to a write, without waiting for the watch, unless the node has gone meanwhile. */
    public synchronized void refreshNode(Node node) {
        NodeState known = nodes.get(node.getMetadata().getName());
        if (known != null && nodeReplies.isNews(node, known.node().resourceVersion(), clock.instant())) {
            storeNode(node);
        }
    }

    /** As {@link #refreshNode}. */
    public synchronized void refreshStats(GenericKubernetesResource object) {
        StatsView known = stats.get(object.getMetadata().getName());
        if (known != null && statsReplies.isNews(object, known.resourceVersion(), clock.instant())) {
            storeStats(object);
        }
    }

    public synchronized void putPolicy(GenericKubernetesResource object) {
        String name = object.getMetadata().getName();
        long generation = generationOf(object);
        Policy policy;
        try {
            policy = PolicyReader.read(
                    name,
                    generation,
                    spec(object, LoadPolicySpec.class),
                    install.allowEviction(),
                    install.allowMoves());
        } catch (IllegalArgumentException e) {
            policy = PolicyReader.unreadable(name, generation, String.valueOf(e.getMessage()));
        }
        if (!Objects.equals(policies.put(name, policy), policy)) {
            reassign();
        }
        policyStatuses.put(object, generation);
    }

    public synchronized void removePolicy(String name) {
        policyStatuses.remove(name);
        policies.remove(name);
        reassign();
    }

    public synchronized void setPoliciesMissing(boolean missing) {
        if (missing != policiesMissing) {
            policiesMissing = missing;
            reassign();
        }
    }

    public synchronized void putMonitor(GenericKubernetesResource object) {
        String name = object.getMetadata().getName();
        Monitor monitor;
        try {
            monitor = MonitorReader.read(name, generationOf(object), spec(object, NodeMonitorSpec.class), install);
        } catch (IllegalArgumentException e) {
            monitor = MonitorReader.unreadable(name, generationOf(object), String.valueOf(e.getMessage()));
        }
        monitor = monitor.created(
                PodViews.time(object.getMetadata().getCreationTimestamp()).orElse(Instant.EPOCH));
        if (!monitor.equals(monitors.put(name, monitor))) {
            reassign();
        }
        monitorStatuses.put(object, generationOf(object));
    }

    public synchronized void removeMonitor(String name) {
        monitorStatuses.remove(name);
        monitors.remove(name);
        reassign();
    }

    private static long generationOf(HasMetadata object) {
        return Objects.requireNonNullElse(object.getMetadata().getGeneration(), 0L);
    }

    private void reassign() {
        policySelector = new PolicySelector(policies.values(), monitors.values(), install.fallAfter());
        nodes.values()
                .forEach(state ->
                        update(state.node(), policySelector.assign(state.node().labels())));
    }

    private void update(NodeView node, NodeAssignment assignment) {
        StatsView view = stats.get(node.name());
        boolean inherited =
                view != null && view.ownerUid() != null && !view.ownerUid().equals(node.uid());
        boolean dryRun = install.observeOnly() || assignment.policy().dryRun();
        NodeMode mode = dryRun || policiesMissing ? NodeMode.DRY_RUN : NodeMode.ACTIVE;
        var after = new NodeState(
                node,
                inherited ? null : view,
                assignment,
                node.ignored() ? NodeMode.IGNORED : mode,
                policiesMissing && !dryRun && !node.ignored());
        NodeState before = nodes.put(node.name(), after);
        announce(before, after);
        if (!nameListeners.isEmpty() && !after.equals(before)) {
            changed(node.name());
        }
    }

    private void changed(String name) {
        nameListeners.forEach(listener -> listener.accept(name));
    }

    private void announce(@Nullable NodeState before, @Nullable NodeState after) {
        for (Listener listener : listeners) {
            try {
                listener.changed(before, after);
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.ERROR, "A listener failed on one node", e);
            }
        }
    }

    private static <T> T spec(GenericKubernetesResource object, Class<T> type) {
        return FieldReader.read("spec", object.getAdditionalProperties().get("spec"), type);
    }
}
