package dev.loadline.core.disruption;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The one way to evict a pod: rehearse it, store it, and only then ask for it. Guards and moves both go through here. */
public class Evictor {
    private final EvictionHistory history = new EvictionHistory();
    private final List<Consumer<EvictionHistory.Entry>> listeners = new CopyOnWriteArrayList<>();
    private final NodeCache cluster;
    private final Collection<NodeState> withEvictions;
    private final EvictionApi api;
    private final InstantSource clock;

    public Evictor(NodeCache cluster, EvictionApi api, InstantSource clock) {
        this.cluster = cluster;
        this.api = api;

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
        if (dryRun.result() != Result.DONE) {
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
        Reply stored = store(Objects.requireNonNull(node.stats()), entry);
        return stored.result() == Result.GONE
                ? Optional.empty()
                : Optional.of(new Reply(stored.result(), "it could not be stored first: " + stored.detail()));
    }

    /** For a pod whose eviction is reserved. */
    public Reply evict(PodView pod) {
        return api.evict(pod);
    }

    /** Stores the end of a move, or only remembers it if the node has gone. False if it must be tried again. */
    public synchronized boolean update(String node, Eviction entry) {
        StatsView stats = cluster.node(node).map(NodeState::stats).orElse(null);
        return stats == null
                ? history.add(node, entry, clock.instant())
                : store(stats, entry).result() == Result.DONE;
    }

    private Reply store(StatsView stats, Eviction entry) {
        Reply reply = api.store(
                stats,
                history.toStore(stats.name(), entry).stream()
                        .map(Eviction::toApi)
                        .toList());
        if (reply.result() == Result.DONE) {
            history.add(stats.name(), entry, clock.instant());
        }
        return reply;
    }
}
