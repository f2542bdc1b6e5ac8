package dev.loadline.core.cache;

import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every pod of the cluster, as a view. Every replica has one, and reads take no lock. */
public class PodCache {
    private static final System.Logger LOG = System.getLogger(PodCache.class.getName());

    /**
     * Called under a lock, so it must be quick. {@code before} or {@code after} is absent as a pod comes or goes; if
     * both are there they have one UID.
     */
    public interface Listener {
        void changed(@Nullable PodView before, @Nullable PodView after);
    }

    private final Map<String, Map<String, PodView>> byNamespaceAndName = new ConcurrentHashMap<>();
    /**
     * A pod on its node.
     *
     * @param since when it was bound or began to run, whichever came last, by this replica's clock if it saw that
     * @param readySince the same for when it last turned Ready; absent while it is not
     */
    public record Bound(
            PodView pod, Instant since, @Nullable Instant readySince) {}

    private final InstantSource clock;
    private final WorkloadOwners owners;
    private final Map<String, Map<String, Bound>> byNodeAndUid = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    public PodCache(InstantSource clock) {
        this.clock = clock;
        owners = new WorkloadOwners(clock, this::resolveAgain);
    }

    public WorkloadOwners owners() {
        return owners;
    }

    /** A pod can be seen before its Job is. */
    private synchronized void resolveAgain(String namespace, String key) {
        byNamespaceAndName.getOrDefault(namespace, Map.of()).values().stream()
                .filter(pod -> key.equals(pod.origin().reportedAs()))
                .toList()
                .forEach(this::put);
    }

    /** The listener first hears of every pod that is already known. */
    public synchronized void listen(Listener listener) {
        byNamespaceAndName.values().forEach(pods -> pods.values().forEach(pod -> listener.changed(null, pod)));
        listeners.add(listener);
    }

    public Optional<PodView> pod(String namespace, String name) {
        return Optional.ofNullable(
                byNamespaceAndName.getOrDefault(namespace, Map.of()).get(name));
    }

    /** In no order. */
    public Stream<PodView> all() {
        return byNamespaceAndName.values().stream().flatMap(pods -> pods.values().stream());
    }

    public List<PodView> inNamespace(String namespace) {
        return List.copyOf(byNamespaceAndName.getOrDefault(namespace, Map.of()).values());
    }

    /** Finished pods included. */
    public List<PodView> onNode(String nodeName) {
        return boundTo(nodeName).stream().map(Bound::pod).toList();
    }

    public Collection<Bound> boundTo(String nodeName) {
        return byNodeAndUid.getOrDefault(nodeName, Map.of()).values();
    }

    /** Absent if the pod is on no node. */
    public Optional<Bound> bound(PodView pod) {
        return Optional.ofNullable(pod.nodeName()).map(byNodeAndUid::get).map(pods -> pods.get(pod.uid()));
    }

    public void put(Pod pod) {
        put(PodViews.of(pod));
    }

    public synchronized void put(PodView seen) {
        PodView after = owners.resolve(seen);
        PodView before = pod(after.namespace(), after.name()).orElse(null);
        if (before != null && !before.uid().equals(after.uid())) {
            change(before, null);
            before = null;
        }
        if (!after.equals(before)) {
            change(before, after);
        }
    }

    /** The key is {@code namespace/name}. */
    public synchronized void remove(String key) {
        int slash = key.indexOf('/');
        pod(key.substring(0, slash), key.substring(slash + 1)).ifPresent(before -> change(before, null));
    }

    private void change(@Nullable PodView before, @Nullable PodView after) {
        if (after != null) {
            index(byNamespaceAndName, after.namespace(), after.name(), after);
            index(
                    byNodeAndUid,
                    after.nodeName(),
                    after.uid(),
                    new Bound(after, since(before, after), after.ready() ? readySince(before, after) : null));
        } else if (before != null) {
            unindex(byNamespaceAndName, before.namespace(), before.name());
            unindex(byNodeAndUid, before.nodeName(), before.uid());
        }
        for (Listener listener : listeners) {
            try {
                listener.changed(before, after);
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.ERROR, "A listener failed on one pod", e);
            }
        }
    }

    /** Warm-up starts again when the pod starts to run, because pulling its image can take longer than the warm-up. */
    private Instant since(@Nullable PodView before, PodView after) {
        Instant now = clock.instant();
        if (before == null) {
            return after.startedAt().isAfter(now) ? now : after.startedAt();
        }
        boolean started = before.phase() == PodPhase.PENDING && after.phase() == PodPhase.RUNNING;
        return started ? now : bound(before).map(Bound::since).orElse(now);
    }

    private Instant readySince(@Nullable PodView before, PodView after) {
        Instant now = clock.instant();
        Instant readyAt = after.health().readyAt();
        if (before == null) {
            return readyAt == null || readyAt.isAfter(now) ? now : readyAt;
        }
        return bound(before)
                .filter(known -> Objects.equals(readyAt, before.health().readyAt()))
                .map(Bound::readySince)
                .orElse(now);
    }

    private static <T> void index(Map<String, Map<String, T>> index, @Nullable String group, String key, T pod) {
        if (group != null) {
            index.computeIfAbsent(group, absent -> new ConcurrentHashMap<>()).put(key, pod);
        }
    }

    private static <T> void unindex(Map<String, Map<String, T>> index, @Nullable String group, String key) {
        if (group != null) {
            index.computeIfPresent(group, (name, pods) -> {
                pods.remove(key);
                return pods.isEmpty() ? null : pods;
            });
        }
    }

    /** A live view, for a loop that must not visit every pod. The test may depend on nothing but the pod. */
    public Collection<PodView> podsWhere(Predicate<PodView> test) {
        Map<String, PodView> matching = new ConcurrentHashMap<>();
        listen((before, after) -> {
            if (after != null && test.test(after)) {
                matching.put(after.uid(), after);
            } else if (before != null) {
                matching.remove(before.uid());
            }
        });
        return Collections.unmodifiableCollection(matching.values());
    }
}
