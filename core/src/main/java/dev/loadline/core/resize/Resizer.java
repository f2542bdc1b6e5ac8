package dev.loadline.core.resize;

import dev.loadline.core.ClusterState;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.PodSize;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.core.sizing.Sizer;
import dev.loadline.core.usage.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * Brings running pods to their sizes, in place. It keeps nothing that a new leader would miss: a pod's annotation is written
 * before its first resize, and all else follows from the pods and the stored advice. Used by one thread.
 */
public final class Resizer {
    public static final int PER_PASS = 10;

    /** Finding what is due visits every pod, so with many it is done less often. */
    private static final Duration REST_PER_POD = Duration.ofMillis(3);

    private static final Duration LONGEST_REST = Duration.ofSeconds(30);
    private static final Duration WRITE_SHOWS_WITHIN = Duration.ofSeconds(30);
    private static final Duration FIRST_RETRY = Duration.ofMinutes(1);
    private static final Duration LONGEST_RETRY = Duration.ofHours(1);
    private static final Duration EXPLAINS_EVERY = Duration.ofHours(1);

    private final Map<String, Written> writtenByUid = new HashMap<>();
    private final Map<WorkloadId, Instant> explainedAt = new HashMap<>();
    private final Queue<PodView> due = new ArrayDeque<>();
    private final ClusterState cluster;
    private final ResizeApi api;
    private final ResizeListener listener;
    private Instant plannedAt;
    private Instant nextPlanAt = Instant.MIN;

    /** {@code pod} is as that write has left it. */
    private record Written(PodView pod, Instant at, int refusals) {
        /** Until a write shows, or a refusal has been waited out. */
        boolean holds(PodView seen, Instant now) {
            return refusals > 0
                    ? now.isBefore(at.plus(ExponentialBackoff.of(FIRST_RETRY, refusals, LONGEST_RETRY)))
                    : now.isBefore(at.plus(WRITE_SHOWS_WITHIN)) && !shows(seen);
        }

        private boolean shows(PodView seen) {
            return seen.sizing().isSized() == pod.sizing().isSized()
                    && pod.resources().containers().entrySet().stream()
                            .allMatch(sent -> seen.resources()
                                    .containers()
                                    .getOrDefault(sent.getKey(), sent.getValue())
                                    .requestsAs(sent.getValue().requests()));
        }
    }

    /** {@code turn} counts within its namespace, so that no tenant waits for all of another's pods. */
    private record Turn(PodView pod, int urgency, int turn) {}

    public Resizer(ClusterState cluster, ResizeApi api, ResizeListener listener) {
        this.cluster = cluster;
        this.api = api;
        this.listener = listener;
        plannedAt = cluster.clock().instant();
    }

    /** Call each second. Returns whether more is due. */
    public boolean pass(BooleanSupplier mayWrite) {
        Instant now = cluster.clock().instant();
        if (!mayWrite.getAsBoolean()) {
            due.clear();
            return false;
        }
        Sizer sizer = cluster.sizing().sizer(now);
        if (!now.isBefore(nextPlanAt)) {
            plan(sizer, now);
        }
        for (int i = 0; i < PER_PASS && !due.isEmpty() && mayWrite.getAsBoolean(); i++) {
            PodView planned = due.remove();
            cluster.pods()
                    .pod(planned.namespace(), planned.name())
                    .filter(pod -> pod.uid().equals(planned.uid()))
                    .ifPresent(pod -> write(pod, sizer, now));
        }
        return !due.isEmpty();
    }

    /** Rises that use calls for come first, then falls, and then what is given back, which the falls make room for. */
    private void plan(Sizer sizer, Instant now) {
        writtenByUid
                .values()
                .removeIf(last -> now.isAfter(
                        last.at().plus(last.refusals() > 0 ? LONGEST_RETRY.multipliedBy(2) : WRITE_SHOWS_WITHIN)));
        explainedAt.values().removeIf(at -> now.isAfter(at.plus(EXPLAINS_EVERY)));
        List<PodView> pods = cluster.pods()
                .all()
                .filter(pod -> pod.active()
                        && (pod.sizing().isSized() || cluster.sizing().covers(pod)))
                .toList();
        var turns = new ArrayList<Turn>();
        var taken = new HashMap<List<?>, Integer>();
        for (PodView pod : pods) {
            Written last = writtenByUid.get(pod.uid());
            if (last != null && last.holds(pod, now)) {
                continue;
            }
            PodSize size = sizer.size(pod);
            List<RequestChange> changes = changesTo(pod, size);
            if (!changes.isEmpty() || InPlaceChanges.isRestored(pod)) {
                int urgency = changes.stream()
                        .mapToInt(change -> !change.rises() ? 1 : change.givesBack() ? 2 : 0)
                        .min()
                        .orElse(3);
                turns.add(new Turn(pod, urgency, taken.merge(List.of(urgency, pod.namespace()), 1, Integer::sum)));
            } else if (size.differsFromTemplate()
                    && (size.dryRun()
                            || (pod.sizing().isSized() && !pod.createdAt().isBefore(plannedAt.minusSeconds(1))))) {
                explain(pod, size, now);
            }
        }
        due.clear();
        turns.stream()
                .sorted(Comparator.comparingInt(Turn::urgency).thenComparingInt(Turn::turn))
                .map(Turn::pod)
                .forEach(due::add);
        plannedAt = now;
        nextPlanAt = now.plus(Collections.min(List.of(LONGEST_REST, REST_PER_POD.multipliedBy(pods.size()))));
    }

    private void write(PodView pod, Sizer sizer, Instant now) {
        PodSize size = sizer.size(pod);
        List<RequestChange> changes = changesTo(pod, size);
        if (changes.isEmpty()) {
            if (InPlaceChanges.isRestored(pod)) {
                note(pod, pod.asWritten(), api.keepOriginal(pod, null), now);
            }
            return;
        }
        PodView after = RequestChange.applied(changes, pod);
        Reply reply = after.sizing().original().equals(pod.sizing().original())
                ? Reply.DONE
                : api.keepOriginal(pod, RequestChange.annotationOf(after));
        if (note(pod, after, reply.result() == Result.DONE ? api.resize(pod, changes) : reply, now)) {
            listener.resized(pod, changes);
            explain(after, sizer.size(after), now);
        }
    }

    private boolean note(PodView before, PodView after, Reply reply, Instant now) {
        boolean done = reply.result() == Result.DONE;
        Written last = writtenByUid.get(before.uid());
        writtenByUid.put(
                before.uid(),
                done ? new Written(after, now, 0) : new Written(before, now, last == null ? 1 : last.refusals() + 1));
        if (reply.result() == Result.FAILED) {
            listener.refused(before, reply.detail());
        }
        return done;
    }

    private void explain(PodView pod, PodSize size, Instant now) {
        if (explainedAt.putIfAbsent(WorkloadId.orNamespace(pod), now) == null) {
            listener.explain(
                    pod, size.sentences(), size.dryRun() && !pod.sizing().isSized());
        }
    }

    private List<RequestChange> changesTo(PodView pod, PodSize size) {
        return InPlaceChanges.of(
                pod,
                size,
                cluster.nodeOf(pod).map(NodeState::node).orElse(null),
                node -> cluster.pods().onNode(node.name()).stream().map(this::withRisesOnTheirWay));
    }

    private PodView withRisesOnTheirWay(PodView seen) {
        Written last = writtenByUid.get(seen.uid());
        return last != null
                        && last.refusals() == 0
                        && !last.shows(seen)
                        && last.pod().resources().requests().weight()
                                > seen.resources().requests().weight()
                ? last.pod()
                : seen;
    }
}
