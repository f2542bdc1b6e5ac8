package dev.loadline.operator.placement.annotation;

import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.operator.kube.EventRecorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;

/** Makes a webhook that the API server cannot reach show: in a metric, and in events on the pods that it missed. */
@Singleton
class MissedPods {
    private static final Duration BETWEEN_EVENTS = Duration.ofMinutes(1);
    private static final int REMEMBERED_WORKLOADS = 1000;

    private final Map<String, Instant> lastWarned = new LruMap<>(REMEMBERED_WORKLOADS);
    private final EventRecorder events;
    private final Clock clock;
    private final Counter missed;

    /** Pods older than this may be older than the webhook too. */
    private Instant webhookSince;

    MissedPods(EventRecorder events, Clock clock, MeterRegistry meters) {
        this.events = events;
        this.clock = clock;
        webhookSince = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        missed = Counter.builder("loadline.webhook.missed.pods")
                .description("Opted-in pods that were created without passing through the webhook")
                .register(meters);
    }

    /** A pod with a hint's id shows that the webhook was there by then, so pods missed during an outage count too. */
    synchronized void noteAdmitted(PodView pod) {
        if (pod.createdAt().isBefore(webhookSince)) {
            webhookSince = pod.createdAt();
        }
    }

    synchronized boolean shouldHaveBeenAdmitted(PodView pod) {
        return !pod.createdAt().isBefore(webhookSince);
    }

    synchronized void report(PodView pod) {
        missed.increment();
        Instant now = clock.instant();
        String workload = pod.namespace() + "/" + Objects.requireNonNullElse(pod.workload(), pod.uid());
        if (lastWarned.getOrDefault(workload, Instant.MIN).isBefore(now.minus(BETWEEN_EVENTS))) {
            lastWarned.put(workload, now);
            events.warning(
                    EventRecorder.pod(pod),
                    "WebhookMissed",
                    "Loadline's webhook did not see this pod, so it was scheduled without a hint. Check that an operator"
                            + " replica is ready, and that the API server can reach it on the Helm value webhook.port.");
        }
    }
}
