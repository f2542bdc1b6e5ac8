package dev.loadline.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A few read-only routes on one address. */
public final class Server implements AutoCloseable {
    private static final int MAX_THREADS = 16;

    static {
        // The JDK's server waits for a stalled client for ever unless told otherwise, and only properties tell it.
        System.setProperty("sun.net.httpserver.maxReqTime", "5");
        System.setProperty("sun.net.httpserver.maxRspTime", "30");
        System.setProperty("sun.net.httpserver.timerMillis", "5000");
        System.setProperty("jdk.httpserver.maxConnections", "64");
    }

    private final HttpServer server;
    private final ExecutorService threads =
            new ThreadPoolExecutor(0, MAX_THREADS, 60, TimeUnit.SECONDS, new SynchronousQueue<>());

    public Server(InetSocketAddress address, Map<String, HttpHandler> routes) throws IOException {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage(), e);
        }
        server.createContext("/", exchange -> route(exchange, routes));
        server.setExecutor(threads);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    static void text(HttpExchange exchange, int code, String line) throws IOException {
        if (begin(exchange, code, "text/plain; charset=utf-8")) {
            exchange.getResponseBody().write((line + "\n").getBytes(UTF_8));
        }
    }

    /** Sends the headers, and tells whether a body is to follow. */
    static boolean begin(HttpExchange exchange, int code, String contentType) throws IOException {
        boolean withBody = !"HEAD".equals(exchange.getRequestMethod());
        exchange.getResponseHeaders().set("Content-Type", contentType);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(code, withBody ? 0 : -1);
        return withBody;
    }

    /** After an exception the exchange is not closed but dropped, so that half an answer does not look whole. */
    private static void route(HttpExchange exchange, Map<String, HttpHandler> routes) throws IOException {
        HttpHandler handler = routes.get(exchange.getRequestURI().getPath().replaceFirst("/$", ""));
        if (handler == null) {
            text(exchange, 404, "not found; this port serves " + String.join(", ", new TreeSet<>(routes.keySet())));
        } else if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            text(exchange, 405, "only GET is allowed");
        } else {
            handler.handle(exchange);
        }
        exchange.close();
    }
}
