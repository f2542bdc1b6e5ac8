package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeSnapshot;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.usage.WorkloadUsageHistory;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Connects the placement engine to the cluster's nodes and pods, on every replica. It needs no client. */
public final class Placement {
    private final Listers listers = new Listers();
    private final List<Consumer<String>> relabelListeners = new CopyOnWriteArrayList<>();
    private final TimeShare explanations = new TimeShare(System::nanoTime, LockSupport::parkNanos);
    private final NodeCache cluster;
    private final PodCache pods;
    private final HintScope scope;
    private final WorkloadUsageHistory usage;
    private final InstantSource clock;
    private final PlacementEngine engine;

    /**
     * Why a pod is where it is.
     *
     * @param pod holds the hint that it was given
     * @param ranking as it would be now, with every node either ranked or ruled out
     */
    public record Explanation(PodView pod, boolean optedIn, Ranking ranking) {}

    public Placement(
            PlacementSettings settings, HintScope scope, NodeCache cluster, PodCache pods, InstantSource clock) {
        this(
                settings,
                scope,
                cluster,
                pods,
                new WorkloadUsageHistory(settings.warmUp(), WorkloadUsageHistory.DEFAULT_CAPACITY),
                clock);
    }

    public Placement(
            PlacementSettings settings,
            HintScope scope,
            NodeCache cluster,
            PodCache pods,
            WorkloadUsageHistory usage,
            InstantSource clock) {
        this.usage = usage;
        this.cluster = cluster;
        this.pods = pods;
        this.scope = scope;
        this.clock = clock;
        this.engine = new PlacementEngine(settings, listers, usage);
    }

    /** Call once. Pods come first, so that the stats can be matched to them. */
    public void follow() {
        pods.listen((before, after) -> {
            usage.podChanged(before, after);
            if (after != null) {
                engine.podChanged(after, clock.instant());
                engine.refreshForecast(after.nodeName(), clock.instant());
            } else if (before != null) {
                engine.podRemoved(before);
                engine.refreshForecast(before.nodeName(), clock.instant());
            }
        });
        cluster.listen((before, after) -> {
            if (after != null) {
                engine.nodeChanged(NodeSnapshot.of(after), clock.instant());
                engine.evictionsChanged(
                        after.name(),
                        after.stats() == null ? List.of() : after.stats().evictions());
            } else if (before != null) {
                engine.nodeRemoved(before.name());
            }
        });
    }

    public PlacementEngine engine() {
        return engine;
    }

    /** What has been learned of workloads, their swings included. */
    public WorkloadUsageHistory usage() {
        return usage;
    }

    public Listers listers() {
        return listers;
    }

    public boolean optedIn(PodView pod) {
        return scope.covers(pod, listers.namespace(pod.namespace()));
    }

    /** Absent if there is no such pod. Has no side effects. It may wait, to leave the engine's lock to admissions. */
    public Optional<Explanation> explain(String namespace, String name) {
        return pods.pod(namespace, name).map(pod -> {
            Supplier<Ranking> snapshot = explanations.run(() -> engine.explain(pod, clock.instant()));
            return new Explanation(pod, optedIn(pod), snapshot.get());
        });
    }

    /** {@link PlacementEngine#replace}, but it may wait, to leave the engine's lock to admissions. */
    public Replacement replace(PodView pod, List<Replacement.Planned> planned, Instant now) {
        return explanations.run(() -> engine.replace(pod, planned, now));
    }

    public void putNamespace(Namespace namespace) {
        NamespaceView after = NamespaceView.of(namespace);
        String before = listers.namespace(after.name()).labels().get(Keys.HINTS);
        listers.put(after);
        if (!Objects.equals(before, after.labels().get(Keys.HINTS))) {
            relabelListeners.forEach(listener -> listener.accept(after.name()));
        }
    }

    /** The listener gets the name of each namespace whose {@link Keys#HINTS} label changes. */
    public void onNamespaceRelabelled(Consumer<String> listener) {
        relabelListeners.add(listener);
    }
}
