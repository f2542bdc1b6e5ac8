package dev.loadline.cli.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.kube.Connection.Answer;
import dev.loadline.core.common.ApiJsonFactory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Requests to the API server. */
public final class ApiServer {
    /** The first request shows whether there is a cluster at all. */
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(6);

    /** The API server's own limit for a request. */
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private static final int PAGE_SIZE = 500;

    /** The first pages are read slowly, while the JVM warms up. Each one that waits holds some megabytes. */
    private static final int PAGES_AHEAD = 6;

    private static final int TOO_MANY_REQUESTS = 429;
    private static final int MAX_ATTEMPTS = 4;
    private static final int MAX_RETRY_AFTER_SECONDS = 5;
    private static final Path POD_NAMESPACE = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

    private final Connection connection;
    private final @Nullable Duration timeout;
    private final @Nullable String cluster;
    private volatile @Nullable Instant serverTime;
    private @Nullable JsonNode context;

    /** {@code timeout} is for each request, in place of the defaults. {@code cluster} is one that a flag chose. */
    public ApiServer(Connection connection, @Nullable Duration timeout, @Nullable String cluster) {
        this.cluster = cluster;
        this.connection = connection;
        this.timeout = timeout;
    }

    /** What the user calls the cluster. */
    public String name() {
        return cluster != null ? cluster : context().path("name").asText("the cluster");
    }

    /** The context's. With no context, that of the pod in which the plugin runs. */
    public String defaultNamespace() {
        try {
            return context().isMissingNode()
                    ? Files.readString(POD_NAMESPACE).strip()
                    : context().at("/context/namespace").asText("default");
        } catch (IOException notInAPod) {
            return "default";
        }
    }

    /** By the API server's clock, as of its last answer. This machine's clock may be wrong. */
    public Instant now() {
        return Objects.requireNonNullElseGet(serverTime, Instant::now);
    }

    /** The plurals that the kind's API group serves. Every user may ask this, whereas a list is refused first. */
    public Set<String> servedBeside(Kind kind) {
        return find(kind.all().groupPath()).stream()
                .flatMap(group -> group.path("resources").valueStream())
                .map(resource -> resource.path("name").asText())
                .collect(Collectors.toSet());
    }

    /** The query in the best version of its group that answers. Absent if the cluster lacks the group. */
    public Optional<Query> inServedVersion(Query query) {
        ApiRefusal refusal = null;
        for (JsonNode version : find("/apis/" + query.kind().group())
                .orElse(MissingNode.getInstance())
                .path("versions")) {
            Query candidate = query.withVersion(version.path("version").asText());
            try {
                if (find(candidate.groupPath()).isPresent()) {
                    return Optional.of(candidate);
                }
            } catch (ApiRefusal e) {
                refusal = e;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        return Optional.empty();
    }

    public Optional<JsonNode> get(Query query, String name) {
        return find(query.path(name));
    }

    /** Hands over the objects one at a time. The API server prepares the next few pages while one is read. */
    public void list(Query query, Consumer<ObjectNode> each) {
        var json = new ApiJsonFactory(query.kind().unreadFields(query.images()));
        var pages =
                new ArrayDeque<>(List.of(CompletableFuture.supplyAsync(() -> send(query.page(PAGE_SIZE, ""), null))));
        try {
            while (pages.element().join().length > 0) {
                while (pages.size() <= PAGES_AHEAD) {
                    pages.add(pages.getLast().thenApplyAsync(before -> pageAfter(before, query, json)));
                }
                readItems(json.createParser(pages.remove().join()), each);
            }
        } catch (IOException e) {
            throw notJson(e);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The object as admission leaves it. Nothing is stored. */
    public JsonNode createDryRun(Query query, JsonNode object) {
        return read(query.path() + "?dryRun=All", object.toString());
    }

    private JsonNode context() {
        if (context == null) {
            context = connection
                    .kubeconfig(/* chosenOnly= */ true)
                    .orElse(MissingNode.getInstance())
                    .at("/contexts/0");
        }
        return context;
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

    private JsonNode read(String path, @Nullable String toPost) {
        try {
            return Json.MAPPER.readTree(send(path, toPost));
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    /** Empty after the last. */
    private byte[] pageAfter(byte[] before, Query query, ApiJsonFactory json) {
        try (JsonParser page = json.createParser(before)) {
            String token = skipTo("metadata", page)
                    ? Json.MAPPER.<JsonNode>readTree(page).path("continue").asText("")
                    : "";
            return token.isEmpty() ? new byte[0] : send(query.page(PAGE_SIZE, token), null);
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    private static void readItems(JsonParser page, Consumer<ObjectNode> each) throws IOException {
        try (page) {
            if (skipTo("items", page)) {
                while (page.nextToken() == JsonToken.START_OBJECT) {
                    each.accept(Json.MAPPER.readTree(page));
                }
            }
        }
    }

    /** Returns whether the document has that field, and leaves the parser at its value. */
    private static boolean skipTo(String field, JsonParser document) throws IOException {
        document.nextToken();
        while (document.nextToken() == JsonToken.FIELD_NAME) {
            boolean found = document.currentName().equals(field);
            document.nextToken();
            if (found) {
                return true;
            }
            document.skipChildren();
        }
        return false;
    }

    private byte[] send(String path, @Nullable String toPost) {
        for (int attempt = 1; ; attempt++) {
            Answer answer = connection.send(
                    path, toPost, Objects.requireNonNullElse(timeout, serverTime == null ? FIRST_TIMEOUT : TIMEOUT));
            String date = answer.headers().get("date");
            serverTime = date == null ? Instant.now() : DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from);
            if (answer.code() / 100 == 2) {
                return answer.body();
            }
            if (answer.code() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new CommandFailure(
                        "the API server does not accept your credentials for " + name() + "; log in again");
            }
            if (answer.code() != TOO_MANY_REQUESTS || attempt == MAX_ATTEMPTS) {
                throw new ApiRefusal(answer.code(), errorMessage(answer));
            }
            String seconds = answer.headers().getOrDefault("retry-after", "");
            pause(Duration.ofSeconds(
                    seconds.matches("[0-9]{1,9}") ? Math.min(MAX_RETRY_AFTER_SECONDS, Integer.parseInt(seconds)) : 1));
        }
    }

    private static String errorMessage(Answer answer) {
        String plain = "the API server answered with HTTP status " + answer.code();
        try {
            return Json.MAPPER.readTree(answer.body()).path("message").asText(plain);
        } catch (IOException e) {
            return plain;
        }
    }

    private CommandFailure notJson(IOException e) {
        return new CommandFailure("the server of " + name() + " does not answer as a Kubernetes API server does", e);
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
