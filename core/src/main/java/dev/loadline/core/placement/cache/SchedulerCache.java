package dev.loadline.core.placement.cache;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes and the pods that count on them, as they change. Questions are put to its {@link Snapshot}s. Safe for any thread. */
public final class SchedulerCache {
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** Those whose forecast is missing or will lapse. */
    private final Set<Entry> unsettled = new LinkedHashSet<>();

    private final PodIndex index = new PodIndex();
    private final Forecaster forecaster;
    private final Listers listers;
    private @Nullable Known known;

    /** A pod can be seen before its node. */
    private static final class Entry {
        final List<PodInfo> pods = new ArrayList<>();

        @Nullable
        NodeSnapshot node;

        @Nullable
        NodeInfo info;
    }

    /** The entries that have a node, and the place of each by name. */
    private record Known(List<Entry> entries, Map<String, Integer> places) {}

    public SchedulerCache(Forecaster forecaster, Listers listers) {
        this.forecaster = forecaster;
        this.listers = listers;
    }

    public synchronized void putNode(NodeSnapshot node, Instant now) {
        Entry entry = entry(node.node().name());
        known = entry.node == null ? null : known;
        entry.node = node.following(entry.node);
        entry.info = null;
        settle(entry, now);
    }

    public synchronized void removeNode(String name) {
        entry(name).node = null;
        known = null;
        invalidate(name);
    }

    /** Call once a pod has come to the node or left it, or the next snapshot catches up on every such node. */
    public synchronized void refresh(@Nullable String nodeName, Instant now) {
        Optional.ofNullable(entries.get(nodeName)).ifPresent(entry -> settle(entry, now));
    }

    /** What is expected of the workload has changed. */
    public synchronized void revise(WorkloadId workload, Instant now) {
        for (PodInfo podInfo : index.ofWorkload(workload)) {
            NodeSnapshot node = entry(podInfo.nodeName()).node;
            if (node != null && (node.sample() == null || forecaster.isNew(podInfo, node, now))) {
                invalidate(podInfo.nodeName());
            }
        }
    }

    public synchronized Snapshot snapshot(Instant now) {
        List.copyOf(unsettled).forEach(entry -> settle(entry, now));
        if (known == null) {
            known = new Known(new ArrayList<>(), new HashMap<>());
            for (var entry : entries.entrySet()) {
                if (entry.getValue().node != null) {
                    known.places().put(entry.getKey(), known.entries().size());
                    known.entries().add(entry.getValue());
                }
            }
        }
        var nodes = new ArrayList<NodeInfo>(known.entries().size());
        known.entries().forEach(entry -> nodes.add(Objects.requireNonNull(entry.info)));
        return new Snapshot(known.places(), nodes, this::relatedTo, forecaster, now);
    }

    synchronized void add(PodInfo podInfo) {
        entry(podInfo.nodeName()).pods.add(podInfo);
        index.add(podInfo);
        invalidate(podInfo.nodeName());
    }

    synchronized void remove(PodInfo podInfo) {
        entry(podInfo.nodeName()).pods.remove(podInfo);
        index.remove(podInfo);
        invalidate(podInfo.nodeName());
    }

    /** For a pod that has been removed for good. Until its node's next sample, what that holds of the pod counts as free. */
    synchronized void noteDeparture(PodInfo podInfo) {
        Entry entry = entries.get(podInfo.nodeName());
        if (entry != null
                && entry.node != null
                && podInfo.bound()
                && podInfo.since().isBefore(entry.node.sampleSeenAt())) {
            entry.node = entry.node.without(podInfo);
            invalidate(podInfo.nodeName());
        }
    }

    synchronized boolean isDryRun(String nodeName) {
        return Optional.ofNullable(entries.get(nodeName))
                .map(entry -> entry.node)
                .filter(NodeSnapshot::dryRun)
                .isPresent();
    }

    private synchronized Collection<PodInfo> relatedTo(PodView pod) {
        return index.relatedTo(pod, listers);
    }

    private Entry entry(String nodeName) {
        return entries.computeIfAbsent(nodeName, name -> new Entry());
    }

    private void invalidate(String nodeName) {
        Entry entry = entry(nodeName);
        entry.info = null;
        unsettled.add(entry);
        if (entry.node == null) {
            unsettled.remove(entry);
            entries.compute(nodeName, (name, same) -> entry.pods.isEmpty() ? null : entry);
        }
    }

    private void settle(Entry entry, Instant now) {
        if (entry.node != null
                && (entry.info == null || !now.isBefore(entry.info.forecast().validUntil()))) {
            entry.info = forecaster.nodeInfo(entry.node, entry.pods, now);
            if (entry.info.forecast().validUntil().equals(Instant.MAX)) {
                unsettled.remove(entry);
            } else {
                unsettled.add(entry);
            }
        }
    }
}
