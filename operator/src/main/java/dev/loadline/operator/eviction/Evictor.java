package dev.loadline.operator.eviction;

import dev.loadline.operator.cluster.NodeCache;
import dev.loadline.operator.cluster.node.NodeState;
import dev.loadline.operator.cluster.pod.PodView;
import dev.loadline.operator.cluster.stats.StatsView;
import dev.loadline.operator.cluster.stats.StatsView.Eviction;
import dev.loadline.operator.eviction.EvictionApi.Reply;
import dev.loadline.operator.eviction.EvictionApi.Result;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The one way to evict a pod: rehearse it, store it, and only then ask for it. Guards and moves both go through here. */
@Singleton
public class Evictor {
    private final EvictionHistory history = new EvictionHistory();
    private final List<Consumer<EvictionHistory.Entry>> listeners = new CopyOnWriteArrayList<>();
    private final NodeCache cluster;
    private final Collection<NodeState> withEvictions;
    private final EvictionApi api;
    private final EvictionStore store;
    private final Clock clock;

    public Evictor(NodeCache cluster, EvictionApi api, EvictionStore store, Clock clock) {
        this.cluster = cluster;
        this.api = api;
        this.store = store;
        this.clock = clock;
        withEvictions = cluster.nodesWhere(
                node -> node.stats() != null && !node.stats().evictions().isEmpty());
    }

    public EvictionHistory history() {
        return history;
    }

    /** The listener hears, on any thread, of what another replica or an earlier leader has stored. */
    public void onLearned(Consumer<EvictionHistory.Entry> listener) {
        listeners.add(listener);
    }

    /** Brings the history up to date with the stats objects. */
    public synchronized void learn() {
        history.learn(withEvictions, clock.instant())
                .forEach(entry -> listeners.forEach(listener -> listener.accept(entry)));
    }

    /**
     * Stores an eviction before it is made, so that a leader that dies in between has evicted too little and not too much.
     * The dry run before that keeps a pod behind a budget from using up a turn.
     *
     * @return {@code EVICTED} if it is stored and the pod may go; empty if things have changed, and it must be decided again
     */
    public synchronized Optional<Reply> reserve(NodeState node, PodView pod, Eviction entry, BooleanSupplier leads) {
        Reply dryRun = api.dryRun(pod);
        if (dryRun.result() != Result.EVICTED) {
            return Optional.of(dryRun);
        }
        // Guards and moves decide on threads of their own, so what they share is checked again under this lock.
        Instant now = clock.instant();
        boolean overtaken = !history.paceAllowsAnother(now)
                || history.isBeingMoved(pod)
                || (entry.move() != null && history.guardJustTookFrom(pod, now));
        if (overtaken || !leads.getAsBoolean()) {
            return Optional.empty();
        }
        try {
            store(Objects.requireNonNull(node.stats()), entry);
            return Optional.of(dryRun);
        } catch (KubernetesClientException e) {
            return e.getCode() == HttpURLConnection.HTTP_CONFLICT
                    ? Optional.empty()
                    : Optional.of(new Reply(Result.FAILED, "it could not be stored first: " + e.getMessage()));
        }
    }

    /** For a pod whose eviction is reserved. */
    public Reply evict(PodView pod) {
        return api.evict(pod);
    }

    /** Stores the end of a move, or only remembers it if the node has gone. False if it must be tried again. */
    public synchronized boolean update(String node, Eviction entry) {
        try {
            cluster.node(node)
                    .map(NodeState::stats)
                    .ifPresentOrElse(stats -> store(stats, entry), () -> history.add(node, entry, clock.instant()));
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
            return false;
        }
    }

    private void store(StatsView stats, Eviction entry) {
        cluster.refreshStats(store.store(stats, history.toStore(stats.name(), entry)));
        history.add(stats.name(), entry, clock.instant());
    }
}
