package dev.loadline.core.model.namespace;

import dev.loadline.core.common.Interner;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import java.util.Map;

/** What Loadline keeps of a Service. With an empty selector it selects no pod. */
public record ServiceView(String namespace, String name, Map<String, String> selector) {

    public static ServiceView of(Service service) {
        ObjectMeta meta = service.getMetadata();
        return new ServiceView(
                meta.getNamespace().intern(),
                meta.getName(),
                Interner.sharedLabels(
                        service.getSpec() == null ? null : service.getSpec().getSelector()));
    }

    public boolean selects(Map<String, String> labels) {
        return labels.entrySet().containsAll(selector.entrySet());
    }
}
