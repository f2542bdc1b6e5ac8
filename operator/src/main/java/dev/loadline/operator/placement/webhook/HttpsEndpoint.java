package dev.loadline.operator.placement.webhook;

import dev.loadline.core.placement.admission.PodAdmission;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Serves {@code POST /mutate}, and {@code /size} for pods that get no hint, on a port of its own, and changes certificate without dropping a connection. */
final class HttpsEndpoint {
    static final int MAX_REVIEW_BYTES = 3 << 20;

    /** Longer than the API server keeps an idle connection, so that it is never the one to find it closed. */
    private static final int IDLE_SECONDS = 180;

    private final ServingKeyManager keys = new ServingKeyManager();
    private final Vertx vertx;
    private final PodAdmission admission;
    private final MeterRegistry meters;
    private final Timer latency;
    private final String host;
    private final int port;
    private volatile @Nullable HttpServer server;
    private @Nullable ServingCertificate served;

    HttpsEndpoint(Vertx vertx, PodAdmission admission, MeterRegistry meters, String host, int port) {
        this.meters = meters;
        latency = Timer.builder("loadline.webhook.duration")
                .description("Time from a review's last byte to its answer")
                .serviceLevelObjectives(IntStream.of(1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 2000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(meters);
        this.vertx = vertx;
        this.admission = admission;
        this.host = host;
        this.port = port;
    }

    /** Starts listening if it has not yet. Blocks, so not for an event loop. */
    void serve(ServingCertificate certificate) {
        if (certificate.equals(served)) {
            return;
        }
        keys.use(certificate, vertx);
        if (server == null) {
            var options = new HttpServerOptions()
                    .setSsl(true)
                    .setKeyCertOptions(KeyCertOptions.wrap(keys))
                    .setHandle100ContinueAutomatically(false)
                    .setIdleTimeout(IDLE_SECONDS);
            HttpServer started = await(
                    vertx.createHttpServer(options).requestHandler(routes()).listen(port, host));
            WarmUp.callOwnPort(vertx, host, started.actualPort(), certificate);
            server = started;
        }
        served = certificate;
    }

    /** The port that it listens on, once it does. */
    Optional<Integer> port() {
        return Optional.ofNullable(server).map(HttpServer::actualPort);
    }

    private Router routes() {
        Router router = Router.router(vertx);
        Map.<String, Function<byte[], PodAdmission.Response>>of(
                        "/mutate", admission::review, "/size", admission::reviewSize)
                .forEach((path, answer) -> router.post(path)
                        .handler(BodyHandler.create(false).setBodyLimit(MAX_REVIEW_BYTES))
                        .blockingHandler(context -> review(context, answer), false)
                        .failureHandler(this::failed));
        return router;
    }

    /** Apart from size, a request fails only when its sender has given up on it, which the missed pods show. */
    private void failed(RoutingContext context) {
        if (context.statusCode() == HttpURLConnection.HTTP_ENTITY_TOO_LARGE) {
            count("too-large");
            context.response().setStatusCode(context.statusCode()).end("A review may be at most 3 MiB\n");
        } else {
            context.response().reset();
        }
    }

    private void review(RoutingContext context, Function<byte[], PodAdmission.Response> answer) {
        Timer.Sample started = Timer.start(meters);
        Buffer body = context.body().buffer();
        PodAdmission.Response response = answer.apply(body == null ? new byte[0] : body.getBytes());
        count(response.outcome());
        if (!Set.of("trial", "cordon").contains(response.outcome())) {
            started.stop(latency);
        }
        context.response().putHeader("Content-Type", "application/json").end(Buffer.buffer(response.body()));
    }

    private void count(String outcome) {
        Counter.builder("loadline.webhook.reviews")
                .description("Admission reviews, by what came of them")
                .tag("outcome", outcome)
                .register(meters)
                .increment();
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
