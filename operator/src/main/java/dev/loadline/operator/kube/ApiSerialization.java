package dev.loadline.operator.kube;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.ApiJsonFactory;
import dev.loadline.core.common.Texts;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How the Kubernetes client reads objects. In a list or a watch, one that does not fit its Java type is replaced by a
 * placeholder with its name, so that the others are still read. See {@link #whyUnreadable}.
 */
@Singleton
public class ApiSerialization extends KubernetesSerialization {
    private static final String UNREADABLE = "loadline.dev/unreadable";
    private static final int MAX_PATH_CHARACTERS = 200;
    private static final int STEPS_TO_AN_ITEM = 2;

    private final ObjectMapper mapper;

    @Inject
    public ApiSerialization() {
        this(new ObjectMapper(new ApiJsonFactory(ApiJsonFactory.MANAGED_FIELDS)));
    }

    private ApiSerialization(ObjectMapper mapper) {
        super(mapper, false);
        this.mapper = mapper;
        // A watch reads any other kind untyped and then converts it. These two are many, and a Status must be known.
        List.of(Status.class, Pod.class, Node.class).forEach(super::registerKubernetesResource);
    }

    /** Present if the object is a placeholder, which has nothing but its name and version. */
    public static Optional<String> whyUnreadable(HasMetadata object) {
        return Optional.ofNullable(
                        object.getMetadata().getAdditionalProperties().get(UNREADABLE))
                .map(String::valueOf);
    }

    /** The client reads every reply with this, from memory. Only a list that fails is read item by item. */
    @Override
    public <T> T unmarshal(InputStream reply, TypeReference<T> type) {
        try {
            return super.unmarshal(reply, type);
        } catch (KubernetesClientException e) {
            JavaType listType = mapper.constructType(type);
            if (!listType.isTypeOrSubTypeOf(KubernetesResourceList.class)
                    || !(reply instanceof ByteArrayInputStream bytes)) {
                throw e;
            }
            bytes.reset();
            JsonNode list = unmarshal(bytes, JsonNode.class);
            ArrayNode items = list.withArrayProperty("items");
            for (int i = 0; i < items.size(); i++) {
                items.set(i, itemOrPlaceholder(items.get(i), listType));
            }
            return mapper.convertValue(list, listType);
        }
    }

    /** A watch comes here with an event's object that it could not read as the watched type at once. */
    @Override
    public <T> T convertValue(Object value, Class<T> type) {
        try {
            return super.convertValue(value, type);
        } catch (IllegalArgumentException e) {
            if (!HasMetadata.class.isAssignableFrom(type)) {
                throw e;
            }
            return super.convertValue(placeholder(mapper.valueToTree(value), e, 0), type);
        }
    }

    /** The SDK copies a reconciler's object through JSON for each run, and Quarkus ignores any other cloner. */
    @Override
    public <T> T clone(T resource) {
        return CacheEventSource.made(resource) ? resource : super.clone(resource);
    }

    private JsonNode itemOrPlaceholder(JsonNode item, JavaType listType) {
        ObjectNode alone = mapper.createObjectNode();
        alone.putArray("items").add(item);
        try {
            mapper.convertValue(alone, listType);
            return item;
        } catch (IllegalArgumentException e) {
            return placeholder(item, e, STEPS_TO_AN_ITEM);
        }
    }

    /** It names the field and not the value, which may be a secret. */
    private ObjectNode placeholder(JsonNode object, IllegalArgumentException failure, int stepsToObject) {
        String field = failure.getCause() instanceof JsonMappingException cause
                ? cause.getPath().stream()
                        .skip(stepsToObject)
                        .map(step ->
                                step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                        .collect(Collectors.joining())
                : "a field";
        ObjectNode placeholder = mapper.createObjectNode();
        ObjectNode metadata = placeholder.putObject("metadata");
        for (String name : List.of("namespace", "name", "uid", "resourceVersion")) {
            metadata.set(name, object.path("metadata").get(name));
        }
        metadata.put(UNREADABLE, Texts.cut(field, MAX_PATH_CHARACTERS) + " has the wrong type or form");
        return placeholder;
    }
}
