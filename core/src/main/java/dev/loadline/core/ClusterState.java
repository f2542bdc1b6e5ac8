package dev.loadline.core;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.NodeDevices;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.sizing.Advisor;
import dev.loadline.core.sizing.PodSize;
import dev.loadline.core.sizing.Sizing;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.core.usage.UsageLearner;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * All that is known of a cluster, wired in the one way that the operator, the plugin and the benchmarks share. They put
 * objects into the caches, call {@link #follow}, and ask.
 */
public record ClusterState(
        NodeCache nodes,
        PodCache pods,
        Listers listers,
        WorkloadUsageHistory usage,
        StoredWorkloads workloads,
        Sizing sizing,
        Placement placement,
        HintScope scope,
        Supplier<EvictionRecord> evictions,
        InstantSource clock) {

    public static ClusterState of(
            InstallOptions install,
            PlacementSettings settings,
            HintScope scope,
            WorkloadSettings workloads,
            InstantSource clock) {
        return over(new NodeCache(install, clock), new PodCache(clock), settings, scope, workloads, clock);
    }

    /**
     * For a program that may need no more than these two caches. Memory holds more workloads than are stored, so that a light
     * one can grow into the stored ones.
     */
    public static ClusterState over(
            NodeCache nodes,
            PodCache pods,
            PlacementSettings settings,
            HintScope scope,
            WorkloadSettings workloads,
            InstantSource clock) {
        var listers = new Listers();
        NodeDevices.follow(listers, nodes);
        var usage = new WorkloadUsageHistory(
                settings.warmUp(), Math.max(WorkloadUsageHistory.DEFAULT_CAPACITY, 2 * workloads.maxObjects()));
        Collection<NodeState> withEvictions =
                nodes.nodesWhere(node -> !node.evictions().isEmpty());
        var stored = new StoredWorkloads(usage, new Advisor(workloads.minHistory(), listers), workloads.maxObjects());
        return new ClusterState(
                nodes,
                pods,
                listers,
                usage,
                stored,
                new Sizing(workloads.allowResize(), workloads.minHistory(), nodes, pods, listers, stored::storedAdvice),
                new Placement(settings, nodes, pods.owners(), listers, usage),
                scope,
                () -> EvictionRecord.of(withEvictions, clock.instant()),
                clock);
    }

    /** Starts learning and placement. Call it once, when the caches are full: a sample is matched to the pods known then. */
    public void follow() {
        var learner = new UsageLearner(usage, pods, placement.settings().warmUp());
        pods.listen((before, after) -> {
            Instant now = clock.instant();
            learner.podChanged(before, after, now);
            if (after != null) {
                placement.podChanged(
                        after, pods.bound(after).map(PodCache.Bound::since).orElse(now), now);
            } else if (before != null) {
                placement.podRemoved(before, now);
            }
        });

        usage.followJobs(pods.owners());
        nodes.listen((before, after) -> {
            Instant now = clock.instant();
            if (after != null) {
                placement.nodeChanged(after, learner.nodeChanged(before, after, now), now);
            } else if (before != null) {
                placement.nodeRemoved(before.name());
            }
        });
    }

    public boolean optedIn(PodView pod) {
        return scope.covers(pod, listers.namespace(pod.namespace()));
    }

    /** The hint that a pod like this one would get now. */
    public Hint explain(PodView pod) {
        Hint hint = placement.explain(pod, clock.instant());
        return optedIn(pod) ? hint : hint.withheld("it is not opted in");
    }

    /** Why the pod requests what it does, and what keeps its CPU from following its use. Empty if resizing has nothing to do with it. */
    public List<String> explainSize(PodView pod) {
        if (!sizing.allowed() && !pod.sizing().isSized()) {
            return List.of();
        }
        PodSize size = sizing.sizer(clock.instant()).size(pod);
        var sentences = new ArrayList<>(size.sentences());
        switch (pod.sizing().resize()) {
            case DEFERRED -> sentences.add("A rise waits for room on its node.");
            case INFEASIBLE -> sentences.add("Its kubelet has refused a rise, so it runs on with what it had.");
            case UNSUPPORTED ->
                sentences.addAll(
                        pod.ready() && sizing.covers(pod)
                                ? List.of("Its node cannot resize in place, so only new pods are sized.")
                                : List.of());
            case POSSIBLE -> {
                NodeView node = nodeOf(pod).map(NodeState::node).orElse(null);
                if (node != null && !size.changes().stream().allMatch(change -> node.resizes(change.resource()))) {
                    sentences.add("Its node has swap, so its memory request changes only when it is recreated.");
                }
            }
        }
        workloads.storedAdvice(WorkloadId.orNamespace(pod)).stream()
                .flatMap(advice -> advice.whyNotLean().stream())
                .findFirst()
                .ifPresent(sentences::add);
        return sentences;
    }

    /** Absent if the pod is on no node that is known. */
    public Optional<NodeState> nodeOf(PodView pod) {
        return Optional.ofNullable(pod.nodeName()).flatMap(nodes::node);
    }
}
