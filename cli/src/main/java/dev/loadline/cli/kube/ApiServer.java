package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Durations;
import dev.loadline.core.common.ApiJsonFactory;
import io.fabric8.kubernetes.api.model.AuthInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Requests to the API server. Fabric8 reads the kubeconfig and supplies TLS and the types. Its client is left out: it
 * takes longer to start than a whole command should, and holds a list in memory before it parses it.
 */
public final class ApiServer {
    /** The first request shows whether there is a cluster at all. */
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(6);

    /** The API server's own limit for a request. */
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private static final int PAGE_SIZE = 500;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int MAX_ATTEMPTS = 4;
    private static final int MAX_RETRY_AFTER_SECONDS = 5;
    private static final int MAX_ERROR_BYTES = 1 << 16;

    private final Kubeconfig kubeconfig;
    private final Map<String, String> env;
    private final @Nullable Duration timeout;
    private final String server;
    private final Proxy proxy;
    private volatile Credentials credentials;
    private volatile @Nullable Instant serverTime;

    /** {@code timeout} is for each request, in place of the defaults. */
    public ApiServer(Kubeconfig kubeconfig, Map<String, String> env, @Nullable Duration timeout) {
        this.kubeconfig = kubeconfig;
        this.env = env;
        this.timeout = timeout;
        String address = kubeconfig.cluster().getServer();
        URI url = url(address, "https")
                .filter(parsed -> parsed.getScheme().matches("https?"))
                .orElseThrow(
                        () -> new CommandFailure("the kubeconfig's server \"%s\" is not a URL".formatted(address)));
        server = url.toString().replaceFirst("/+$", "");
        proxy = Proxies.choose(url, kubeconfig.cluster().getProxyUrl(), env)
                .map(Proxies::use)
                .orElse(Proxy.NO_PROXY);
        credentials = Credentials.of(kubeconfig, env);
    }

    public Kubeconfig kubeconfig() {
        return kubeconfig;
    }

    /** By the API server's clock, as of its last answer. This machine's clock may be wrong. */
    public Instant now() {
        return Objects.requireNonNullElseGet(serverTime, Instant::now);
    }

    /** The plurals that the kind's API group serves. Every user may ask this, whereas a list is refused first. */
    public Set<String> servedBeside(Kind kind) {
        return find(kind.groupPath()).stream()
                .flatMap(group -> group.path("resources").valueStream())
                .map(resource -> resource.path("name").asText())
                .collect(Collectors.toSet());
    }

    public Optional<JsonNode> get(Query query, String name) {
        return find(query.path(name));
    }

    /** Hands over the objects one at a time. The API server prepares each page while the one before it is read. */
    public void list(Query query, Consumer<ObjectNode> each) {
        var json = new ApiJsonFactory(query.kind().unreadFields());
        var pages = new ArrayDeque<CompletableFuture<InputStream>>();
        Consumer<String> ask = token -> pages.add(CompletableFuture.supplyAsync(() -> {
            try {
                return send(query.page(PAGE_SIZE, token), null);
            } catch (IOException e) {
                throw failure(e);
            }
        }));
        ask.accept("");
        while (!pages.isEmpty()) {
            try (InputStream body = pages.remove().join();
                    JsonParser page = json.createParser(body)) {
                readPage(page, each, ask);
            } catch (IOException e) {
                throw failure(e);
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
    }

    /** The object as admission leaves it. Nothing is stored. */
    public JsonNode createDryRun(Query query, JsonNode object) {
        return read(query.path() + "?dryRun=All", object);
    }

    private Optional<JsonNode> find(String path) {
        try {
            return Optional.of(read(path, null));
        } catch (ApiRefusal e) {
            if (e.notFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private JsonNode read(String path, @Nullable JsonNode toPost) {
        try (InputStream body = send(path, toPost)) {
            return Json.MAPPER.readTree(body);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** {@code nextPage} gets the token for the next page, if there is one. */
    private static void readPage(JsonParser page, Consumer<ObjectNode> each, Consumer<String> nextPage)
            throws IOException {
        page.nextToken();
        while (page.nextToken() == JsonToken.FIELD_NAME) {
            String field = page.currentName();
            if (page.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                while (page.nextToken() == JsonToken.START_OBJECT) {
                    each.accept(Json.MAPPER.readTree(page));
                }
            } else if (field.equals("metadata")) {
                String token =
                        Json.MAPPER.<JsonNode>readTree(page).path("continue").asText("");
                if (!token.isEmpty()) {
                    nextPage.accept(token);
                }
            } else {
                page.skipChildren();
            }
        }
    }

    private InputStream send(String path, @Nullable JsonNode toPost) throws IOException {
        for (int attempt = 1; ; attempt++) {
            HttpURLConnection connection = open(path);
            if (toPost != null) {
                connection.setRequestProperty("Content-Type", "application/json");
                connection.setDoOutput(true);
                try (OutputStream body = connection.getOutputStream()) {
                    body.write(toPost.toString().getBytes(UTF_8));
                }
            }
            int code = connection.getResponseCode();
            serverTime = connection.getDate() > 0 ? Instant.ofEpochMilli(connection.getDate()) : Instant.now();
            if (code / 100 == 2) {
                return decoded(connection, connection.getInputStream());
            }
            if (code == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new CommandFailure("%s does not accept the credentials of the context \"%s\"; log in again"
                        .formatted(server, kubeconfig.context()));
            }
            String message = errorMessage(connection);
            if (code != TOO_MANY_REQUESTS || attempt == MAX_ATTEMPTS) {
                throw new ApiRefusal(code, message);
            }
            pause(Duration.ofSeconds(
                    Math.min(MAX_RETRY_AFTER_SECONDS, connection.getHeaderFieldInt("Retry-After", 1))));
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        if (!Instant.now().isBefore(credentials.expiresAt())) {
            credentials = Credentials.of(kubeconfig, env);
        }
        var connection = (HttpURLConnection) URI.create(server + path).toURL().openConnection(proxy);
        if (connection instanceof HttpsURLConnection secure && credentials.sockets() != null) {
            secure.setSSLSocketFactory(credentials.sockets());
            if (Boolean.TRUE.equals(kubeconfig.cluster().getInsecureSkipTlsVerify())) {
                secure.setHostnameVerifier(ApiServer::anyHost);
            }
        }
        int millis = (int) Math.min(Integer.MAX_VALUE, timeout().toMillis());
        connection.setConnectTimeout(millis);
        connection.setReadTimeout(millis);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "application/json");
        connection.setRequestProperty("Accept-Encoding", "gzip");
        connection.setRequestProperty("User-Agent", "kubectl-loadline");
        if (credentials.authorization() != null) {
            connection.setRequestProperty("Authorization", credentials.authorization());
        }
        AuthInfo user = kubeconfig.user();
        if (user.getAs() != null) {
            connection.setRequestProperty("Impersonate-User", user.getAs());
            Stream.ofNullable(user.getAsGroups())
                    .flatMap(List::stream)
                    .forEach(group -> connection.addRequestProperty("Impersonate-Group", group));
        }
        return connection;
    }

    private static boolean anyHost(String host, SSLSession session) {
        return true;
    }

    private Duration timeout() {
        return Objects.requireNonNullElse(timeout, serverTime == null ? FIRST_TIMEOUT : TIMEOUT);
    }

    private static InputStream decoded(HttpURLConnection connection, InputStream body) throws IOException {
        return "gzip".equals(connection.getContentEncoding()) ? new GZIPInputStream(body, 1 << 16) : body;
    }

    private String errorMessage(HttpURLConnection connection) throws IOException {
        String plain = "%s answered with HTTP status %d".formatted(server, connection.getResponseCode());
        try (InputStream body = connection.getErrorStream()) {
            return body == null
                    ? plain
                    : Json.MAPPER
                            .readTree(decoded(connection, body).readNBytes(MAX_ERROR_BYTES))
                            .path("message")
                            .asText(plain);
        } catch (JsonProcessingException e) {
            return plain;
        }
    }

    private CommandFailure failure(IOException e) {
        if (e instanceof JsonProcessingException) {
            return new CommandFailure(server + " does not answer as a Kubernetes API server does", e);
        }
        String why = Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
        if (e instanceof SocketTimeoutException) {
            why = "no answer in " + Durations.format(timeout()) + "; --request-timeout waits longer";
        } else if (e instanceof UnknownHostException) {
            why = "no such host";
        } else if (e.getCause() instanceof CertificateException) {
            why = "its certificate is not one that the kubeconfig trusts for that address";
        }
        return new CommandFailure("cannot reach the cluster at %s: %s".formatted(server, why), e);
    }

    static Optional<URI> url(String text, String defaultScheme) {
        try {
            return Optional.of(new URI((text.contains("://") ? "" : defaultScheme + "://") + text.strip()))
                    .filter(url -> url.getHost() != null && url.getScheme() != null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    public static void pause(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("interrupted", e);
        }
    }
}
