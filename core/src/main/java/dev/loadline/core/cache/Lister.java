package dev.loadline.core.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of one kind of object. Safe for any thread. */
public final class Lister<T extends HasMetadata, V> {
    private final Map<String, Map<String, V>> byNamespaceAndName = new ConcurrentHashMap<>();
    private final Supplier<T> blank;
    private final Function<T, V> view;
    private final String ifUnread;
    private final List<BiConsumer<@Nullable V, V>> listeners = new CopyOnWriteArrayList<>();

    private final List<Consumer<V>> removalListeners = new CopyOnWriteArrayList<>();

    Lister(Supplier<T> blank, Function<T, V> view, String ifUnread) {
        this.blank = blank;
        this.view = view;
        this.ifUnread = ifUnread;
    }

    /** An empty object of the kind. */
    public T blank() {
        return blank.get();
    }

    /** What follows for a reader who may not list the kind. */
    public String ifUnread() {
        return ifUnread;
    }

    /** The listener gets the view that was there, if any, and the one that has been put. */
    public void listen(BiConsumer<@Nullable V, V> listener) {
        listeners.add(listener);
    }

    void onRemove(Consumer<V> listener) {
        removalListeners.add(listener);
    }

    public void put(T object) {
        put(
                Objects.requireNonNullElse(object.getMetadata().getNamespace(), ""),
                object.getMetadata().getName(),
                view.apply(object));
    }

    public synchronized void put(String namespace, String name, V after) {
        V before = byNamespaceAndName
                .computeIfAbsent(namespace, absent -> new ConcurrentHashMap<>())
                .put(name, after);
        listeners.forEach(listener -> listener.accept(before, after));
    }

    /** The key is {@code namespace/name}, or the name alone. */
    public synchronized void remove(String key) {
        int slash = key.indexOf('/');
        String namespace = key.substring(0, Math.max(0, slash));
        String name = key.substring(slash + 1);
        Optional<V> before = get(namespace, name);
        byNamespaceAndName.computeIfPresent(namespace, (same, views) -> {
            views.remove(name);
            return views.isEmpty() ? null : views;
        });
        before.ifPresent(gone -> removalListeners.forEach(listener -> listener.accept(gone)));
    }

    /** The namespace is empty for a kind that has none. */
    public Optional<V> get(String namespace, String name) {
        return Optional.ofNullable(
                byNamespaceAndName.getOrDefault(namespace, Map.of()).get(name));
    }

    public Collection<V> in(String namespace) {
        return byNamespaceAndName.getOrDefault(namespace, Map.of()).values();
    }

    public Stream<V> all() {
        return byNamespaceAndName.values().stream().flatMap(views -> views.values().stream());
    }
}
