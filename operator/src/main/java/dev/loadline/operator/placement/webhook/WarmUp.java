package dev.loadline.operator.placement.webhook;

import dev.loadline.core.ClusterState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** What a replica does before it is called ready, so that no pod waits for a cold JVM. */
final class WarmUp {
    private static final Logger LOG = Logger.getLogger(WarmUp.class);
    private static final int RANKINGS = 1000;
    private static final Duration RANKING_TIME = Duration.ofSeconds(5);
    private static final long PATIENCE_SECONDS = 30;
    private static final String REVIEW = """
            {"request": {"uid": "rehearsal", "operation": "CREATE", "dryRun": true, "namespace": "default", "object": {
              "apiVersion": "v1", "kind": "Pod",
              "metadata": {"labels": {"app": "rehearsal"},
                "ownerReferences": [{"kind": "ReplicaSet", "name": "rehearsal", "controller": true}]},
              "spec": {"containers": [{"name": "main", "resources": {"requests": {"cpu": "1m", "memory": "1Mi"}}}],
                "tolerations": [{"operator": "Exists"}], "volumes": [{"name": "scratch", "emptyDir": {}}]}}}}""";

    private WarmUp() {}

    /** As dry runs. Until the JVM has compiled the ranking, one takes many times as long. */
    static void rankOwnPods(ClusterState cluster, InstantSource clock) {
        Instant deadline = clock.instant().plus(RANKING_TIME);
        var workloads = new HashSet<WorkloadId>();
        for (PodView pod : cluster.pods()
                .all()
                .filter(each -> workloads.add(WorkloadId.orNamespace(each)))
                .limit(RANKINGS)
                .toList()) {
            Instant now = clock.instant();
            if (now.isAfter(deadline)) {
                return;
            }
            cluster.placement().admit(pod.replacement(now), "rehearsal", /* trial= */ true, now);
        }
    }

    /** The first handshake and review load so many classes that, on a busy node, they can outlast the timeout. */
    static void callOwnPort(Vertx vertx, String host, int port, ServingCertificate certificate) {
        // The certificate is for the Service's name, and it is the only one trusted.
        HttpClient client = vertx.createHttpClient(new HttpClientOptions()
                .setSsl(true)
                .setVerifyHost(false)
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(certificate.certificatePem()))));
        try {
            String address = InetAddress.getByName(host).isAnyLocalAddress() ? "127.0.0.1" : host;
            client.request(HttpMethod.POST, port, address, "/mutate")
                    .compose(request -> request.send(REVIEW).compose(HttpClientResponse::body))
                    .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (IOException | CompletionException e) {
            LOG.warnf("The webhook could not call itself, so its first answer may be slow: %s", e);
        } finally {
            client.close();
        }
    }
}
