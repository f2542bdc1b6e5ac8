package dev.loadline.core.store;

import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.core.common.FieldReader;
import dev.loadline.core.sizing.Advisor;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.core.usage.WorkloadUsageHistory.Weighed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what has been learned and the WorkloadResourceStats objects in step: it is told of each object, and says which
 * writes are due. Every replica learns from the same samples, and a standby also takes over whatever the leader
 * stores, so that they agree however late one of them started.
 */
public final class StoredWorkloads {
    /** A stored workload keeps its place unless another is this much heavier. */
    private static final double STORED_ADVANTAGE = 1.5;

    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);
    private static final Duration REPAIR_AFTER = Duration.ofSeconds(10);

    /** An object that cannot be read is kept this long, in case its workload is measured. */
    private static final Duration KEEP_UNREADABLE = Duration.ofHours(1);

    private final WorkloadUsageHistory history;
    private final Advisor advisor;
    private final int maxObjects;
    private final Map<WorkloadId, Stored> readable = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Stored> objects = new HashMap<>();
    private final Map<ObjectKey, Instant> notBefore = new HashMap<>();

    /** {@code figures} is null if the status makes no sense. */
    private record Stored(
            ObjectKey key,
            int statusHash,
            @Nullable WorkloadFigures figures,
            List<ContainerAdvice> advice,
            Instant seenAt) {}

    /** A status to put in an object, or none if the object is to be deleted. */
    public record Write(
            String namespace,
            String name,
            boolean exists,
            @Nullable WorkloadResourceStatsStatus status) {
        static Write of(ObjectKey key, boolean exists, @Nullable WorkloadResourceStatsStatus status) {
            return new Write(key.namespace(), key.name(), exists, status);
        }
    }

    public StoredWorkloads(WorkloadUsageHistory history, Advisor advisor, int maxObjects) {
        this.advisor = advisor;
        this.history = history;
        this.maxObjects = maxObjects;
    }

    /**
     * Takes an object as it was seen or written, and returns what is wrong with it, if that is news.
     *
     * @param status as untyped JSON
     * @param leading a leader keeps what it knows, unless the object is new to it and goes back further
     */
    public synchronized Optional<String> put(
            String namespace, String name, @Nullable Object status, boolean leading, Instant now) {
        var key = new ObjectKey(namespace.intern(), name);
        Stored before = objects.get(key);
        int hash = Objects.hashCode(status);
        if (before != null && before.statusHash() == hash) {
            return Optional.empty();
        }
        drop(key);
        try {
            var typed = FieldReader.read("status", status, WorkloadResourceStatsStatus.class);
            WorkloadFigures figures = StatusParser.parse(key, typed, now);
            Instant since = before == null ? figures.observedSince() : Instant.MAX;
            if (!leading || !history.observedSince(figures.workload(), since)) {
                history.restore(figures, now);
            }
            var stored =
                    new Stored(key, hash, figures.withoutSketches(), ContainerParser.advice(typed.containers), now);
            objects.put(key, stored);
            readable.put(figures.workload(), stored);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            objects.put(key, new Stored(key, hash, null, List.of(), now));
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** The key is {@code namespace/name}. A workload that has pods gets its object back, and any other is forgotten. */
    public synchronized void remove(String key) {
        WorkloadFigures figures = drop(ObjectKey.parse(key));
        if (figures != null) {
            history.forgetIfItHasNoPods(figures.workload());
        }
    }

    /** What is stored for the workload's containers. It takes no lock. */
    public List<ContainerAdvice> storedAdvice(WorkloadId workload) {
        Stored stored = readable.get(workload);
        return stored == null ? List.of() : stored.advice();
    }

    /** What would be stored now. It starts from what is stored, so that every replica gives the same. */
    public List<ContainerAdvice> advice(WorkloadFigures figures) {
        return advisor.advise(figures, storedAdvice(figures.workload()));
    }

    public synchronized int size() {
        return objects.size();
    }

    /** The most urgent writes: deletions, which make room, then new objects from the heaviest down, then the rest. */
    public List<Write> due(int limit, Instant now) {
        return due(limit, (figures, advice) -> advice, now);
    }

    /** The same, with the advice for each workload as {@code revised} gives it. */
    public synchronized List<Write> due(
            int limit, BiFunction<WorkloadFigures, List<ContainerAdvice>, List<ContainerAdvice>> revised, Instant now) {
        notBefore.values().removeIf(time -> !time.isAfter(now));
        var kept = new HashSet<ObjectKey>();
        var creations = new ArrayList<Write>();
        var rewrites = new ArrayList<Write>();
        for (WorkloadId workload : heaviest(now)) {
            Stored stored = readable.get(workload);
            ObjectKey key = stored == null ? ObjectKey.of(workload) : stored.key();
            // Two kinds that differ only in letter case would share a name.
            if (!kept.add(key) || notBefore.containsKey(key)) {
                continue;
            }
            boolean exists = objects.containsKey(key);
            List<Write> writes = exists ? rewrites : creations;
            WorkloadFigures before = stored == null ? null : stored.figures();
            if (writes.size() < limit && (before == null || !RewriteRule.tooSoon(before, now))) {
                history.figures(workload, now).ifPresent(current -> {
                    List<ContainerAdvice> advice = revised.apply(current, advice(current));
                    if (before == null
                            || RewriteRule.isDue(before, current)
                            || RewriteRule.isDue(storedAdvice(workload), advice)) {
                        writes.add(Write.of(key, exists, StatusFormat.of(current, advice)));
                    }
                });
            }
        }
        var writes = new ArrayList<Write>();
        for (Stored stored : objects.values()) {
            boolean waits =
                    stored.figures() == null && now.isBefore(stored.seenAt().plus(KEEP_UNREADABLE));
            if (!kept.contains(stored.key()) && !waits && !notBefore.containsKey(stored.key())) {
                writes.add(Write.of(stored.key(), true, null));
            }
        }
        writes.addAll(creations);
        writes.addAll(rewrites);
        return List.copyOf(writes.subList(0, Math.min(limit, writes.size())));
    }

    /** Holds back the next write of that object, so that neither a refusal nor someone's edits cause a flood. */
    public synchronized void tried(Write write, boolean succeeded, Instant now) {
        notBefore.put(new ObjectKey(write.namespace(), write.name()), now.plus(succeeded ? REPAIR_AFTER : RETRY_AFTER));
    }

    /** Nothing can be stored in a namespace that is gone. */
    public void namespaceGone(String namespace, Instant now) {
        history.weighed(now).stream()
                .map(Weighed::workload)
                .filter(workload -> workload.namespace().equals(namespace))
                .forEach(history::forgetIfItHasNoPods);
    }

    private List<WorkloadId> heaviest(Instant now) {
        return history.weighed(now).stream()
                .map(one -> readable.containsKey(one.workload())
                        ? new Weighed(one.workload(), one.weight() * STORED_ADVANTAGE + Double.MIN_NORMAL)
                        : one)
                .sorted(Comparator.comparingDouble(Weighed::weight).reversed())
                .limit(maxObjects)
                .map(Weighed::workload)
                .toList();
    }

    private @Nullable WorkloadFigures drop(ObjectKey key) {
        Stored stored = objects.remove(key);
        WorkloadFigures figures = stored == null ? null : stored.figures();
        if (figures != null) {
            readable.remove(figures.workload());
        }
        return figures;
    }
}
