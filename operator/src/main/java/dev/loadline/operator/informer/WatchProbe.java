package dev.loadline.operator.informer;

import dev.loadline.core.common.ResourceVersions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Finds out whether a watch is silent because nothing has happened. One on a dead connection, or on a version from the
 * future, looks just the same. So this asks for the API server's current version, and briefly opens a second watch.
 */
final class WatchProbe<T extends HasMetadata> {
    enum Finding {
        NOTHING,
        /** The watch should have this event by now, or very soon. */
        NEWER_EVENT,
        VERSION_WENT_BACK,
        /** The API server no longer knows what has happened since that version, or no longer serves the resource. */
        GONE,
        NO_ANSWER
    }

    private final FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source;
    private final Duration listenFor;
    private final Executor executor;

    WatchProbe(
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Duration listenFor,
            Executor executor) {
        this.source = source;
        this.listenFor = listenFor;
        this.executor = executor;
    }

    /** Always completes, and normally. {@code version} is the last that the watch has seen. */
    CompletableFuture<Finding> since(String version) {
        var finding = new CompletableFuture<Finding>();
        executor.execute(() -> {
            try {
                probe(version, finding);
            } catch (RuntimeException e) {
                finding.complete(e instanceof KubernetesClientException failure ? of(failure) : Finding.NO_ANSWER);
            }
        });
        return finding;
    }

    private void probe(String version, CompletableFuture<Finding> finding) {
        String current = Objects.requireNonNullElse(
                source.list(new ListOptionsBuilder().withLimit(1L).build())
                        .getMetadata()
                        .getResourceVersion(),
                "");
        if (current.isEmpty() || current.equals(version)) {
            finding.complete(Finding.NOTHING);
        } else if (ResourceVersions.isOlder(current, version)) {
            finding.complete(Finding.VERSION_WENT_BACK);
        } else {
            Watch watch = source.watch(
                    new ListOptionsBuilder().withResourceVersion(version).build(), listener(version, finding));
            var unused = finding.completeOnTimeout(Finding.NOTHING, listenFor.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(watch::close);
        }
    }

    private Watcher<T> listener(String version, CompletableFuture<Finding> finding) {
        return new Watcher<>() {
            @Override
            public void eventReceived(Action action, T object) {
                if (ResourceVersions.isOlder(version, object.getMetadata().getResourceVersion())) {
                    finding.complete(Finding.NEWER_EVENT);
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                finding.complete(cause.isHttpGone() ? Finding.GONE : Finding.NOTHING);
            }
        };
    }

    /** A refusal such as 429 says nothing about a watch that is already open. */
    private static Finding of(KubernetesClientException failure) {
        if (failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
            return Finding.GONE;
        }
        return failure.getCode() > 0 ? Finding.NOTHING : Finding.NO_ANSWER;
    }
}
