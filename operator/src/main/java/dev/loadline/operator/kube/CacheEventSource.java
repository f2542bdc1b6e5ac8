package dev.loadline.operator.kube;

import dev.loadline.core.common.Stubs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.controller.ControllerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a reconciler from the operator's own caches. The SDK keeps the queue, the timers and the retries, and hands the
 * reconciler an object that holds only a name.
 *
 * <p>The SDK's own informer is left with nothing to watch. It would parse every object a second time, end the process
 * on one that it cannot read, and never reconcile a node whose stats are missing.
 */
public final class CacheEventSource<R extends HasMetadata> extends AbstractEventSource<Void, R> {
    private static final String NO_OBJECT = "loadline.dev/unused,!loadline.dev/unused";
    private static final String NO_UID = "none";
    private static final long LONGEST_RETRY_MILLIS = 30_000;

    private final Supplier<R> blank;
    private @Nullable ControllerEventSource<R> primary;
    private Runnable whenRunning = () -> {};

    public CacheEventSource(Supplier<R> blank) {
        super(Void.class, "cache");
        this.blank = blank;
    }

    /** Each name is also reconciled every {@code resync}. The SDK holds a cancelled timer for that long. */
    public void configure(ControllerConfigurationOverrider<R> controller, Duration resync) {
        controller
                .withLabelSelector(NO_OBJECT)
                .withRetry(new GenericRetry()
                        .setInitialInterval(1000)
                        .setIntervalMultiplier(2)
                        .setMaxInterval(LONGEST_RETRY_MILLIS)
                        .withoutMaxAttempts())
                .withReconciliationMaxInterval(resync)
                .withItemStore(new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
                    @Override
                    public R get(String key) {
                        return named(key);
                    }
                });
    }

    /** For {@code prepareEventSources}. The action runs once names can be queued. */
    public List<EventSource<?, R>> attach(EventSourceContext<R> context, Runnable whenRunning) {
        primary = (ControllerEventSource<R>) context.getPrimaryCache();
        // The SDK makes this pool with no core thread, and such a pool wakes every 10 ms while a task is scheduled.
        if (context.getControllerConfiguration()
                        .getConfigurationService()
                        .getExecutorServiceManager()
                        .scheduledExecutorService()
                instanceof ScheduledThreadPoolExecutor pool) {
            pool.setCorePoolSize(1);
        }
        this.whenRunning = whenRunning;
        return List.of(this);
    }

    @Override
    public void start() {
        super.start();
        whenRunning.run();
    }

    public void enqueue(String name) {
        if (isRunning() && primary != null) {
            primary.onAdd(named(name));
        }
    }

    /** Frees what the SDK remembers of the name. */
    public void forget(String name) {
        if (isRunning() && primary != null) {
            primary.onDelete(named(name), false);
        }
    }

    @Override
    public Set<Void> getSecondaryResources(R primary) {
        return Set.of();
    }

    /** Whether the object was made here, for one run of a reconciler. */
    static boolean made(Object object) {
        return object instanceof HasMetadata resource
                && resource.getMetadata() != null
                && NO_UID.equals(resource.getMetadata().getUid());
    }

    private R named(String name) {
        R object = Stubs.named(blank.get(), null, name);
        // The SDK takes no null in these.
        object.getMetadata().setUid(NO_UID);
        object.getMetadata().setResourceVersion("");
        return object;
    }
}
