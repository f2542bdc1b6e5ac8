package dev.loadline.operator.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.operator.kube.EventRecorder;
import dev.loadline.operator.kube.LeaderElection;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jboss.logging.Logger;

/** Follows what is stored of evictions: lists what another leader did, and warns of entries that are skipped. */
@Singleton
record EvictionLog(
        LeaderElection election, DecisionLog decisions, ClusterState cluster, EventRecorder events, Clock clock) {
    private static final Logger LOG = Logger.getLogger(EvictionLog.class);

    void start(@Observes StartupEvent event, NodeCache nodes) {
        nodes.listen((before, after) -> {
            List<Eviction> known = before == null ? List.of() : before.evictions();
            if (after != null && !after.evictions().equals(known)) {
                after.evictions().stream()
                        .filter(eviction -> !known.contains(eviction))
                        .forEach(eviction -> warnIfSkipped(after, eviction));
                if (before == null || before.stats() == null || !election.isLeader()) {
                    EvictionRecord.of(List.of(after), clock.instant()).entries().stream()
                            .filter(entry -> !known.contains(entry.eviction()))
                            .forEach(this::list);
                }
            }
        });
    }

    private void warnIfSkipped(NodeState node, Eviction eviction) {
        EvictionRecord.problemOf(eviction, clock.instant()).ifPresent(problem -> {
            String message = "Skipping the entry for %s/%s in status.evictions of the NodeResourceStats %s: %s"
                    .formatted(eviction.namespace(), eviction.pod(), node.name(), problem);
            LOG.warn(message);
            events.warningOnce(
                    EventRecorder.node(node.name(), node.node().uid()), message, "EvictionRecordSkipped", message);
        });
    }

    /** The leader stores an eviction just before it asks for it, so this replica cannot know the answer. */
    private void list(EvictionRecord.Entry entry) {
        Eviction eviction = entry.eviction();
        Decision.Pod pod = podOf(eviction, cluster.pods());
        StoredMove move = eviction.move();
        if (move == null) {
            decisions.add(new Decision(
                    eviction.at(),
                    Decision.Kind.EVICTION,
                    entry.node(),
                    eviction.namespace() + "/" + eviction.pod(),
                    "The leader asked for its eviction, for a breach of a guard",
                    false,
                    pod.evictedFor(null)));
        } else {
            decisions.add(
                    MoveReporter.decision(entry.node(), eviction, "", move.evicted() ? pod.evictedFor(null) : pod));
        }
    }

    /** Only an open move stores its pod's UID. A pod of that name that was made since is another. */
    static Decision.Pod podOf(Eviction eviction, PodCache pods) {
        StoredMove move = eviction.move();
        String uid = move != null && !move.uid().isEmpty()
                ? move.uid()
                : pods.pod(eviction.namespace(), eviction.pod())
                        .filter(pod -> pod.createdAt().isBefore(eviction.at().truncatedTo(ChronoUnit.SECONDS)))
                        .map(PodView::uid)
                        .orElse(Decision.Pod.GONE);
        return new Decision.Pod(uid, eviction.workload()).on(move == null ? null : move.to());
    }
}
