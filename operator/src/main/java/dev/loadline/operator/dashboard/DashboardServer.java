package dev.loadline.operator.dashboard;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jboss.logging.Logger;

/** Serves the dashboard on a port of its own, so that opening the metrics to the network does not open the pages. */
public final class DashboardServer {
    private static final Logger LOG = Logger.getLogger(DashboardServer.class);
    private static final int MAX_WAITING = 32;
    private static final int IDLE_SECONDS = 60;
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                            + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Referrer-Policy", "no-referrer",
            "Cache-Control", "no-store",
            "Allow", "GET, HEAD");

    private final Map<String, Reply> assets = Resources.assets();
    private final Semaphore room = new Semaphore(MAX_WAITING);
    private final Vertx vertx;
    private final Pages pages;
    private final Api api;

    /** One thread: however many people watch, the webhook keeps its event loop and the other cores. */
    private final WorkerExecutor worker;

    public DashboardServer(Vertx vertx, Sources sources) {
        this.vertx = vertx;
        pages = new Pages(sources);
        api = new Api(sources);
        worker = vertx.createSharedWorkerExecutor("dashboard", 1);
    }

    /** Gives the port, which is a free one for 0. The server ends with its Vert.x. */
    public Future<Integer> listen(String host, int port) {
        var options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setCompressionSupported(true)
                .setCompressionLevel(1)
                .setIdleTimeout(IDLE_SECONDS);
        return worker.executeBlocking(() -> InetAddress.getByName(host))
                .compose(address -> vertx.createHttpServer(options)
                        .requestHandler(request -> handle(request, address.isLoopbackAddress()))
                        .listen(port, address.getHostAddress()))
                .map(HttpServer::actualPort);
    }

    private void handle(HttpServerRequest request, boolean onLoopback) {
        if (onLoopback && !Hosts.namesLoopback(request.getHeader(HttpHeaders.HOST))) {
            send(
                    request,
                    Reply.text(
                            HttpURLConnection.HTTP_FORBIDDEN,
                            "Open the dashboard as localhost or 127.0.0.1. Other names need the Helm value dashboard.expose."));
        } else if (!HttpMethod.GET.equals(request.method()) && !HttpMethod.HEAD.equals(request.method())) {
            send(request, Reply.text(HttpURLConnection.HTTP_BAD_METHOD, "The dashboard is read-only."));
        } else if (!room.tryAcquire()) {
            send(
                    request,
                    Reply.text(
                            HttpURLConnection.HTTP_UNAVAILABLE,
                            "%d requests are waiting already. Try again in a moment.".formatted(MAX_WAITING)));
        } else {
            String uri = request.uri();
            worker.executeBlocking(() -> answer(uri), false)
                    .otherwise(failure -> {
                        LOG.error("The dashboard failed on a request", failure);
                        return Reply.text(
                                HttpURLConnection.HTTP_INTERNAL_ERROR, "That failed: see the operator's log.");
                    })
                    .onSuccess(reply -> {
                        room.release();
                        send(request, reply);
                    });
        }
    }

    private Reply answer(String uri) {
        try {
            Query query = Query.parse(uri);
            Reply asset = assets.get(query.path());
            if (asset != null) {
                return asset;
            }
            return query.path().startsWith("/api/") ? api.answer(query) : pages.answer(query);
        } catch (Refusal refusal) {
            return Reply.text(refusal.status(), refusal.reason());
        }
    }

    private static void send(HttpServerRequest request, Reply reply) {
        var response = request.response().setStatusCode(reply.status());
        response.headers().addAll(HEADERS).add(HttpHeaders.CONTENT_TYPE, reply.contentTypeHeader());
        response.end(reply.body());
    }
}
