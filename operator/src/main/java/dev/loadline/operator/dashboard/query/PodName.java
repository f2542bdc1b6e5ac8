package dev.loadline.operator.dashboard.query;

import dev.loadline.core.common.TypedNames;
import org.jspecify.annotations.Nullable;

/** A pod as someone typed it. Without a namespace, it may be in any. */
public record PodName(@Nullable String namespace, String name) {

    /** Takes {@code namespace/name}, the two as kubectl's columns give them, {@code pod/name}, or a name alone. */
    public static PodName parse(String typed) {
        String[] parts =
                TypedNames.path(typed).replaceFirst("(^|/)pod/(?=[^/]+$)", "$1").split("/", -1);
        if (parts.length > 2) {
            throw RequestException.badRequest("Write the pod as namespace/name, not \"%s\".".formatted(typed));
        }
        return new PodName(parts.length == 2 && !parts[0].isEmpty() ? parts[0] : null, parts[parts.length - 1]);
    }

    public RequestException notFound() {
        String where = namespace == null ? "any namespace" : "the namespace \"%s\"".formatted(namespace);
        return RequestException.notFound(
                "There is no pod \"%s\" in %s. It may have been deleted.".formatted(name, where));
    }

    @Override
    public String toString() {
        return namespace == null ? name : namespace + "/" + name;
    }
}
