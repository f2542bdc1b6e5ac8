package dev.loadline.operator.kube;

import dev.loadline.core.common.Texts;
import dev.loadline.core.model.pod.PodView;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Writes events in the background. They explain, and nothing depends on them, so past a bounded queue they are dropped. */
@Singleton
public class EventRecorder {
    private static final Logger LOG = Logger.getLogger(EventRecorder.class);
    private static final int MAX_QUEUED = 10_000;
    private static final int PER_SECOND = 25;
    private static final int MAX_MESSAGE_LENGTH = 1024;
    private static final int MAX_NAME_PREFIX_LENGTH = 200;

    private final KubernetesClient client;
    private final Clock clock;
    private final RateLimiter limit;
    private final Counter dropped;
    private final ExecutorService sender;

    public EventRecorder(KubernetesClient client, Clock clock, MeterRegistry metrics) {
        this.client = client;
        this.clock = clock;
        limit = new RateLimiter(PER_SECOND, Duration.ofSeconds(5), clock);
        dropped = Counter.builder("loadline.events.dropped")
                .description("Events that could not be written")
                .register(metrics);

        sender = new ThreadPoolExecutor(
                1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_QUEUED), (task, pool) -> dropped.increment());
    }

    public static ObjectReference node(String name, String uid) {
        return reference("Node", null, name, uid);
    }

    public static ObjectReference pod(PodView pod) {
        return reference("Pod", pod.namespace(), pod.name(), pod.uid());
    }

    private static ObjectReference reference(String kind, @Nullable String namespace, String name, String uid) {
        return new ObjectReference("v1", null, kind, name, namespace, null, uid);
    }

    public void record(ObjectReference about, boolean warning, String reason, String message) {
        queue(about, randomId(), warning ? "Warning" : "Normal", reason, message);
    }

    public void warning(ObjectReference about, String reason, String message) {
        queue(about, randomId(), "Warning", reason, message);
    }

    /** At most one event for the same {@code occasion}, also when another leader has already sent it. */
    public void warningOnce(ObjectReference about, String occasion, String reason, String message) {
        recordOnce(about, occasion, true, reason, message);
    }

    /** As {@link #warningOnce}, for either type. */
    public void recordOnce(ObjectReference about, String occasion, boolean warning, String reason, String message) {
        queue(
                about,
                UUID.nameUUIDFromBytes(occasion.getBytes(StandardCharsets.UTF_8))
                        .toString(),
                warning ? "Warning" : "Normal",
                reason,
                message);
    }

    void stop(@Observes ShutdownEvent event) {
        sender.shutdownNow();
    }

    private void queue(ObjectReference about, String id, String type, String reason, String message) {
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        String prefix = Texts.cut(about.getName(), MAX_NAME_PREFIX_LENGTH).replaceAll("[.-]+$", "");
        // Named here, so that the client's retry after a lost reply cannot make a second event.
        Event event = new EventBuilder()
                .withNewMetadata()
                .withName(prefix + "." + id)
                .withNamespace(Objects.requireNonNullElse(about.getNamespace(), "default"))
                .endMetadata()
                .withInvolvedObject(about)
                .withType(type)
                .withReason(reason)
                .withMessage(Texts.cut(message, MAX_MESSAGE_LENGTH))
                .withCount(1)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withNewSource("loadline", null)
                .build();
        sender.execute(() -> send(event));
    }

    private void send(Event event) {
        try {
            limit.acquire();
            client.v1()
                    .events()
                    .inNamespace(event.getMetadata().getNamespace())
                    .resource(event)
                    .create();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return;
            }
            dropped.increment();
            LOG.warnf("Dropped event %s: %s", event.getMetadata().getName(), e.getMessage());
        }
    }

    private static String randomId() {
        return Long.toHexString(ThreadLocalRandom.current().nextLong());
    }
}
