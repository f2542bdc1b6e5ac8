package dev.loadline.core.placement;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.WorkloadOwners;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.placement.NodeRanker.Purpose;
import dev.loadline.core.placement.cache.AssumedPods;
import dev.loadline.core.placement.cache.Forecaster;
import dev.loadline.core.placement.cache.KubeletRejections;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.placement.cache.SchedulerCache;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.score.Strategies;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives hints, and counts the pods that it has sent. Admissions take turns, since each pod of a burst must see those
 * before it. Any other question is put to a snapshot, and makes no admission wait.
 */
public final class Placement {
    private static final int MAX_TURNS = 10_000;

    private final Map<WorkloadId, String> lastRoundRobinNodes = Collections.synchronizedMap(new LruMap<>(MAX_TURNS));
    private final KubeletRejections rejections = new KubeletRejections();
    private final PlacementSettings settings;
    private final WorkloadOwners owners;
    private final Listers listers;
    private final Collection<NodeState> withOpenMoves;
    private final SchedulerCache cache;
    private final AssumedPods assumedPods;
    private volatile List<String> stoppedViews = List.of();

    public Placement(
            PlacementSettings settings,
            NodeCache nodes,
            WorkloadOwners owners,
            Listers listers,
            WorkloadUsageHistory history) {
        this.owners = owners;
        this.settings = settings;
        this.listers = listers;
        withOpenMoves = nodes.nodesWhere(node -> node.evictions().stream().anyMatch(StatsView.Eviction::isOpenMove));
        cache = new SchedulerCache(new Forecaster(settings, listers, history), listers);
        assumedPods = new AssumedPods(cache, rejections, settings);
    }

    public PlacementSettings settings() {
        return settings;
    }

    /** While any view has stopped, the scheduler knows more than we do, and there is no hint. */
    public void setStoppedViews(List<String> views) {
        stoppedViews = views;
    }

    /** {@code revised} are the workloads whose estimates its sample has changed. */
    public void nodeChanged(NodeState node, Set<WorkloadId> revised, Instant now) {
        revised.forEach(workload -> cache.revise(workload, now));
        cache.putNode(NodeSnapshot.of(node), now);
    }

    public void nodeRemoved(String name) {
        cache.removeNode(name);
        rejections.forget(name);
    }

    public synchronized void podChanged(PodView pod, Instant boundSince, Instant now) {
        // Lets round-robin carry on from a pod that another replica hinted.
        if (assumedPods.podChanged(pod, boundSince, now)
                && pod.nodeName() == null
                && !pod.hintedNodes().isEmpty()) {
            Optional.ofNullable(listers.optionsOf(pod).strategy())
                    .flatMap(Strategies::named)
                    .ifPresent(strategy -> takeTurn(pod, strategy.name(), pod.hintedNodes()));
        }
        cache.refresh(pod.nodeName(), now);
    }

    public synchronized void podRemoved(PodView pod, Instant now) {
        assumedPods.forget(pod.uid());
        cache.refresh(pod.nodeName(), now);
    }

    public synchronized Snapshot snapshot(Instant now) {
        assumedPods.expire(now);
        return cache.snapshot(now);
    }

    /**
     * The hint for a pod that is being created. Unless that is only a trial, the pod counts on the best node. One that
     * comes again with the same id, after another webhook has changed it, is counted once.
     */
    public synchronized Hint admit(PodView created, String hintId, boolean trial, Instant now) {
        PodView pod = owners.resolve(created);
        String key = AssumedPods.admissionKey(pod, hintId);
        boolean again = pod.hint() != null
                && hintId.equals(pod.hint().id())
                && !pod.hintedNodes().isEmpty();
        Snapshot state = without(key, snapshot(now));
        String lastTurn = again ? nodeBefore(pod.hintedNodes().get(0), state) : lastTurn(pod);
        Hint hint = hint(pod, rank(state, pod, Purpose.HINT, lastTurn, hintId.hashCode(), CpuAndMemory.NONE), now);
        if (!trial) {
            assumedPods.forget(key);
            if (!listers.overQuota(pod)
                    && assume(pod, key, hint.ranking().named(), !hint.terms().isEmpty(), now)) {
                assumedPods.awaitCreation(key);
                if (!again) {
                    takeTurn(pod, hint.ranking().strategy(), hint.ranking().named());
                }
            }
        }
        return hint;
    }

    /** A pod is being created that cannot be given a hint, so its node is not known. */
    public synchronized void admitUnhinted(PodView pod, String hintId, Instant now) {
        String key = AssumedPods.admissionKey(pod, hintId);
        if (assume(owners.resolve(pod), key, List.of(), false, now)) {
            assumedPods.awaitCreation(key);
        }
    }

    /** Ranks the nodes for a pod that exists, and counts it on the best if it is still to be bound. */
    public synchronized Ranking advise(PodView pod, Instant now) {
        Ranking ranking = rankExisting(pod, Purpose.HINT, now);
        if (!ranking.nodes().isEmpty() && assume(pod, pod.uid(), ranking.named(), false, now)) {
            takeTurn(pod, ranking.strategy(), ranking.named());
        }
        return ranking;
    }

    /** The hint that a pod which exists would get now, with every node either ranked or ruled out. */
    public Hint explain(PodView pod, Instant now) {
        return hint(pod.replacement(now), rankExisting(pod, Purpose.EXPLANATION, now), now);
    }

    /** The hint that the pod's replacement would get in that state. */
    public Hint replace(Snapshot state, PodView pod) {
        return replace(state, pod, new Purpose(HintTerms.MAX_NODES, Purpose.ALL, null, pod.nodeName()));
    }

    /** For an estimate of a rollout: the best node among a sample, its own included, by that strategy unless the pod names one. */
    public Hint replace(Snapshot state, PodView pod, int sampleSize, @Nullable String strategy) {
        return replace(state, pod, new Purpose(1, sampleSize, strategy, null));
    }

    /** Where the scheduler would bind a replacement whose hint has a destination. Its own scores can outweigh the terms. */
    public String foresee(Snapshot state, PodView pod, Hint hint) {
        String hinted = hint.destination().orElseThrow().name();
        return ranker(state, pod.replacement(state.now()))
                .foresee(HintTerms.asIfApplied(hint.ranking(), pod.constraints()), hinted)
                .name();
    }

    /** Whether there is a node that the pod's replacement can run on, however hot. */
    public boolean fitsSomewhere(Snapshot state, PodView pod) {
        return ranker(state, pod.replacement(state.now())).usable().anyMatch(node -> true);
    }

    private NodeRanker ranker(Snapshot state, PodView pod) {
        return new NodeRanker(
                state, pod, listers, new NodeRanker.Query(Purpose.HINT, null, Set.of(), "", 0, CpuAndMemory.NONE));
    }

    private Hint replace(Snapshot state, PodView pod, Purpose purpose) {
        PodView next = pod.replacement(state.now());
        Hint hint = hint(
                next, rank(state, next, purpose, lastTurn(pod), pod.uid().hashCode(), CpuAndMemory.NONE), state.now());
        return hint.ranking().strategy().equals("random")
                ? hint.withheld("its strategy is random, so its node cannot be foreseen")
                : hint;
    }

    /** Whether this replica gives hints and, if a node is named, knows of an open move from it. */
    public boolean steers(@Nullable String awayFrom, Instant now) {
        return stoppedViews.isEmpty()
                && (awayFrom == null
                        || openMoves(now).anyMatch(move -> move.node().equals(awayFrom)));
    }

    /** Whether a new pod gets terms is decided here alone. */
    private Hint hint(PodView pod, Ranking ranking, Instant now) {
        String obstacle = HintTerms.obstacle(pod, settings)
                .or(() -> Optional.ofNullable(ranking.doubt()))
                .orElse(null);
        return new Hint(
                ranking,
                obstacle,
                obstacle == null ? HintTerms.of(ranking, pod.constraints()) : List.of(),
                nodeClosedTo(pod, now));
    }

    private Ranking rankExisting(PodView pod, Purpose purpose, Instant now) {
        Snapshot state;
        Snapshot others;
        synchronized (this) {
            state = snapshot(now);
            others = without(pod.uid(), state);
        }
        return rank(others, pod, purpose, lastTurn(pod), pod.uid().hashCode(), state.measured(pod));
    }

    private Snapshot without(String key, Snapshot state) {
        return assumedPods.podInfo(key).map(state::without).orElse(state);
    }

    private Ranking rank(
            Snapshot state, PodView pod, Purpose purpose, String lastTurn, int seed, CpuAndMemory measured) {
        List<String> stopped = stoppedViews;
        if (!stopped.isEmpty()) {
            String why = "the operator has stopped following " + String.join(", ", stopped);
            return new Ranking(Ranking.Outcome.NO_STATS, "", List.of(), why, List.of(), List.of(), null);
        }
        var query = new NodeRanker.Query(
                purpose,
                nodeClosedTo(pod, state.now()),
                rejections.nodesClosedTo(pod.namespace(), state.now()),
                lastTurn,
                seed,
                measured);
        return new NodeRanker(state, pod, listers, query).rank();
    }

    /** One pod of a workload moves at a time, so there is at most one. */
    private @Nullable String nodeClosedTo(PodView pod, Instant now) {
        return openMoves(now)
                .filter(move -> move.isOf(pod))
                .map(EvictionRecord.Entry::node)
                .findFirst()
                .orElse(null);
    }

    private Stream<EvictionRecord.Entry> openMoves(Instant now) {
        return EvictionRecord.of(withOpenMoves, now).entries().stream()
                .filter(entry -> entry.eviction().isOpenMove());
    }

    /** Returns whether the pod is on its way to a node, and so counts. */
    private boolean assume(PodView pod, String key, List<String> bestNodes, boolean hasTerms, Instant now) {
        boolean onItsWay = pod.nodeName() == null && settings.placedNow(pod);
        if (onItsWay) {
            assumedPods.assume(key, pod, bestNodes, hasTerms, now);
        }
        return onItsWay;
    }

    private String lastTurn(PodView pod) {
        return lastRoundRobinNodes.getOrDefault(WorkloadId.orNamespace(pod), "");
    }

    /** By name, so that a pod that is ranked again keeps its turn. */
    private static String nodeBefore(String nodeName, Snapshot state) {
        return state.nodes().stream()
                .map(NodeInfo::name)
                .filter(name -> name.compareTo(nodeName) < 0)
                .max(Comparator.naturalOrder())
                .orElse("");
    }

    private void takeTurn(PodView pod, String strategy, List<String> bestNodes) {
        if (strategy.equals(Strategies.ROUND_ROBIN.name()) && !bestNodes.isEmpty()) {
            lastRoundRobinNodes.put(WorkloadId.orNamespace(pod), bestNodes.get(0));
        }
    }
}
