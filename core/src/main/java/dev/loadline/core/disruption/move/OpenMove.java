package dev.loadline.core.disruption.move;

import dev.loadline.api.Durations;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.Destinations;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MoveRules;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.model.stats.StoredMove;
import dev.loadline.core.model.stats.StoredMove.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one move. Its next step follows from what is stored and from the pods as they are, so any leader
 * finishes or undoes it.
 */
public final class OpenMove {
    /** How long a replacement must be Ready at least, whatever its {@code minReadySeconds}. */
    private static final Duration LEAST_READY = Duration.ofSeconds(15);

    /** How long an autoscaler gets to bring a node. */
    private static final Duration NODE_TIMEOUT = Duration.ofMinutes(10);

    /** Past the time for the first step and the watch's lag, a pod that is as it was has not been touched. */
    private static final Duration START_SHOWS_WITHIN = PastEvictions.MOVE_LEEWAY.plusSeconds(10);

    private final String node;
    private final Eviction record;
    private final StoredMove move;
    private final ControllerId controller;
    private final MoveFacts facts;
    private final Duration readyTimeout;
    private final Instant now;

    public OpenMove(EvictionRecord.Entry entry, MoveFacts facts, Duration readyTimeout) {
        this.facts = facts;
        this.readyTimeout = readyTimeout;
        node = entry.node();
        record = entry.eviction();
        move = Objects.requireNonNull(record.move());
        controller = ControllerId.parse(record.namespace(), move.controller());
        now = facts.cluster().clock().instant();
    }

    /** The record of a move whose first step is due at that time. */
    public static Eviction record(Move move, MoveFacts facts, int strikes, Instant at) {
        PodView pod = move.pod();
        var controller = ControllerId.of(pod);
        List<PodView> own = facts.podsOf(pod.namespace(), pod.workloadOrName()).stream()
                .filter(controller::owns)
                .toList();
        // By the API server's clock, as the replacement's own time will be.
        Instant newest = own.stream()
                .map(PodView::createdAt)
                .max(Comparator.naturalOrder())
                .orElse(pod.createdAt());
        // Other pods come and go meanwhile, so half of the foreseen fall will do.
        double coolsTo = move.by().stream()
                .mapToDouble(
                        resource -> (resource.percentIn(move.fromBefore()) + resource.percentIn(move.fromAfter())) / 2)
                .max()
                .orElse(100);
        var stored = new StoredMove(
                Outcome.OPEN,
                move.by().stream().map(Resource::signal).toList(),
                pod.uid(),
                controller.kindAndName(),
                move.to(),
                (int) Math.round(move.toAfter().cpuPercent()),
                (int) Math.round(move.toAfter().memoryPercent()),
                (int) own.stream().filter(OpenMove::isReady).count(),
                Math.max(0, countOn(move.from(), own) - 1),
                move.replacesFirst() ? newest : null,
                (int) Math.min(100, Math.ceil(coolsTo)),
                null);
        return new Eviction(
                pod.namespace(), pod.name(), pod.workloadOrName(), at.truncatedTo(ChronoUnit.MILLIS), strikes, stored);
    }

    /** Absent once it has ended, or been told to. */
    public Optional<PodView> pod() {
        return facts.cluster()
                .pods()
                .pod(record.namespace(), record.pod())
                .filter(pod -> pod.uid().equals(move.uid()) && pod.active());
    }

    public MoveStep next() {
        PodView pod = pod().orElse(null);
        if (pod == null) {
            return move.replacedAfter() == null ? afterEviction() : afterItsEnd();
        }
        if (pod.detached()) {
            return whileDetached(pod);
        }
        if (now.isBefore(record.at())) {
            return MoveStep.WAIT;
        }
        if (!now.isAfter(record.at().plus(PastEvictions.MOVE_LEEWAY))) {
            return new MoveStep.Start(pod);
        }
        return now.isBefore(record.at().plus(START_SHOWS_WITHIN))
                ? MoveStep.WAIT
                : new MoveStep.End(Outcome.ABANDONED, "");
    }

    /** The pods that its controller has made since the move began. More than one, if it has been scaled up meanwhile. */
    public List<PodView> replacements() {
        Instant after = Objects.requireNonNullElse(move.replacedAfter(), Instant.MAX);
        return ownPods().stream().filter(pod -> pod.createdAt().isAfter(after)).toList();
    }

    private MoveStep whileDetached(PodView pod) {
        ControllerState wanted = facts.controller(controller).orElse(null);
        Duration minReady = Collections.max(
                List.of(LEAST_READY, wanted == null || wanted.minReady() == null ? Duration.ZERO : wanted.minReady()));
        List<PodView> replacements = replacements();
        boolean proven = wanted != null
                && ownPods().stream().filter(OpenMove::isReady).count() >= wanted.replicas()
                && replacements.stream().filter(PodView::active).allMatch(next -> hasBeenReadyFor(next, minReady));
        // A replacement that waits for a node gets its time to start on top of that wait.
        Instant deadline = record.at()
                .plus(move.needsNode() ? NODE_TIMEOUT : Duration.ZERO)
                .plus(waitsForNode(replacements) ? Duration.ZERO : readyTimeout.plus(minReady));
        return interruption(pod, wanted)
                .<MoveStep>map(why -> new MoveStep.End(Outcome.ABANDONED, why))
                .or(() -> failure(pod, wanted, replacements, proven).map(why -> new MoveStep.End(Outcome.UNDONE, why)))
                .orElseGet(() -> {
                    if (proven) {
                        return new MoveStep.Evict(pod, now.isAfter(deadline));
                    }
                    return now.isAfter(deadline)
                            ? new MoveStep.End(Outcome.UNDONE, timeout(replacements, minReady))
                            : MoveStep.WAIT;
                });
    }

    /** A cause to undo the move that says nothing against its workload. */
    private Optional<String> interruption(PodView pod, @Nullable ControllerState wanted) {
        NodeState from = facts.cluster().nodes().node(node).orElse(null);
        return MoveRules.veto(pod, from, facts)
                .map(Obstacle::why)
                .or(() -> when(
                        from == null
                                || !from.makesMoves()
                                || !facts.cluster().nodes().install().replaceFirst(),
                        "such moves were turned off"))
                .or(() -> when(
                        wanted != null && (wanted.rollingOut() || wanted.replicas() == 0),
                        "a rollout of %s began, or it was scaled to zero".formatted(record.workload())))
                .or(() -> when(
                        replacements().stream()
                                .flatMap(next -> facts.cluster().nodeOf(next).stream())
                                .anyMatch(to -> to.node().draining()),
                        "its replacement's node is cordoned, or an autoscaler has marked it for removal"));
    }

    private Optional<String> failure(
            PodView pod, @Nullable ControllerState wanted, List<PodView> replacements, boolean proven) {
        if (wanted != null && wanted.refusal() != null && replacements.isEmpty()) {
            return Optional.of("its replacement was refused: " + wanted.refusal());
        }
        return replacements.stream()
                .filter(next -> !next.deleting())
                .flatMap(next ->
                        faultOf(next, pod, proven)
                                .map(fault -> "its replacement %s %s".formatted(next.name(), fault))
                                .stream())
                .findFirst();
    }

    /** The foreseen node is judged only at the end, when the burst of a start is over. */
    private Optional<String> faultOf(PodView next, PodView pod, boolean proven) {
        String landed = next.nodeName();
        return when(next.phase().finished() || next.health().restarts() > 0, "crashed")
                .or(() -> when(landed == null && next.health().unschedulable() && !move.needsNode(), "fits on no node"))
                .or(() -> when(node.equals(landed), "landed on the same node"))
                .or(() -> landed == null || (landed.equals(move.to()) && !proven)
                        ? Optional.empty()
                        : Destinations.faultOfLanding(
                                        pod,
                                        next,
                                        facts.cluster().placement().snapshot(now),
                                        facts.cluster().listers())
                                .map(fault -> "landed on %s, %s".formatted(landed, fault)));
    }

    private String timeout(List<PodView> replacements, Duration minReady) {
        if (waitsForNode(replacements)) {
            return "no node came for its replacement in " + Durations.format(NODE_TIMEOUT);
        }
        return "its replacement, or another replica, was not Ready for %s within %s"
                .formatted(Durations.format(minReady), Durations.format(readyTimeout.plus(minReady)));
    }

    /** Whoever ended the pod, the move has gone well if a replacement serves. */
    private MoveStep afterItsEnd() {
        return replacements().stream().anyMatch(OpenMove::isReady)
                ? new MoveStep.End(Outcome.READY, "")
                : new MoveStep.End(Outcome.ABANDONED, "something else ended the pod");
    }

    /** A replacement has no link to a pod that was evicted first, so this goes by counts. */
    private MoveStep afterEviction() {
        List<PodView> own = ownPods();
        if (countOn(node, own) > move.staying()) {
            return new MoveStep.End(Outcome.RETURNED, "its replacement landed on the same node");
        }
        long ready =
                own.stream().filter(pod -> isReady(pod) || hasDoneItsWork(pod)).count();
        int wanted = controller.isJob()
                ? move.ready()
                : facts.controller(controller).map(ControllerState::replicas).orElse(move.ready());
        if (ready < wanted && now.isBefore(record.at().plus(readyTimeout))) {
            return MoveStep.WAIT;
        }
        // What a scale-up still lacks is not the move's fault.
        return ready >= Math.min(wanted, move.ready())
                ? new MoveStep.End(Outcome.READY, "")
                : new MoveStep.End(
                        Outcome.PENDING, "no replacement became Ready in time; see the events of its controller");
    }

    private List<PodView> ownPods() {
        return facts.podsOf(record.namespace(), record.workload()).stream()
                .filter(pod -> controller.owns(pod) && !pod.detached())
                .toList();
    }

    /** A node's clock may be behind, so it counts from the move's start at the earliest. */
    private boolean hasBeenReadyFor(PodView pod, Duration time) {
        return facts.cluster()
                .pods()
                .bound(pod)
                .map(PodCache.Bound::readySince)
                .filter(since -> !now.isBefore(
                        Collections.max(List.of(since, record.at())).plus(time)))
                .isPresent();
    }

    /** A Job's replacement may finish between two looks. */
    private boolean hasDoneItsWork(PodView pod) {
        return pod.phase() == PodPhase.SUCCEEDED && node.equals(pod.disruption().movedFrom());
    }

    private boolean waitsForNode(List<PodView> replacements) {
        return move.needsNode() && replacements.stream().allMatch(next -> next.nodeName() == null);
    }

    private static int countOn(String node, List<PodView> pods) {
        return (int) pods.stream()
                .filter(pod -> pod.active() && node.equals(pod.nodeName()))
                .count();
    }

    private static boolean isReady(PodView pod) {
        return pod.active() && pod.ready();
    }

    private static Optional<String> when(boolean holds, String why) {
        return holds ? Optional.of(why) : Optional.empty();
    }
}
