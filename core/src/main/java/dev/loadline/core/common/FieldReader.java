package dev.loadline.core.common;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads parts of a custom resource one at a time, so that one wrong field spoils only its own object. */
public final class FieldReader {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private FieldReader() {}

    /** Throws {@link IllegalArgumentException} with a message that names the field under {@code path} */
    public static <T> T read(String path, @Nullable Object value, Class<T> type) {
        try {
            return JSON.convertValue(Objects.requireNonNullElse(value, Map.of()), type);
        } catch (IllegalArgumentException e) {
            var field = new StringBuilder(path);
            if (e.getCause() instanceof JsonMappingException cause) {
                cause.getPath()
                        .forEach(step -> field.append(
                                step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName()));
            }
            throw new IllegalArgumentException(field + " has the wrong type or form", e);
        }
    }
}
