package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Some objects of one kind. The selectors are in kubectl's syntax. */
public record Query(
        Kind kind,
        String version,
        @Nullable String namespace,
        @Nullable String labels,
        @Nullable String fields,
        boolean images) {
    public Query withLabels(@Nullable String selector) {
        return new Query(kind, version, namespace, selector, fields, images);
    }

    public Query withFields(@Nullable String selector) {
        return new Query(kind, version, namespace, labels, selector, images);
    }

    /** A node's images are most of its size, and only a ranking needs them. */
    public Query withImages() {
        return new Query(kind, version, namespace, labels, fields, true);
    }

    Query withVersion(String served) {
        return new Query(kind, served, namespace, labels, fields, images);
    }

    /** Such as "pods in the namespace shop". */
    public String describe() {
        return kind.fullName() + (namespace == null ? "" : " in the namespace " + namespace);
    }

    String groupPath() {
        return (kind.group().isEmpty() ? "/api/" : "/apis/" + kind.group() + "/") + encode(version);
    }

    String path() {
        return groupPath() + (namespace == null ? "" : "/namespaces/" + encode(namespace)) + "/" + kind.plural();
    }

    String path(String name) {
        return path() + "/" + encode(name);
    }

    /** {@code continueToken} is empty for the first page. */
    String page(int limit, String continueToken) {
        return path() + "?limit=" + limit
                + parameter("labelSelector", labels)
                + parameter("fieldSelector", fields)
                + parameter("continue", continueToken);
    }

    private static String parameter(String name, @Nullable String value) {
        return value == null || value.isEmpty() ? "" : "&" + name + "=" + encode(value);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
