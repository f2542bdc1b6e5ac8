package dev.loadline.core.model.namespace;

import dev.loadline.core.common.Interner;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.MoveConsent;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;

/** What Loadline keeps of a namespace. */
public record NamespaceView(String name, Map<String, String> labels, HintOptions options, MoveConsent consent) {

    public NamespaceView(String name, Map<String, String> labels, HintOptions options) {
        this(name, labels, options, MoveConsent.UNSAID);
    }

    /** One that has not been seen yet, with the label that the API server gives them all. */
    public static NamespaceView unseen(String name) {
        return new NamespaceView(name, Map.of("kubernetes.io/metadata.name", name), HintOptions.NONE);
    }

    public static NamespaceView of(Namespace namespace) {
        ObjectMeta meta = namespace.getMetadata();
        return new NamespaceView(
                meta.getName(),
                Interner.sharedLabels(meta.getLabels()),
                HintOptions.of(meta.getAnnotations()),
                MoveConsent.of(meta));
    }
}
