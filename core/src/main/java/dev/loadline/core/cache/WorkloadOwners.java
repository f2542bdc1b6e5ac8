package dev.loadline.core.cache;

import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.PodView;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Who made the Jobs, and the ReplicaSets whose pods do not show it. A pod names only its own controller, and its workload
 * is whatever makes one such controller after another. Safe for any thread.
 */
public final class WorkloadOwners {
    /** The label selector of the ReplicaSets that have to be looked up. The others, which are most, mark their pods. */
    public static final String UNMARKED = "!" + Keys.POD_TEMPLATE_HASH + ",!" + Keys.ROLLOUT_TEMPLATE_HASH;

    /** An agent reports a pod's last minutes after it has gone, and a one-off Job's figures are kept this long too. */
    public static final Duration REMEMBERED = Duration.ofHours(1);

    /** These make every Job from one template. Other owners, such as a JobSet, make unlike ones. */
    private static final Set<String> JOB_MAKERS = Set.of("CronJob", "ScaledJob");

    private final Map<Id, Known> controllers = new ConcurrentHashMap<>();
    private final Queue<Map.Entry<Id, Known>> goneInOrder = new ArrayDeque<>();
    private final InstantSource clock;
    private final BiConsumer<String, String> onChange;

    private record Id(String namespace, String key) {}

    private record Known(String workload, @Nullable Instant goneAt) {}

    /** {@code onChange} gets the namespace and key of a controller whose workload has changed. */
    WorkloadOwners(InstantSource clock, BiConsumer<String, String> onChange) {
        this.clock = clock;
        this.onChange = onChange;
    }

    /** The kind is Job or ReplicaSet. */
    public synchronized void put(String kind, ObjectMeta meta) {
        var id = new Id(meta.getNamespace().intern(), kind + "/" + meta.getName());
        String before = workloadOf(id.namespace(), id.key());
        String after = Workloads.controllerOf(meta)
                .filter(owner -> !kind.equals("Job") || JOB_MAKERS.contains(owner.getKind()))
                .map(owner -> (owner.getKind() + "/" + owner.getName()).intern())
                .orElse(id.key());
        controllers.put(id, new Known(after, null));
        if (!after.equals(before)) {
            onChange.accept(id.namespace(), id.key());
        }
    }

    /** The key is {@code namespace/name}. */
    public synchronized void remove(String kind, String key) {
        Instant now = clock.instant();
        int slash = key.indexOf('/');
        var id = new Id(key.substring(0, slash), kind + key.substring(slash));
        Known gone = controllers.computeIfPresent(id, (same, known) -> new Known(known.workload(), now));
        if (gone != null) {
            goneInOrder.add(Map.entry(id, gone));
        }
        while (!goneInOrder.isEmpty() && !isRecent(goneInOrder.element().getValue(), now)) {
            Map.Entry<Id, Known> oldest = goneInOrder.remove();
            controllers.remove(oldest.getKey(), oldest.getValue());
        }
    }

    /** For a key as an agent reports it, such as {@code Job/report-29970000}. */
    public String workloadOf(String namespace, String key) {
        Known known = controllers.get(new Id(namespace, key));
        return known == null ? key : known.workload();
    }

    public PodView resolve(PodView pod) {
        String key = pod.origin().reportedAs();
        Known known = key == null ? null : controllers.get(new Id(pod.namespace(), key));
        return known == null ? pod : pod.partOf(known.workload());
    }

    /** Whether it is there, or went less than {@link #REMEMBERED} ago. */
    public boolean existedLately(String namespace, String key, Instant now) {
        Known known = controllers.get(new Id(namespace, key));
        return known != null && isRecent(known, now);
    }

    private static boolean isRecent(Known known, Instant now) {
        return known.goneAt() == null || now.isBefore(known.goneAt().plus(REMEMBERED));
    }
}
