package dev.loadline.testbed.bench.replay.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;

/** One webhook for all replays: it hands each review to the operator of the pod's namespace. */
final class WebhookRouter implements AutoCloseable {
    /** A pod must wait for its hint however busy the machine is, so a failed call refuses it, and it is sent again. */
    private static final String CONFIGURATION = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: replay}
            webhooks:
              - name: replay.loadline.dev
                admissionReviewVersions: [v1]
                failurePolicy: Fail
                timeoutSeconds: 30
                sideEffects: NoneOnDryRun
                namespaceSelector: {matchLabels: {%s: "true"}}
                rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
                clientConfig: {url: "https://%s:%d/", caBundle: %s}
            """;

    private static final String TRIAL_NAMESPACE = "trial";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<String, UnaryOperator<byte[]>> byNamespace = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("webhook"));
    private final HttpsServer server;
    private volatile boolean called;

    WebhookRouter(SSLContext tls) {
        // Without the first each answer waits 40 ms for an ACK. The second keeps the API server's connections open.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.idleInterval", "600");
        try {
            server = HttpsServer.create(Loopback.address(0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    /** Returns once the API server calls the webhook. */
    void register(KubernetesClient client, String authorityPem) {
        String bundle = Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8));
        client.resource(CONFIGURATION.formatted(
                        Manifests.REVIEWED_LABEL,
                        Loopback.HOST,
                        server.getAddress().getPort(),
                        bundle))
                .create();
        client.resource(Manifests.namespace(TRIAL_NAMESPACE, Map.of(Manifests.REVIEWED_LABEL, "true")))
                .create();
        Wait.patiently("a call of the webhook").until(() -> {
            client.resource(Manifests.probe(TRIAL_NAMESPACE, "none")).dryRun().create();
            return called;
        });
    }

    void route(String namespace, UnaryOperator<byte[]> admission) {
        byNamespace.put(namespace, admission);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] review = exchange.getRequestBody().readAllBytes();
            JsonNode request = JSON.readTree(review).path("request");
            UnaryOperator<byte[]> admission =
                    byNamespace.get(request.path("namespace").asText());
            byte[] answer = admission == null ? allowed(request) : admission.apply(review);
            called = true;
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, answer.length);
            exchange.getResponseBody().write(answer);
        }
    }

    private static byte[] allowed(JsonNode request) throws IOException {
        var response = Map.of("uid", request.path("uid").asText(), "allowed", true);
        return JSON.writeValueAsBytes(
                Map.of("apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview", "response", response));
    }
}
