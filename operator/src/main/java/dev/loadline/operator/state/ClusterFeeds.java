package dev.loadline.operator.state;

import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import jakarta.inject.Singleton;
import java.util.List;

/** Keeps {@link Cluster} up to date. Our own resources are watched untyped, so that no object can stop a watch. */
@Singleton
public class ClusterFeeds {
    public static final ResourceDefinitionContext STATS =
            ResourceDefinitionContext.fromResourceType(NodeResourceStats.class);

    private final List<Feeds.Feed> feeds;

    ClusterFeeds(KubernetesClient client, Feeds feeds, Cluster cluster) {
        this.feeds = List.of(
                feeds.watch(
                        untyped(client, LoadPolicy.class),
                        GenericKubernetesResource::new,
                        cluster::putPolicy,
                        cluster::removePolicy),
                feeds.watch(
                        untyped(client, NodeMonitor.class),
                        GenericKubernetesResource::new,
                        cluster::putMonitor,
                        cluster::removeMonitor),
                feeds.watch(client.nodes(), Node::new, cluster::putNode, cluster::removeNode),
                feeds.watch(
                        client.genericKubernetesResources(STATS),
                        GenericKubernetesResource::new,
                        cluster::putStats,
                        cluster::removeStats));
    }

    /** Until this holds, a node would seem to have no stats or no policy. */
    public boolean synced() {
        return feeds.stream().allMatch(Feeds.Feed::synced);
    }

    public boolean watching() {
        return feeds.stream().allMatch(Feeds.Feed::watching);
    }

    private static Informable<GenericKubernetesResource> untyped(
            KubernetesClient client, Class<? extends HasMetadata> type) {
        return client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(type));
    }
}
