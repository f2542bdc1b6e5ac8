package dev.loadline.operator.model;

import java.util.Map;

/** What Loadline keeps of a namespace. */
public record NamespaceView(String name, Map<String, String> labels, HintOptions options) {

    /** One that has not been seen yet, with the label that the API server gives them all. */
    public static NamespaceView unseen(String name) {
        return new NamespaceView(name, Map.of("kubernetes.io/metadata.name", name), HintOptions.NONE);
    }
}
