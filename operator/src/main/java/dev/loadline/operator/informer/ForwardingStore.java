package dev.loadline.operator.informer;

import dev.loadline.core.common.ResourceVersions;
import dev.loadline.core.common.Stubs;
import dev.loadline.operator.kube.ApiSerialization;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that hands each object on and remembers only its key. The usual store keeps whole objects,
 * which for 150,000 pods is gigabytes.
 */
final class ForwardingStore<T extends HasMetadata> implements ItemStore<T> {
    private static final Logger LOG = Logger.getLogger(ForwardingStore.class);

    private final Set<String> keys;
    private final Supplier<T> blank;
    private final Consumer<T> onPut;
    private final Consumer<String> onRemove;
    private final Runnable onSkip;
    private volatile String newestVersion = "";
    private boolean replaced;

    ForwardingStore(
            Set<String> keys, Supplier<T> blank, Consumer<T> onPut, Consumer<String> onRemove, Runnable onSkip) {
        this.keys = keys;
        this.onSkip = onSkip;
        this.blank = blank;
        this.onPut = onPut;
        this.onRemove = onRemove;
    }

    /** A store with the same keys, for a new informer. This one falls silent: a stopped informer still ends its list. */
    synchronized ForwardingStore<T> replace() {
        replaced = true;
        return new ForwardingStore<>(keys, blank, onPut, onRemove, onSkip);
    }

    /** The highest resource version that was put, or empty. */
    String newestVersion() {
        return newestVersion;
    }

    void clear() {
        keys.forEach(this::remove);
    }

    @Override
    public String getKey(T object) {
        return Cache.metaNamespaceKeyFunc(object);
    }

    @Override
    public synchronized @Nullable T put(String key, T object) {
        if (replaced) {
            return null;
        }
        newestVersion = ResourceVersions.newer(
                newestVersion, Objects.requireNonNullElse(object.getMetadata().getResourceVersion(), ""));
        Optional<String> unreadable = ApiSerialization.whyUnreadable(object);
        unreadable.ifPresent(why -> LOG.warnf("Skipping %s %s: %s", object.getKind(), key, why));
        keys.add(key);
        if (unreadable.isPresent() || !forward(key, () -> onPut.accept(object))) {
            onSkip.run();
            // What was known of an earlier version may no longer be true.
            remove(key);
        }
        return null;
    }

    @Override
    public synchronized @Nullable T remove(String key) {
        if (!replaced && keys.remove(key)) {
            forward(key, () -> onRemove.accept(key));
        }
        return null;
    }

    @Override
    public Stream<String> keySet() {
        return keys.stream();
    }

    /** After a new list the informer looks here for objects that went while it was not watching. */
    @Override
    public Stream<T> values() {
        return keys.stream().map(this::named);
    }

    @Override
    public int size() {
        return keys.size();
    }

    @Override
    public @Nullable T get(String key) {
        return keys.contains(key) ? named(key) : null;
    }

    @Override
    public boolean isFullState() {
        return false;
    }

    private T named(String key) {
        int slash = key.indexOf('/');
        return Stubs.named(blank.get(), slash < 0 ? null : key.substring(0, slash), key.substring(slash + 1));
    }

    /** One bad object must not fail the list that it came in. */
    private boolean forward(String key, Runnable action) {
        try {
            action.run();
            return true;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.warnf(e, "Skipping %s %s", blank.get().getKind(), key);
            return false;
        }
    }
}
