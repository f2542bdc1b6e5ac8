package dev.loadline.core.model.constraint;

import dev.loadline.core.common.Selector;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodView;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One term of pod affinity or anti-affinity.
 *
 * @param weight of a preferred term; 0 for a required one
 * @param pods null selects no pod
 * @param namespaces those named, or the pod's own if the term neither names nor selects any
 */
public record PodTerm(
        boolean anti,
        int weight,
        String topologyKey,
        @Nullable Selector pods,
        Set<String> namespaces,
        @Nullable Selector namespaceSelector) {

    public boolean required() {
        return weight == 0;
    }

    public boolean covers(NamespaceView namespace) {
        return namespaces.contains(namespace.name())
                || (namespaceSelector != null && namespaceSelector.matches(namespace.labels()));
    }

    public boolean matches(PodView pod, NamespaceView namespace) {
        return pods != null && covers(namespace) && pods.matches(pod.labels());
    }
}
