package dev.loadline.core.placement.cache;

import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The one record of pods in flight, hinted or not. It follows each from its admission, through being bound, to its end. */
public final class AssumedPods {
    /** Where a pod counts for which no node is named. */
    private static final String UNKNOWN_NODE = "";

    /** A pod that was admitted and has not appeared by then was most likely refused by a later check. */
    private static final Duration APPEAR_TIMEOUT = Duration.ofSeconds(5);

    private static final int REMEMBERED_WORKLOADS = 1000;

    private final SchedulerCache cache;
    private final KubeletRejections rejections;
    private final PlacementSettings settings;

    /** When each workload's latest admission lapses, should another follow it. */
    private final Map<WorkloadId, Deadline> latestAdmissions = new LruMap<>(REMEMBERED_WORKLOADS);

    /** By UID; or, for a pod that was admitted and has not yet appeared, by {@link #admissionKey}. */
    private final Map<String, PodInfo> podInfos = new HashMap<>();

    private final Queue<Deadline> deadlines = new PriorityQueue<>(Comparator.comparing(Deadline::at));

    public AssumedPods(SchedulerCache cache, KubeletRejections rejections, PlacementSettings settings) {
        this.rejections = rejections;
        this.cache = cache;
        this.settings = settings;
    }

    /** A pod that is admitted twice under one name can only be created once. */
    public static String admissionKey(PodView pod, String hintId) {
        return pod.name().isEmpty() ? "#" + hintId : pod.namespace() + "/" + pod.name();
    }

    public Optional<PodInfo> podInfo(String key) {
        return Optional.ofNullable(podInfos.get(key));
    }

    /** Returns whether the pod is new here, which it is not if it was admitted here. {@code boundSince} counts only if it is bound. */
    public boolean podChanged(PodView pod, Instant boundSince, Instant now) {
        PodInfo earlier = remove(pod.uid());
        PodInfo admitted = removeAdmitted(pod);
        earlier = earlier == null ? admitted : earlier;
        String nodeName = pod.nodeName();
        if (pod.phase().finished()) {
            if (nodeName != null && pod.rejected() && !pod.tiedToNode()) {
                rejections.note(pod, nodeName, earlier == null ? notAfter(pod.createdAt(), now) : now, now);
            }
            Optional.ofNullable(earlier).ifPresent(cache::noteDeparture);
            return false;
        }
        if (nodeName != null) {
            add(pod.uid(), new PodInfo(pod, nodeName, PodInfo.Stage.BOUND, boundSince));
        } else if (pod.nominatedNode() != null && !pod.deleting()) {
            assume(pod.uid(), pod, List.of(), true, now);
        } else if (!pod.deleting()
                && settings.placedNow(pod)
                && (!pod.health().unschedulable() || !pod.hintedNodes().isEmpty())) {
            Instant since = earlier == null ? notAfter(pod.createdAt(), now) : earlier.since();
            assume(
                    pod.uid(),
                    pod,
                    pod.hintedNodes(),
                    pod.hint() != null && pod.hint().applied(),
                    since);
        }
        expire(now);
        return earlier == null;
    }

    public void forget(String key) {
        Optional.ofNullable(remove(key)).ifPresent(cache::noteDeparture);
    }

    /**
     * Counts the pod on the best node until it is bound, or the time for that has passed. A nominated pod counts where it
     * is nominated instead, for as long as its victims take to go.
     */
    public void assume(String key, PodView pod, List<String> bestNodes, boolean hasTerms, Instant since) {
        remove(key);
        String node =
                Objects.requireNonNullElse(pod.nominatedNode(), bestNodes.isEmpty() ? UNKNOWN_NODE : bestNodes.get(0));
        // Under a dry run, the next hints say what they would have said.
        boolean sent = hasTerms || pod.nominatedNode() != null || cache.isDryRun(node);
        var podInfo = new PodInfo(pod, node, sent ? PodInfo.Stage.SENT : PodInfo.Stage.UNSTEERED, since);
        add(key, podInfo);
        if (!podInfo.nominated()) {
            deadlines.add(new Deadline(since.plus(settings.bindTimeout()), key, podInfo));
        }
    }

    /** Call once a pod that is being created is assumed. A controller that retries a refused pod then counts once. */
    public void awaitCreation(String key) {
        podInfo(key).ifPresent(podInfo -> {
            var lapse = new Deadline(podInfo.since().plus(APPEAR_TIMEOUT), key, podInfo);
            Deadline earlier = latestAdmissions.put(WorkloadId.orNamespace(podInfo.pod()), lapse);
            if (earlier != null) {
                deadlines.add(earlier);
            }
        });
    }

    /** A deadline is for one assumption of the pod, not for a later one. */
    public void expire(Instant now) {
        while (!deadlines.isEmpty() && !deadlines.element().at().isAfter(now)) {
            Deadline due = deadlines.remove();
            if (due.podInfo().equals(podInfos.get(due.key()))) {
                remove(due.key());
            }
        }
    }

    private void add(String key, PodInfo podInfo) {
        podInfos.put(key, podInfo);
        cache.add(podInfo);
    }

    private @Nullable PodInfo remove(String key) {
        PodInfo podInfo = podInfos.remove(key);
        if (podInfo != null) {
            cache.remove(podInfo);
        }
        return podInfo;
    }

    private @Nullable PodInfo removeAdmitted(PodView pod) {
        String hintId = pod.hint() == null ? null : pod.hint().id();
        if (hintId == null) {
            return null;
        }
        PodInfo unnamed = remove("#" + hintId);
        return unnamed == null ? remove(admissionKey(pod, hintId)) : unnamed;
    }

    private static Instant notAfter(Instant time, Instant now) {
        return time.isAfter(now) ? now : time;
    }

    private record Deadline(Instant at, String key, PodInfo podInfo) {}
}
