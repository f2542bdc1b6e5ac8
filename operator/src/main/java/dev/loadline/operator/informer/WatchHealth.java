package dev.loadline.operator.informer;

import dev.loadline.api.Durations;
import dev.loadline.operator.informer.WatchProbe.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges whether one informer, which has listed and begun to watch, still follows the API server. */
final class WatchHealth {
    /**
     * A routine reconnect takes a second. After a longer gap the watch is not resumed: etcd may have been restored
     * meanwhile, and once its version has passed ours again nothing would show it.
     */
    static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    static final Duration PROBE_AFTER_SILENCE = Duration.ofSeconds(30);

    /** A watch that is accepted and at once ended with an error does not count as connected. */
    private static final Duration STEADY = Duration.ofSeconds(1);

    private final Function<String, CompletableFuture<Finding>> prober;
    private String version = "";
    private @Nullable Instant connectedSince;
    private Instant steadyAt;
    private Instant probeDueAt;
    private @Nullable CompletableFuture<Finding> probe;
    private @Nullable Instant eventDueAt;

    /** {@code prober} is {@link WatchProbe#since}. */
    WatchHealth(Function<String, CompletableFuture<Finding>> prober, Instant now) {
        this.prober = prober;
        connectedSince = now;
        steadyAt = now;
        probeDueAt = now.plus(PROBE_AFTER_SILENCE);
    }

    /** Why the informer must be replaced, if it must. Called at least once a second. */
    Optional<String> check(boolean connected, String latestVersion, Instant now) {
        if (!latestVersion.equals(version)) {
            version = latestVersion;
            probeDueAt = now.plus(PROBE_AFTER_SILENCE);
            probe = null;
            eventDueAt = null;
        }
        if (!connected) {
            connectedSince = null;
            probeDueAt = now;
        } else if (connectedSince == null) {
            connectedSince = now;
        } else if (!now.isBefore(connectedSince.plus(STEADY))) {
            steadyAt = now;
            return checkSilence(now);
        }
        return now.isAfter(steadyAt.plus(LONGEST_GAP))
                ? Optional.of("its watch has been disconnected for " + Durations.format(LONGEST_GAP))
                : Optional.empty();
    }

    private Optional<String> checkSilence(Instant now) {
        if (eventDueAt != null && now.isAfter(eventDueAt)) {
            return Optional.of("its watch is connected but gets no events");
        }
        if (probe == null && !now.isBefore(probeDueAt)) {
            probe = prober.apply(version);
        }
        if (probe == null || !probe.isDone()) {
            return Optional.empty();
        }
        Finding finding = probe.join();
        probe = null;
        probeDueAt = now.plus(PROBE_AFTER_SILENCE);
        if (finding == Finding.NEWER_EVENT) {
            eventDueAt = now.plus(LONGEST_GAP);
        }
        return switch (finding) {
            case NOTHING, NEWER_EVENT -> Optional.empty();
            case VERSION_WENT_BACK -> Optional.of("resource versions went back, as after a restore of etcd");
            case GONE -> Optional.of("the API server no longer has version " + version);
            case NO_ANSWER -> Optional.of("the API server does not answer");
        };
    }
}
