package dev.loadline.core.cache;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The status that each object of one kind has in the API server, to compare with before a write. */
public final class StoredStatuses {
    private final Map<String, Stored> byName = new ConcurrentHashMap<>();
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

    /** {@code status} is as it was parsed: maps and lists. */
    public record Stored(
            String resourceVersion,
            long generation,
            @Nullable Object status) {}

    public Optional<Stored> get(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The listener gets the name of each object that is there now, and of each that comes, goes or gets a new spec. */
    public void listen(Consumer<String> listener) {
        listeners.add(listener);
        byName.keySet().forEach(listener);
    }

    void put(GenericKubernetesResource object, long generation) {
        String name = object.getMetadata().getName();
        String version = Objects.requireNonNullElse(object.getMetadata().getResourceVersion(), "");
        Stored before = byName.put(
                name,
                new Stored(version, generation, object.getAdditionalProperties().get("status")));
        if (before == null || before.generation() != generation) {
            listeners.forEach(listener -> listener.accept(name));
        }
    }

    void remove(String name) {
        byName.remove(name);
        listeners.forEach(listener -> listener.accept(name));
    }
}
