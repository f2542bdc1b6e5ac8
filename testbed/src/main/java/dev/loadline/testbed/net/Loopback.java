package dev.loadline.testbed.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports and plain HTTP on the one address that the testbed uses. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    // Below the kernel's range for outgoing connections, one of which could take a port before its program binds it.
    private static final int FIRST_PORT = 12_000;
    private static final int LAST_PORT = 32_000;

    /** A port is unbound until its program has started. The UDP port of that number tells every testbed that it is taken. */
    private static final Set<DatagramSocket> CLAIMS = ConcurrentHashMap.newKeySet();

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private Loopback() {}

    /** No testbed on this machine gives out the same port while this JVM lives. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, FIRST_PORT, LAST_PORT)
                .filter(Loopback::claim)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Cannot listen on " + HOST));
    }

    public static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    public static String url(int port) {
        return "http://" + HOST + ":" + port;
    }

    public static HttpResponse<String> get(int port, String path) {
        var request = HttpRequest.newBuilder(URI.create(url(port) + path)).timeout(Duration.ofSeconds(60));
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }

    /** Whether something listens there and answers 200. */
    public static boolean isOk(int port, String path) {
        try {
            return get(port, path).statusCode() == 200;
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    private static boolean claim(int port) {
        try (var socket = new ServerSocket()) {
            CLAIMS.add(new DatagramSocket(address(port)));
            socket.bind(address(port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
