package dev.loadline.operator.placement.webhook;

import dev.loadline.core.ClusterState;
import dev.loadline.core.placement.admission.PodAdmission;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.Settings;
import dev.loadline.operator.disruption.CordonHook;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Runs the webhook on every replica, once placement knows the cluster, and keeps its certificate current. */
@Startup
@Readiness
@Singleton
class WebhookServer implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(WebhookServer.class);
    private static final Duration SHORTEST_ROUND = Duration.ofSeconds(1);
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    /** Renewal starts with a third of the validity left and takes two rounds, so this leaves room for failures. */
    private static final int ROUNDS_PER_VALIDITY = 30;

    private final ScheduledExecutorService rounds = Executors.newSingleThreadScheduledExecutor();
    private final HttpsEndpoint endpoint;
    private final boolean wanted;
    private final Duration round;
    private String lastFailure = "";

    WebhookServer(
            WebhookConfig config,
            Settings settings,
            ClusterInformers informers,
            ClusterState cluster,
            CordonHook cordons,
            KubernetesClient client,
            Vertx vertx,
            Clock clock,
            MeterRegistry meters) {
        var admission =
                new PodAdmission(cluster.placement(), cluster.sizing(), clock).beforeCordon(cordons::beforeCordon);
        endpoint = new HttpsEndpoint(vertx, admission, meters, config.host(), config.port());
        Duration share = config.certValidity().dividedBy(ROUNDS_PER_VALIDITY);
        round = Collections.min(List.of(LONGEST_ROUND, Collections.max(List.of(SHORTEST_ROUND, share))));
        Optional<CertificateSource> source = config.certDir()
                .map(CertificateSource::mountedAt)
                .or(() -> config.secret()
                        .map(secret -> new SelfSignedCertificateSource.Settings(
                                settings.namespace(),
                                secret,
                                config.configuration(),
                                config.names(),
                                config.certValidity()))
                        // Certificates go by the wall clock, as the API server does.
                        .map(own -> new SelfSignedCertificateSource(client, own, Clock.systemUTC())));
        wanted = settings.hintsEnabled() && source.isPresent();
        source.ifPresent(certificates -> informers.whenHinting(() -> {
            rounds.execute(() -> WarmUp.rankOwnPods(cluster, clock));
            rounds.execute(() -> refresh(certificates));
        }));
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("webhook")
                .status(!wanted || endpoint.port().isPresent())
                .build();
    }

    void stop(@Observes ShutdownEvent event) {
        rounds.shutdownNow();
    }

    private void refresh(CertificateSource certificates) {
        try {
            endpoint.serve(certificates.current());
            lastFailure = "";
        } catch (IOException | RuntimeException e) {
            boolean lostRace = e instanceof KubernetesClientException refusal
                    && refusal.getCode() == HttpURLConnection.HTTP_CONFLICT;
            if (!lostRace && !e.toString().equals(lastFailure)) {
                LOG.warnf("Cannot set up the webhook's certificate or port, and will keep trying: %s", e);
            }
            lastFailure = e.toString();
        }
        if (!rounds.isShutdown()) {
            Duration wait = endpoint.port().isPresent() ? round : SHORTEST_ROUND;
            var unused = rounds.schedule(() -> refresh(certificates), wait.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
