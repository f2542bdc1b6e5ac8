package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodView;

/**
 * Which pods get hints. The selectors of the webhook's configuration say the same to the API server.
 *
 * @param everywhere whether namespaces are in unless they opt out
 */
public record HintScope(boolean everywhere, String ownNamespace) {
    private static final String ENABLED = "enabled";
    private static final String DISABLED = "disabled";

    public static boolean optedOut(PodView pod) {
        return DISABLED.equals(pod.labels().get(Keys.HINTS));
    }

    public boolean covers(PodView pod, NamespaceView namespace) {
        if (pod.tiedToNode() || optedOut(pod)) {
            return false;
        }
        String namespaceLabel = namespace.labels().get(Keys.HINTS);
        return ENABLED.equals(pod.labels().get(Keys.HINTS))
                || ENABLED.equals(namespaceLabel)
                || (everywhere
                        && !DISABLED.equals(namespaceLabel)
                        && !namespace.name().equals("kube-system")
                        && !namespace.name().equals(ownNamespace));
    }
}
