package dev.loadline.operator.placement.annotation;

import dev.loadline.core.ClusterState;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Ranking;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.kube.CacheEventSource;
import dev.loadline.operator.kube.LeaderElection;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Annotates the opted-in pods that the webhook did not, and gives pods advice while their node is overloaded.
 * Neither steers a pod. Every replica notes which pods are due, and the leader writes. The SDK knows a pod by its UID.
 */
@Singleton
public class PodHintReconciler implements ConfigurableReconciler<Pod> {
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(4);

    private static final Duration WHILE_STOPPED = Duration.ofSeconds(10);

    private enum Cause {
        /** Opted in when first seen, and yet with no annotation. */
        UNSEEN,
        OPTED_IN_LATER,
        /** It was told that there is no hint, and there may be one by now. */
        NO_HINT_YET,
        /** Its node has turned overloaded, or has cooled. */
        NODE_CHANGED
    }

    /** {@code paced} says that the task has waited for its turn under the write rate. */
    private record Task(String namespace, String name, Cause cause, int attempts, Instant due, boolean paced) {
        Task again(Instant now) {
            Instant later = now.plus(ExponentialBackoff.of(FIRST_WAIT, attempts + 1, LONGEST_WAIT));
            return new Task(namespace, name, Cause.NO_HINT_YET, attempts + 1, later, false);
        }

        Task pacedUntil(Instant turn) {
            return new Task(namespace, name, cause, attempts, turn, true);
        }
    }

    private final Map<String, Task> tasksByUid = new ConcurrentHashMap<>();
    private final CacheEventSource<Pod> queue = new CacheEventSource<>(Pod::new);
    private final ClusterInformers informers;
    private final ClusterState cluster;
    private final WriteGate gate;
    private final LeaderElection election;
    private final MissedPods missed;
    private final PodAnnotationWriter annotations;
    private final Clock clock;

    PodHintReconciler(
            ClusterInformers informers,
            ClusterState cluster,
            WriteGate gate,
            LeaderElection election,
            MissedPods missed,
            PodAnnotationWriter annotations,
            Clock clock) {

        this.cluster = cluster;
        this.gate = gate;
        this.election = election;
        this.missed = missed;
        this.annotations = annotations;
        this.clock = clock;
        this.informers = informers;
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<Pod> controller) {
        queue.configure(controller, Duration.ofHours(1));
    }

    @Override
    public List<EventSource<?, Pod>> prepareEventSources(EventSourceContext<Pod> context) {
        return queue.attach(context, () -> informers.whenHinting(this::start));
    }

    @Override
    public UpdateControl<Pod> reconcile(Pod named, Context<Pod> context) {
        String uid = named.getMetadata().getName();
        Task task = tasksByUid.get(uid);
        if (task == null || !election.isLeader()) {
            return UpdateControl.noUpdate();
        }
        if (!gate.allows(Write.POD_ANNOTATION)) {
            return UpdateControl.<Pod>noUpdate().rescheduleAfter(WHILE_STOPPED);
        }
        Instant now = clock.instant();
        Task next = task.due().isAfter(now) ? task : run(uid, task, now);
        // Unless the task was dropped or replaced meanwhile.
        tasksByUid.computeIfPresent(uid, (key, current) -> current.equals(task) ? next : current);
        return next == null
                ? UpdateControl.noUpdate()
                : UpdateControl.<Pod>noUpdate()
                        .rescheduleAfter(Duration.between(now, next.due()).plusMillis(1));
    }

    private void start() {
        cluster.pods().listen(this::podChanged);
        cluster.nodes().listen(this::nodeChanged);
        cluster.listers()
                .onNamespaceRelabelled(namespace ->
                        cluster.pods().inNamespace(namespace).forEach(pod -> enqueue(pod, Cause.OPTED_IN_LATER)));
        election.onStartedLeading(() -> tasksByUid.keySet().forEach(queue::enqueue));
    }

    private void podChanged(@Nullable PodView before, @Nullable PodView after) {
        if (after == null) {
            String uid = Objects.requireNonNull(before).uid();
            tasksByUid.remove(uid);
            queue.forget(uid);
            return;
        }
        PodHint hint = after.hint();
        if (hint != null && hint.id() != null) {
            missed.noteAdmitted(after);
        }
        if (before != null && !after.hintedNodes().isEmpty() && !Objects.equals(before.hint(), hint)) {
            tasksByUid.remove(after.uid());
        }
        if (!seenByLoadline(after)) {
            enqueue(after, before == null ? Cause.UNSEEN : Cause.OPTED_IN_LATER);
        } else if (after.nodeName() == null) {
            enqueue(after, Cause.NO_HINT_YET);
        } else if (after.advised() || (before != null && before.advised())) {
            // The node may have changed again during the write, or while no operator ran.
            enqueue(after, Cause.NODE_CHANGED);
        }
    }

    private void nodeChanged(@Nullable NodeState before, @Nullable NodeState after) {
        if (before != null && after != null && after.overloaded() != before.overloaded()) {
            cluster.pods().onNode(after.name()).forEach(pod -> enqueue(pod, Cause.NODE_CHANGED));
        }
    }

    private void enqueue(PodView pod, Cause cause) {
        var task = new Task(pod.namespace(), pod.name(), cause, 0, clock.instant(), false);
        if (needsWork(pod, cause)
                && tasksByUid.putIfAbsent(pod.uid(), cause == Cause.NO_HINT_YET ? task.again(task.due()) : task)
                        == null) {
            queue.enqueue(pod.uid());
        }
    }

    private boolean needsWork(PodView pod, Cause cause) {
        if (pod.deleting()
                || pod.phase().finished()
                || pod.annotationsFull()
                || !(pod.advised() || cluster.optedIn(pod))) {
            return false;
        }
        return switch (cause) {
            case UNSEEN, OPTED_IN_LATER -> !seenByLoadline(pod);
            case NO_HINT_YET -> pod.hintedNodes().isEmpty();
            case NODE_CHANGED -> seenByLoadline(pod) && pod.advised() != onOverloadedNode(pod);
        };
    }

    private boolean onOverloadedNode(PodView pod) {
        return cluster.nodeOf(pod).filter(NodeState::overloaded).isPresent();
    }

    private static boolean seenByLoadline(PodView pod) {
        return pod.hint() != null && !pod.hint().reason().isEmpty();
    }

    /** Returns what is left to do. */
    private @Nullable Task run(String uid, Task task, Instant now) {
        PodView pod = cluster.pods().pod(task.namespace(), task.name()).orElse(null);
        if (pod == null || !pod.uid().equals(uid) || !needsWork(pod, task.cause())) {
            return null;
        }
        boolean wasMissed = task.cause() == Cause.UNSEEN && missed.shouldHaveBeenAdmitted(pod);
        if (!task.paced()) {
            return task.pacedUntil(now.plus(annotations.reserveTurn(wasMissed)));
        }
        if (task.cause() == Cause.NODE_CHANGED) {
            switchAdvice(pod, now);
            return null;
        }
        Ranking ranking = cluster.placement().advise(pod, now);
        if (task.cause() != Cause.NO_HINT_YET || !ranking.nodes().isEmpty()) {
            annotations.write(
                    pod, HintUpdates.hint(ranking.named(), ranking.reasonNotApplied(because(task.cause(), wasMissed))));
        }
        if (wasMissed) {
            missed.report(pod);
        }
        boolean mayGetOne = pod.nodeName() == null || ranking.outcome() == Ranking.Outcome.NO_STATS;
        return ranking.nodes().isEmpty() && mayGetOne ? task.again(now) : null;
    }

    private void switchAdvice(PodView pod, Instant now) {
        PodHint hint = Objects.requireNonNull(pod.hint());
        if (pod.advised()) {
            annotations.write(pod, HintUpdates.restoring(hint));
        } else {
            Ranking ranking = cluster.placement().advise(pod, now);
            annotations.write(
                    pod,
                    HintUpdates.advice(hint, ranking.named(), ranking.advice(Objects.requireNonNull(pod.nodeName()))));
        }
    }

    private static String because(Cause cause, boolean wasMissed) {
        return switch (cause) {
            case UNSEEN -> wasMissed ? "the webhook missed this pod" : "this pod was there before Loadline saw it";
            case OPTED_IN_LATER -> "this pod was opted in after it was created";
            default -> "there was none when this pod was created";
        };
    }
}
