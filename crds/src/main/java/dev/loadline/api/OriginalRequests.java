package dev.loadline.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.OptionalDouble;

/** The annotation that keeps what a sized pod's template asked: {@code {"app":{"cpu":"2000m","memory":"2Gi"}}}. */
public final class OriginalRequests {
    /** Anyone who can write a pod can write it. Sixteen containers take less. */
    private static final int MAX_LENGTH = 4096;

    private static final ObjectMapper JSON = new ObjectMapper();

    private OriginalRequests() {}

    /** By container and then by resource. It has none if the text makes no sense. */
    public static JsonNode parse(String text) {
        try {
            return text.length() > MAX_LENGTH ? MissingNode.getInstance() : JSON.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** In cores or bytes. A request that is zero was never changed. */
    public static OptionalDouble of(JsonNode parsed, String container, String resource) {
        return Quantities.number(parsed.path(container).get(resource)).stream()
                .filter(amount -> amount > 0)
                .findFirst();
    }
}
