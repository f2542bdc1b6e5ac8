package dev.loadline.operator.kube;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.core.common.Stubs;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import org.jspecify.annotations.Nullable;

/** Loadline's own resources. They are read untyped, so that no object can stop a watch or fail a reply. */
public final class CustomResources {
    private CustomResources() {}

    public static MixedOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            of(KubernetesClient client, Class<? extends HasMetadata> type) {
        return client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(type));
    }

    /** An object that Fabric8 patches without reading it first. */
    public static Resource<GenericKubernetesResource> named(
            KubernetesClient client, Class<? extends HasMetadata> type, String name) {
        return of(client, type).resource(stub(type, null, name));
    }

    public static Resource<GenericKubernetesResource> statsNamed(KubernetesClient client, String name) {
        return named(client, NodeResourceStats.class, name);
    }

    public static GenericKubernetesResource stub(
            Class<? extends HasMetadata> type, @Nullable String namespace, String name) {
        var stub = Stubs.named(new GenericKubernetesResource(), namespace, name);
        stub.setApiVersion(HasMetadata.getApiVersion(type));
        stub.setKind(HasMetadata.getKind(type));
        return stub;
    }
}
