package dev.loadline.cli.kube;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.ApiJsonFactory;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** API objects as trees, and from trees to Fabric8's types. */
public final class Json {
    static final ObjectMapper MAPPER =
            new ObjectMapper(new ApiJsonFactory()).disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    // Jackson studies the class of every field that it may meet, which takes longer than reading a hundred nodes.
    static {
        ignore(ObjectMeta.class, "managedFields");
        ignore(NodeSpec.class, "configSource");
        ignore(
                NodeStatus.class,
                "addresses",
                "config",
                "daemonEndpoints",
                "features",
                "images",
                "runtimeHandlers",
                "volumesAttached");
    }

    private Json() {}

    private static void ignore(Class<?> type, String... fields) {
        MAPPER.configOverride(type).setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties(fields));
    }

    /** Throws {@link IllegalArgumentException} if the tree does not fit the type. */
    public static <T> T bind(JsonNode tree, Class<T> type) {
        try {
            return MAPPER.treeToValue(tree, type);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static ObjectNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** As the operator's informers give Loadline's own resources. */
    public static GenericKubernetesResource untyped(JsonNode object) {
        var resource = new GenericKubernetesResource();
        resource.setMetadata(bind(object.path("metadata"), ObjectMeta.class));
        for (String part : List.of("spec", "status")) {
            if (object.hasNonNull(part)) {
                resource.setAdditionalProperty(part, bind(object.get(part), Object.class));
            }
        }
        return resource;
    }

    public static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    public static String namespace(JsonNode object) {
        return object.at("/metadata/namespace").asText();
    }

    public static Optional<Instant> time(JsonNode text) {
        try {
            return Optional.of(Instant.parse(text.asText()));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /**
     * When a field that holds a time was last written. The API server's own record of that counts first, since the
     * writer's clock may be wrong.
     */
    public static Optional<Instant> lastWritten(JsonNode object, String part, String timeField) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.at("/fieldsV1/f:" + part).has("f:" + timeField))
                .flatMap(entry -> time(entry.path("time")).stream())
                .max(Comparator.naturalOrder())
                .or(() -> time(object.path(part).path(timeField)));
    }
}
