package dev.loadline.core.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The one way to evict a pod: rehearse it, store it, and only then ask for it. Guards and moves both go through here. */
public record Evictor(ClusterState cluster, EvictionApi api) {

    public PastEvictions past() {
        return new PastEvictions(cluster.evictions().get());
    }

    /**
     * Stores an eviction before it is made, so that a leader that dies in between has evicted too little and not too much.
     * The dry run before that keeps a pod behind a budget from using up a turn.
     *
     * @return {@code DONE} if it is stored and the pod may go; empty if things have changed, and it must be decided again
     */
    public synchronized Optional<Reply> reserve(NodeState node, PodView pod, Eviction entry, BooleanSupplier leads) {
        Reply dryRun = api.dryRun(pod);
        if (dryRun.result() != Result.DONE) {
            return Optional.of(dryRun);
        }
        // Guards and moves decide on threads of their own, so what they share is checked again under this lock.
        Instant now = cluster.clock().instant();
        PastEvictions past = past();
        boolean overtaken = !past.paceAllowsAnother(now)
                || past.isBeingMoved(pod)
                || (entry.move() != null && past.guardJustTookFrom(pod, now));
        if (overtaken || !leads.getAsBoolean()) {
            return Optional.empty();
        }
        Reply stored = store(Objects.requireNonNull(node.stats()), entry);
        return stored.result() == Result.GONE
                ? Optional.empty()
                : Optional.of(new Reply(stored.result(), "it could not be stored first: " + stored.detail()));
    }

    /** Stores the end of a move. False if it must be tried again. */
    public synchronized boolean update(String node, Eviction entry) {
        return cluster.nodes()
                .node(node)
                .map(NodeState::stats)
                .filter(stats -> store(stats, entry).result() == Result.DONE)
                .isPresent();
    }

    private Reply store(StatsView stats, Eviction entry) {
        return api.store(
                stats,
                past().toStore(stats.name(), entry).stream()
                        .map(Eviction::toApi)
                        .toList());
    }
}
