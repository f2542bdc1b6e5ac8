package dev.loadline.core.placement.cache;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.usage.UsageEstimate;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works out what pods will use, and so what load is still to come on a node. */
public final class Forecaster {
    private final PlacementSettings settings;
    private final Listers listers;
    private final WorkloadUsageHistory history;

    public Forecaster(PlacementSettings settings, Listers listers, WorkloadUsageHistory history) {
        this.settings = settings;
        this.listers = listers;
        this.history = history;
    }

    /** How far above its usual CPU the pod may go, by what its workload did in the last day, and within its limit. */
    public double swingCores(PodView pod, Instant now) {
        if (!settings.roomForSwings()) {
            return 0;
        }
        UsageEstimate estimate = history.estimate(pod, now);
        return Math.max(
                0, Math.min(estimate.swingCores(), pod.resources().limits().cores() - estimate.meanCores()));
    }

    /** The least that a pod of which nothing is known is expected to use. */
    public CpuAndMemory leastGuess() {
        return settings.guess();
    }

    public ExpectedUsage expect(PodView pod, Instant now) {
        return expect(pod, guessFor(pod), true, now);
    }

    /** A pod is new until it has started and warmed up, and a sample has come that can hold it. */
    boolean isNew(PodInfo podInfo, NodeSnapshot node, Instant now) {
        return !podInfo.bound()
                || podInfo.pod().phase() == PodPhase.PENDING
                || now.isBefore(warmAt(podInfo))
                || (node.sample() != null && node.sampleSeenAt().isBefore(podInfo.since()));
    }

    private void addSwing(PodView pod, double nodeCores, Map<WorkloadId, Double> byWorkload, Instant now) {
        double swing = Math.min(nodeCores, swingCores(pod, now));
        if (swing > 0) {
            byWorkload.merge(WorkloadId.orNamespace(pod), swing, Double::sum);
        }
    }

    NodeInfo nodeInfo(NodeSnapshot snapshot, List<PodInfo> pods, Instant now) {
        Sample sample = snapshot.lastSample();
        NodeView node = snapshot.node();
        CpuAndMemory size =
                sample == null ? node.capacity() : new CpuAndMemory(sample.cores(), (double) sample.memoryTotalBytes());
        CpuAndMemory requested = CpuAndMemory.NONE;
        CpuAndMemory scored = CpuAndMemory.NONE;
        var others = new HashMap<String, Long>();
        var requestedSoon = new UnverifiedLoad(size);
        var nominated = new ArrayList<PodView>();
        var newcomers = new ArrayList<PodInfo>();
        Instant validUntil = Instant.MAX;
        var swings = new HashMap<WorkloadId, Double>();
        int stayingPods = 0;
        boolean occupied = false;
        for (PodInfo podInfo : pods) {
            scored = scored.plus(podInfo.pod().resources().scoredRequests());
            podInfo.pod().resources().otherRequests().forEach((name, amount) -> others.merge(name, amount, Long::sum));
            if (!podInfo.pod().deleting()) {
                stayingPods++;
                occupied |= !podInfo.pod().tiedToNode();
                addSwing(podInfo.pod(), size.cores(), swings, now);
            }
            CpuAndMemory requests = podInfo.pod().resources().requests();
            if (podInfo.bound()) {
                requested = requested.plus(requests);
            } else if (podInfo.nominated()) {
                nominated.add(podInfo.pod());
            } else {
                requestedSoon.add(podInfo.pod().namespace(), requests);
            }
            if (!podInfo.pod().deleting() && isNew(podInfo, snapshot, now)) {
                newcomers.add(podInfo);
                Instant warmAt = warmAt(podInfo);
                validUntil = warmAt.isAfter(now) && warmAt.isBefore(validUntil) ? warmAt : validUntil;
            }
        }

        var measured = new MeasuredPods(List.copyOf(pods), snapshot);
        var upcomingByPod = new HashMap<PodInfo, CpuAndMemory>();
        CpuAndMemory learned = CpuAndMemory.NONE;
        var stated = new UnverifiedLoad(size);
        var claimed = new UnverifiedLoad(size);
        var uncertainties = new HashMap<WorkloadId, CpuAndMemory>();
        int newPods = 0;
        for (PodInfo podInfo : newcomers) {
            PodView pod = podInfo.pod();
            boolean sent = !podInfo.bound() || pod.hint() != null;
            // No guess is made for other people's pods: a new node's DaemonSets alone would fill it.
            ExpectedUsage expected = expect(pod, sent ? guessFor(pod) : guessForUnhinted(pod, snapshot), true, now);
            CpuAndMemory upcoming = expected.use().atMost(size).minus(measured.of(podInfo));
            upcomingByPod.put(podInfo, upcoming);
            CpuAndMemory learnedPart = expected.learnedPartOf(upcoming);
            learned = learned.plus(learnedPart);
            claimed.add(pod.namespace(), upcoming.minus(learnedPart));
            stated.add(pod.namespace(), upcoming.minus(learnedPart).minus(expected.guessedPartOf(upcoming)));
            uncertainties.merge(
                    WorkloadId.orNamespace(pod), expected.uncertainty().atMost(upcoming), CpuAndMemory::plus);
            newPods += sent ? 1 : 0;
        }
        return NodeInfo.of(
                snapshot,
                pods,
                new NodeForecast(
                        size,
                        loadOf(snapshot, pods, now).minus(measured.departed()),
                        measured,
                        Map.copyOf(upcomingByPod),
                        learned,
                        claimed.done(),
                        stated.done(),
                        Map.copyOf(uncertainties),
                        swings.values().stream()
                                .mapToDouble(swing -> swing * swing)
                                .sum(),
                        stayingPods,
                        occupied,
                        newPods,
                        requested,
                        node.allocatable().minus(requested),
                        requestedSoon.done(),
                        List.copyOf(nominated),
                        scored,
                        Map.copyOf(others),
                        validUntil));
    }

    private ExpectedUsage expect(PodView pod, CpuAndMemory guess, boolean starting, Instant now) {
        return ExpectedUsage.of(listers.optionsOf(pod), history.estimate(pod, now), starting, guess, pod.resources());
    }

    private CpuAndMemory guessFor(PodView pod) {
        return pod.resources().requests().atLeast(settings.guess());
    }

    /** Where nothing will measure a pod, its requests are all that there is to go by. */
    private static CpuAndMemory guessForUnhinted(PodView pod, NodeSnapshot node) {
        return node.sample() == null ? pod.resources().requests() : CpuAndMemory.NONE;
    }

    private CpuAndMemory loadOf(NodeSnapshot node, List<PodInfo> pods, Instant now) {
        Sample sample = node.sample();
        return sample != null
                ? NodeLoad.measured(node.node(), sample)
                : NodeLoad.estimated(
                        node,
                        pods.stream()
                                .filter(podInfo -> !isNew(podInfo, node, now))
                                .toList(),
                        pod -> expect(pod, pod.hint() == null ? guessForUnhinted(pod, node) : guessFor(pod), false, now)
                                .use());
    }

    private Instant warmAt(PodInfo podInfo) {
        return podInfo.since().plus(settings.warmUp());
    }
}
