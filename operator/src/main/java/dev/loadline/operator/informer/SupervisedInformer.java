package dev.loadline.operator.informer;

import dev.loadline.api.Keys;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.common.ResourceVersions;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one view from a Fabric8 informer, and replaces an informer that has stopped with a new one, which lists again.
 * One thread calls {@link #tick}; any may read the state.
 */
final class SupervisedInformer<T extends HasMetadata> {
    private static final Logger LOG = Logger.getLogger(SupervisedInformer.class);
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);
    private static final Duration UNSERVED_WAIT = Duration.ofMinutes(5);

    /** The first is served from Kubernetes 1.34, unless it is turned off, and the second where a VPA is installed. */
    private static final List<String> OPTIONAL_APIS = List.of("resource.k8s.io/", "autoscaling.k8s.io/");

    private static final int MAX_CAUSE_CHARACTERS = 400;

    enum State {
        STARTING,
        FOLLOWING,
        STOPPED,
        /** Its CRD is not installed, so the view is rightly empty. */
        MISSING,
        /** This Kubernetes does not serve it, so the view is rightly empty, and nothing is amiss. */
        UNSERVED
    }

    private final String name;
    private final Informable<T> source;
    private final WatchProbe<T> probe;
    private final boolean customResource;
    private final boolean optionalApi;
    private ForwardingStore<T> store;
    private @Nullable SharedIndexInformer<T> informer;
    private CompletableFuture<?> started = new CompletableFuture<>();
    private @Nullable WatchHealth health;
    private Instant startAt = Instant.MIN;
    private Instant followingSince = Instant.MIN;
    private int failuresInARow;
    private String loggedCause = "";

    private volatile State state = State.STARTING;
    private volatile boolean synced;
    private volatile boolean connected;
    private final AtomicLong stops = new AtomicLong();

    /** {@code path} is such as {@code v1/pods}. */
    SupervisedInformer(String path, Informable<T> source, WatchProbe<T> probe, ForwardingStore<T> store) {
        this.name = nameIn(path);
        this.customResource = path.startsWith(Keys.GROUP + "/");
        this.optionalApi = OPTIONAL_APIS.stream().anyMatch(path::startsWith);
        this.source = source;
        this.probe = probe;
        this.store = store;
    }

    static String nameIn(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    String name() {
        return name;
    }

    State state() {
        return state;
    }

    long stops() {
        return stops.get();
    }

    boolean synced() {
        return synced;
    }

    boolean watching() {
        return state == State.MISSING || state == State.UNSERVED || (state == State.FOLLOWING && connected);
    }

    void tick(Instant now) {
        try {
            if (informer != null) {
                supervise(informer, now);
            } else if (!now.isBefore(startAt)) {
                start();
            }
        } catch (RuntimeException e) {
            fail(e instanceof CompletionException && e.getCause() != null ? e.getCause() : e, now);
        }
    }

    void close() {
        store = store.replace();
        if (informer != null) {
            informer.stop();
        }
        informer = null;
        health = null;
    }

    private void start() {
        informer = source.runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(store)
                // It would try again without telling anyone.
                .exceptionHandler((wasStarted, failure) -> false);
        started = informer.start().toCompletableFuture();
    }

    private void supervise(SharedIndexInformer<T> running, Instant now) {
        // Throws what the informer failed with.
        running.stopped().toCompletableFuture().getNow(null);
        if (health != null) {
            connected = running.isWatching();
            String version = ResourceVersions.newer(
                    store.newestVersion(), Objects.requireNonNullElse(running.lastSyncResourceVersion(), ""));
            if (now.isAfter(followingSince.plus(LONGEST_WAIT))) {
                failuresInARow = 0;
            }
            health.check(connected, version, now).ifPresent(cause -> stop(cause, now));
        } else if (started.isDone() && !started.isCompletedExceptionally()) {
            if (state != State.STARTING) {
                LOG.infof("The view of %s follows the API server again", name);
            }
            if (state == State.MISSING || state == State.UNSERVED) {
                failuresInARow = 0;
            }
            health = new WatchHealth(probe::since, now);
            followingSince = now;
            loggedCause = "";
            connected = true;
            state = State.FOLLOWING;
            synced = true;
        }
    }

    private void fail(Throwable failure, Instant now) {
        boolean notFound = failure instanceof KubernetesClientException refusal
                && refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
        if (notFound && optionalApi) {
            goOnEmpty(State.UNSERVED, now);
            startAt = now.plus(UNSERVED_WAIT);
        } else if (notFound && customResource) {
            if (state != State.MISSING) {
                LOG.warnf(
                        "The CRD %s.%s is not installed. Going on as if there were no such objects; helm upgrade puts it back",
                        name, Keys.GROUP);
            }
            goOnEmpty(State.MISSING, now);
        } else {
            stop(
                    Texts.cut(
                            Objects.requireNonNullElse(failure.getMessage(), failure.toString()), MAX_CAUSE_CHARACTERS),
                    now);
        }
    }

    private void goOnEmpty(State why, Instant now) {
        retryLater(now);
        store.clear();
        loggedCause = "";
        state = why;
        synced = true;
    }

    private void stop(String cause, Instant now) {
        if (state != State.STOPPED) {
            stops.incrementAndGet();
        }
        state = State.STOPPED;
        if (!cause.equals(loggedCause)) {
            LOG.warnf("The view of %s has stopped following the API server, and will be listed again: %s", name, cause);
        }
        loggedCause = cause;
        retryLater(now);
    }

    private void retryLater(Instant now) {
        close();
        startAt = failuresInARow == 0 ? now : now.plus(ExponentialBackoff.of(FIRST_WAIT, failuresInARow, LONGEST_WAIT));
        failuresInARow++;
    }
}
