package dev.loadline.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to one cluster. */
public interface Connection extends AutoCloseable {
    /** The headers' names are in lower case. */
    @SuppressWarnings("ArrayRecordComponent") // A page has megabytes, and is read once.
    record Answer(int code, Map<String, String> headers, byte[] body) {}

    /** Begins to connect, without waiting and without a request. The first request does it otherwise. */
    default void open() {}

    /** A GET, or a POST of that JSON. Throws {@link CommandFailure} if no answer comes. A timeout of zero is none. */
    Answer send(String path, @Nullable String toPost, Duration timeout);

    /** The merged kubeconfig, or just the part for the chosen context. Absent if there is no such thing. */
    Optional<JsonNode> kubeconfig(boolean chosenOnly);

    @Override
    void close();
}
