package dev.loadline.core.placement;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.placement.cache.AssumedPods;
import dev.loadline.core.placement.cache.Forecaster;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.placement.cache.PodInfo;
import dev.loadline.core.placement.cache.SchedulerCache;
import dev.loadline.core.placement.score.ReplicaSpread;
import dev.loadline.core.placement.score.Strategies;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The placement engine: told of nodes and pods, it ranks nodes for a pod and counts the pods that it has sent. One lock
 * guards it all, since each pod of a burst must see the ones before it.
 */
public final class PlacementEngine {
    private static final int MAX_TURNS = 10_000;

    private final SchedulerCache cache = new SchedulerCache();
    private final Map<WorkloadId, String> lastRoundRobinNodes = new LruMap<>(MAX_TURNS);
    private final OpenMoves openMoves = new OpenMoves();
    private final PlacementSettings settings;
    private final Listers listers;
    private final Forecaster forecaster;
    private final AssumedPods assumedPods;
    private volatile List<String> stoppedViews = List.of();

    public PlacementEngine(PlacementSettings settings, Listers listers, WorkloadUsageHistory history) {
        this.settings = settings;
        this.listers = listers;
        this.forecaster = new Forecaster(settings, listers, history);
        this.assumedPods = new AssumedPods(cache, settings);
    }

    public PlacementSettings settings() {
        return settings;
    }

    /** While any view has stopped, the scheduler knows more than the engine does, and there is no hint. */
    public void setStoppedViews(List<String> views) {
        stoppedViews = views;
    }

    public synchronized void nodeChanged(NodeSnapshot snapshot, Instant now) {
        Instant previousSeenAt = cache.sampleSeenAt(snapshot.node().name()).orElse(null);
        boolean newSample = !snapshot.sampleSeenAt().equals(previousSeenAt);
        NodeInfo nodeInfo = cache.putNode(snapshot);
        Sample sample = snapshot.sample();
        if (sample != null && newSample) {
            for (WorkloadId revised : forecaster.learn(nodeInfo, sample, previousSeenAt, now)) {
                cache.ofWorkload(revised).stream()
                        .filter(podInfo -> forecaster.isNew(podInfo, now)
                                || podInfo.nodeInfo().sample() == null)
                        .forEach(podInfo -> podInfo.nodeInfo().invalidate());
            }
        }
        // Worked out here, or the first admission after a quiet minute would do it for every node.
        nodeInfo.forecast(forecaster, now);
    }

    public synchronized void nodeRemoved(String name) {
        cache.removeNode(name);
        openMoves.put(name, List.of());
    }

    /** While one of these is an open move, the new pods of its workload are kept off the node. */
    public synchronized void evictionsChanged(String node, List<StatsView.Eviction> evictions) {
        openMoves.put(node, evictions);
    }

    /** The node from which a pod of the same workload is being moved. */
    public synchronized Optional<String> nodeClosedTo(PodView pod, Instant now) {
        return openMoves.nodeClosedTo(pod, now);
    }

    public synchronized boolean knowsOfMoveFrom(String node) {
        return openMoves.anyFrom(node);
    }

    /** Whether the scheduler keeps the pod apart from its replicas by default. */
    public boolean isSpread(PodView pod) {
        return ReplicaSpread.appliesTo(pod, listers);
    }

    public boolean givesHints() {
        return stoppedViews.isEmpty();
    }

    public Duration warmUp() {
        return settings.warmUp();
    }

    public synchronized void podChanged(PodView pod, Instant now) {
        if (assumedPods.podChanged(pod, now) && pod.nodeName() == null) {
            noteHintFromOtherReplica(pod);
        }
    }

    public synchronized void podRemoved(PodView pod) {
        assumedPods.podRemoved(pod);
    }

    /** Call once a pod has come to the node or left it, or the next admission catches up on every such node. */
    public synchronized void refreshForecast(@Nullable String nodeName, Instant now) {
        cache.node(nodeName).ifPresent(node -> node.forecast(forecaster, now));
    }

    /** One pod each of at most so many workloads. */
    public synchronized List<PodView> somePods(int workloads) {
        return cache.somePods(workloads);
    }

    /** Lets round-robin carry on from a pod that another replica hinted. */
    private void noteHintFromOtherReplica(PodView pod) {
        String strategy = listers.optionsOf(pod).strategy();
        if (strategy != null && !pod.hintedNodes().isEmpty()) {
            Strategies.named(strategy)
                    .ifPresent(known ->
                            takeTurn(pod, known.name(), pod.hintedNodes().get(0)));
        }
    }

    /**
     * Ranks the nodes for a pod that is being created and, unless that is only a trial, counts it on the best. A pod
     * that comes again with the same id, after another webhook has changed it, is counted once.
     */
    public synchronized Ranking admit(PodView pod, String hintId, boolean trial, Instant now) {
        String key = AssumedPods.admissionKey(pod, hintId);
        boolean again = pod.hint() != null
                && hintId.equals(pod.hint().id())
                && !pod.hintedNodes().isEmpty();
        String lastTurn = again ? nodeBefore(pod.hintedNodes().get(0)) : lastTurn(pod);
        Ranking ranking =
                rank(pod, key, lastTurn, hintId.hashCode(), false, now).get();
        if (trial) {
            return ranking;
        }
        assumedPods.forget(key);
        if (!listers.overQuota(pod) && assume(pod, key, ranking, now)) {
            assumedPods.awaitCreation(key);
            if (!again) {
                takeTurn(pod, ranking.strategy(), ranking.named().get(0));
            }
        }
        return ranking;
    }

    /** Ranks the nodes for a pod that exists, and counts it on the best if it is still to be bound. */
    public synchronized Ranking advise(PodView pod, Instant now) {
        Ranking ranking = rank(pod, pod.uid(), lastTurn(pod), pod.uid().hashCode(), false, now)
                .get();
        if (assume(pod, pod.uid(), ranking, now)) {
            takeTurn(pod, ranking.strategy(), ranking.named().get(0));
        }
        return ranking;
    }

    /**
     * The whole ranking for a pod that exists, as if it were created now. Changes nothing. Only the filtering and scoring
     * hold the lock, as in an admission: the supplier sorts and words a snapshot of them.
     */
    public synchronized Supplier<Ranking> explain(PodView pod, Instant now) {
        return rank(pod, pod.uid(), lastTurn(pod), pod.uid().hashCode(), true, now);
    }

    /** What the stats of its node hold of a pod: nothing, if they know neither it nor its workload. */
    public synchronized CpuAndMemory measured(PodView pod) {
        return measured(pod.uid());
    }

    /**
     * Ranks the nodes as an admission would just after the eviction of this pod and the planned ones, while they are still
     * terminating. Changes nothing, and holds the lock about as long as an admission does.
     */
    public Replacement replace(PodView pod, List<Replacement.Planned> planned, Instant now) {
        return replaceWithin(Integer.MAX_VALUE, pod, planned, now);
    }

    /** For an estimate: as {@link #replace}, but among a sample of the nodes that the pod can run on. */
    public synchronized Replacement replaceWithin(
            int sampleSize, PodView pod, List<Replacement.Planned> planned, Instant now) {
        PodView replacement = pod.replacement(now);
        if (!givesHints()) {
            return Replacement.none(whyNoHints());
        }
        Optional<String> obstacle = HintTerms.obstacle(replacement, settings);
        if (obstacle.isPresent()) {
            return Replacement.none(obstacle.get());
        }
        assumedPods.expire(now);
        Ranking ranking = supposing(
                pod,
                planned,
                now,
                () -> ranker(replacement, false, now)
                        .leaving(pod.nodeName())
                        .bestOf(sampleSize)
                        .rank(lastTurn(pod), pod.uid().hashCode(), CpuAndMemory.NONE)
                        .get());
        if (ranking.nodes().isEmpty()) {
            return Replacement.none(ranking.explanation());
        }
        if (ranking.strategy().equals("random")) {
            return Replacement.none("its strategy is random, so its node cannot be foreseen");
        }
        return new Replacement(destination(replacement, ranking.nodes().get(0), now), "");
    }

    private Ranking supposing(
            PodView evicted, List<Replacement.Planned> planned, Instant now, Supplier<Ranking> question) {
        List<PodView> leaving = Stream.concat(
                        Stream.of(evicted), planned.stream().map(Replacement.Planned::pod))
                .flatMap(pod -> assumedPods.podInfo(pod.uid()).filter(PodInfo::bound).stream())
                .map(PodInfo::pod)
                .toList();
        // Put back afterwards, or the next admission would work them all out again.
        var forecasts = new HashMap<NodeInfo, NodeForecast>();
        Stream.concat(leaving.stream().map(PodView::nodeName), planned.stream().map(Replacement.Planned::to))
                .flatMap(name -> cache.node(name).stream())
                .forEach(node -> forecasts.put(node, node.forecast(forecaster, now)));
        try {
            leaving.forEach(pod -> assumedPods.podChanged(pod.asEvicted(), now));
            planned.forEach(move -> assumedPods.assume(keyOf(move), move.pod().replacement(now), move.to(), now));
            return question.get();
        } finally {
            planned.forEach(move -> assumedPods.forget(keyOf(move)));
            leaving.forEach(pod -> assumedPods.podChanged(pod, now));
            forecasts.forEach(NodeInfo::keep);
        }
    }

    private static String keyOf(Replacement.Planned move) {
        return "replacement of " + move.pod().uid();
    }

    private Replacement.Destination destination(PodView replacement, Ranking.Ranked best, Instant now) {
        NodeInfo node = cache.node(best.name()).orElseThrow();
        NodeForecast forecast = node.forecast(forecaster, now);
        return new Replacement.Destination(
                node.node(),
                node.snapshot().policy(),
                forecast.size(),
                forecast.measured()
                        .plus(forecast.upcoming(replacement.namespace()))
                        .plus(forecast.discounted(replacement.namespace())),
                forecaster.expect(replacement, now).use(),
                best.measured(),
                best.dryRun());
    }

    public synchronized int knownWorkloads() {
        return forecaster.knownWorkloads();
    }

    private Supplier<Ranking> rank(
            PodView pod, String key, String lastRoundRobinNode, long seed, boolean explaining, Instant now) {
        if (!givesHints()) {
            String why = whyNoHints();
            return () -> new Ranking(Ranking.Outcome.NO_STATS, "", List.of(), why, List.of(), List.of());
        }
        assumedPods.expire(now);
        CpuAndMemory measured = measured(key);
        return assumedPods.without(
                key, () -> ranker(pod, explaining, now).rank(lastRoundRobinNode, seed << Integer.SIZE, measured));
    }

    private String whyNoHints() {
        return "the operator has stopped following " + String.join(", ", stoppedViews);
    }

    private CpuAndMemory measured(String key) {
        return assumedPods
                .podInfo(key)
                .filter(PodInfo::bound)
                .map(forecaster::measured)
                .orElse(CpuAndMemory.NONE);
    }

    private NodeRanker ranker(PodView pod, boolean explaining, Instant now) {
        return new NodeRanker(pod, cache, listers, forecaster, now, explaining)
                .keepingOff(openMoves.nodeClosedTo(pod, now).orElse(null));
    }

    /** Returns whether the pod is now counted on the best node. */
    private boolean assume(PodView pod, String key, Ranking ranking, Instant now) {
        boolean onItsWay = !ranking.nodes().isEmpty() && pod.nodeName() == null && settings.placedNow(pod);
        if (onItsWay) {
            assumedPods.assume(key, pod, ranking.nodes().get(0).name(), now);
        }
        return onItsWay;
    }

    private String lastTurn(PodView pod) {
        return lastRoundRobinNodes.getOrDefault(WorkloadId.orNamespace(pod), "");
    }

    /** By name, so that a pod that is ranked again keeps its turn. */
    private String nodeBefore(String nodeName) {
        return cache.nodes().stream()
                .map(NodeInfo::name)
                .filter(name -> name.compareTo(nodeName) < 0)
                .max(Comparator.naturalOrder())
                .orElse("");
    }

    private void takeTurn(PodView pod, String strategy, String nodeName) {
        if (strategy.equals(Strategies.ROUND_ROBIN.name())) {
            lastRoundRobinNodes.put(WorkloadId.orNamespace(pod), nodeName);
        }
    }
}
