package dev.loadline.operator.state;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.NamespaceView;
import dev.loadline.operator.model.PodView;
import dev.loadline.operator.place.Catalog;
import dev.loadline.operator.place.HintScope;
import dev.loadline.operator.place.NodeFacts;
import dev.loadline.operator.place.PlacementSettings;
import dev.loadline.operator.place.Placer;
import dev.loadline.operator.place.Ranking;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Connects the placement engine to the cluster's nodes and pods, on every replica. It needs no client. */
public final class Placement {
    private final Catalog catalog = new Catalog();
    private final List<Consumer<String>> relabelListeners = new CopyOnWriteArrayList<>();
    private final Cluster cluster;
    private final Pods pods;
    private final HintScope scope;
    private final Clock clock;
    private final Placer placer;

    /**
     * Why a pod is where it is.
     *
     * @param pod holds the hint that it was given
     * @param ranking as it would be now, with every node either ranked or ruled out
     */
    public record Explanation(PodView pod, boolean optedIn, Ranking ranking) {}

    public Placement(PlacementSettings settings, HintScope scope, Cluster cluster, Pods pods, Clock clock) {
        this.cluster = cluster;
        this.pods = pods;
        this.scope = scope;
        this.clock = clock;
        this.placer = new Placer(settings, catalog);
    }

    /** Call once. Pods come first, so that the stats can be matched to them. */
    public void follow() {
        pods.listen((before, after) -> {
            if (after != null) {
                placer.podChanged(after, clock.instant());
            } else if (before != null) {
                placer.podRemoved(before);
            }
        });
        cluster.listen((before, after) -> {
            if (after != null) {
                placer.nodeChanged(NodeFacts.of(after), clock.instant());
            } else if (before != null) {
                placer.nodeRemoved(before.name());
            }
        });
    }

    public Placer placer() {
        return placer;
    }

    public Catalog catalog() {
        return catalog;
    }

    public boolean optedIn(PodView pod) {
        return scope.covers(pod, catalog.namespace(pod.namespace()));
    }

    /** Absent if there is no such pod. Has no side effects. */
    public Optional<Explanation> explain(String namespace, String name) {
        return pods.pod(namespace, name)
                .map(pod -> new Explanation(pod, optedIn(pod), placer.explain(pod, clock.instant())));
    }

    public void putNamespace(Namespace namespace) {
        NamespaceView after = CatalogViews.of(namespace);
        String before = catalog.namespace(after.name()).labels().get(Keys.HINTS);
        catalog.put(after);
        if (!Objects.equals(before, after.labels().get(Keys.HINTS))) {
            relabelListeners.forEach(listener -> listener.accept(after.name()));
        }
    }

    /** The listener gets the name of each namespace whose {@link Keys#HINTS} label changes. */
    public void onNamespaceRelabelled(Consumer<String> listener) {
        relabelListeners.add(listener);
    }
}
