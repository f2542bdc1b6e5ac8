package dev.loadline.core.resize;

import dev.loadline.core.ClusterState;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MoveRules;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.sizing.LeanRule;
import dev.loadline.core.sizing.PodSize;
import dev.loadline.core.usage.WorkloadFigures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Adds to the advice what the leader alone can judge, before it is stored: the lean CPU request of a workload that moves can
 * rescue, and why advice is not applied. Make one for each round of writes, and use it on one thread.
 */
public final class ResizingAdvice implements BiFunction<WorkloadFigures, List<ContainerAdvice>, List<ContainerAdvice>> {
    private final ClusterState cluster;
    private final MoveFacts facts;
    private final PastMoves past;
    private final Instant now;

    public ResizingAdvice(ClusterState cluster) {
        this.cluster = cluster;
        facts = new MoveFacts(cluster, id -> cluster.listers().deployments.get(id.namespace(), id.stem()));
        past = PastMoves.of(cluster.evictions().get());
        now = cluster.clock().instant();
    }

    @Override
    public List<ContainerAdvice> apply(WorkloadFigures workload, List<ContainerAdvice> advice) {
        if (!cluster.sizing().allowed()) {
            return advice;
        }
        List<PodView> pods = facts
                .podsOf(workload.workload().namespace(), workload.workload().name())
                .stream()
                .filter(pod ->
                        pod.active() && !pod.detached() && cluster.sizing().covers(pod))
                .toList();
        PodView newest =
                pods.stream().max(Comparator.comparing(PodView::createdAt)).orElse(null);
        if (newest == null) {
            return advice;
        }
        List<ContainerAdvice> stored = cluster.workloads().storedAdvice(workload.workload());
        PodSize size = facts.sizer().size(newest, advice);
        Optional<String> obstacle =
                obstacleToRescue(pods, stored.stream().anyMatch(container -> container.lean() != null));
        var revised = new ArrayList<ContainerAdvice>();
        for (int i = 0; i < advice.size(); i++) {
            ContainerAdvice container = advice.get(i);
            var notes = new ArrayList<>(size.notesOn(container.name()));
            ContainerAdvice.Lean lean = null;
            if (size.requests().stream()
                    .anyMatch(request -> request.isSized()
                            && request.resource() == ResourceName.CPU
                            && request.container().equals(container.name()))) {
                Optional<String> why = obstacle.or(() -> restarts(newest, container.name()));
                why.ifPresent(clause -> notes.add(ContainerAdvice.NOT_LEAN + clause + "."));
                lean = why.isPresent()
                        ? null
                        : LeanRule.next(
                                ContainerAdvice.named(container.name(), stored)
                                        .map(ContainerAdvice::lean)
                                        .orElse(null),
                                workload.containers().get(i),
                                facts.sizer().usableBy(newest).highPercent(),
                                cluster.sizing().minHistory(),
                                now);
            }
            revised.add(container.resized(lean, notes));
        }
        return revised;
    }

    /** A budget allows no eviction while a replica is missing, and that alone does not end lean requests. */
    private Optional<String> obstacleToRescue(List<PodView> pods, boolean isLean) {
        PodView any = pods.get(0);
        boolean whole = facts.podsOf(any.namespace(), any.workloadOrName()).stream()
                .allMatch(pod -> pod.phase().finished() || (pod.ready() && !pod.leaving()));
        return pods.stream()
                .flatMap(pod -> obstacleToRescue(pod).stream())
                .findFirst()
                .or(() -> whole || !isLean
                        ? MoveRules.lackOfRoom(any, facts).map(ResizingAdvice::unmoved)
                        : Optional.empty());
    }

    private Optional<String> obstacleToRescue(PodView pod) {
        if (!facts.sizer().usableBy(pod).rescued()) {
            return Optional.of(
                    "it can run under a policy that lacks rebalance.action: Evict or rebalance.scaleUp: true");
        }
        if (pod.ready() && pod.sizing().resize() == PodSizing.Resize.UNSUPPORTED) {
            return Optional.of("a node that it runs on cannot resize in place");
        }
        return MoveRules.lastingObstacleTo(pod, facts, past, now).map(ResizingAdvice::unmoved);
    }

    private static String unmoved(Obstacle obstacle) {
        return "a pod could not be moved: " + obstacle.why();
    }

    private static Optional<String> restarts(PodView pod, String container) {
        return Optional.ofNullable(pod.sizing().slots().get(container))
                .filter(slot -> slot.restarts().contains(ResourceName.CPU))
                .map(slot -> "its resizePolicy would restart it");
    }
}
