package dev.loadline.core.sizing;

import dev.loadline.api.Keys;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodView;

/** Which pods have opted in to resizing. The webhook's selectors and the admission policy say the same to the API server. */
public final class SizingScope {
    private SizingScope() {}

    public static boolean covers(PodView pod, NamespaceView namespace) {
        String own = pod.labels().get(Keys.SIZING);
        return "enabled".equals(own)
                || (!"disabled".equals(own)
                        && "enabled".equals(namespace.labels().get(Keys.SIZING)));
    }
}
