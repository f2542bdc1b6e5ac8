package dev.loadline.operator.informer;

import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.common.Stubs;
import dev.loadline.operator.kube.LeaderElection;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import jakarta.inject.Singleton;
import java.util.List;

/** Keeps {@link NodeCache} up to date. Our own resources are watched untyped, so that no object can stop a watch. */
@Singleton
public class NodeInformers {
    public static final ResourceDefinitionContext STATS =
            ResourceDefinitionContext.fromResourceType(NodeResourceStats.class);

    private final List<Informers.Status> informers;

    NodeInformers(KubernetesClient client, Informers informers, NodeCache cluster, LeaderElection election) {
        informers.onStoppedChange(election::reportStoppedViews);
        this.informers = List.of(
                informers.watch(
                        untyped(client, LoadPolicy.class),
                        GenericKubernetesResource::new,
                        cluster::putPolicy,
                        cluster::removePolicy),
                informers.watch(
                        untyped(client, NodeMonitor.class),
                        GenericKubernetesResource::new,
                        cluster::putMonitor,
                        cluster::removeMonitor),
                informers.watch(client.nodes(), Node::new, cluster::putNode, cluster::removeNode),
                informers.watch(
                        client.genericKubernetesResources(STATS),
                        GenericKubernetesResource::new,
                        cluster::putStats,
                        cluster::removeStats));
    }

    /** A stats object that Fabric8 patches without reading it first. */
    public static Resource<GenericKubernetesResource> statsNamed(KubernetesClient client, String name) {
        var named = Stubs.named(new GenericKubernetesResource(), null, name);
        named.setApiVersion(HasMetadata.getApiVersion(NodeResourceStats.class));
        named.setKind(HasMetadata.getKind(NodeResourceStats.class));
        return client.genericKubernetesResources(STATS).resource(named);
    }

    /** Until this holds, a node would seem to have no stats or no policy. */
    public boolean synced() {
        return informers.stream().allMatch(Informers.Status::synced);
    }

    public boolean watching() {
        return informers.stream().allMatch(Informers.Status::watching);
    }

    private static MixedOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            untyped(KubernetesClient client, Class<? extends HasMetadata> type) {
        return client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(type));
    }
}
