package dev.loadline.operator.state;

import dev.loadline.operator.Settings;
import dev.loadline.operator.place.Catalog;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps {@link Pods} up to date and, while hints are on, the namespaces and storage objects too. */
@Startup
@Singleton
public class PlacementFeeds {
    private static final Logger LOG = Logger.getLogger(PlacementFeeds.class);
    private static final long POLL_MILLIS = 100;

    private final CompletableFuture<@Nullable Void> following = new CompletableFuture<>();
    private final List<Feeds.Feed> feeds = new ArrayList<>();
    private final ClusterFeeds clusterFeeds;
    private final Placement placement;

    PlacementFeeds(
            KubernetesClient client,
            Feeds watches,
            ClusterFeeds clusterFeeds,
            Pods pods,
            Placement placement,
            Settings settings) {
        this.clusterFeeds = clusterFeeds;
        this.placement = placement;
        feeds.add(watches.watch(client.pods().inAnyNamespace(), Pod::new, pods::put, pods::remove));
        if (settings.hintsEnabled()) {
            Catalog catalog = placement.catalog();
            feeds.add(watches.watch(
                    client.namespaces(), Namespace::new, placement::putNamespace, catalog::removeNamespace));
            feeds.add(watches.watch(
                    client.persistentVolumeClaims().inAnyNamespace(),
                    PersistentVolumeClaim::new,
                    claim -> catalog.put(CatalogViews.of(claim)),
                    catalog::removeClaim));
            feeds.add(watches.watch(
                    client.persistentVolumes(),
                    PersistentVolume::new,
                    volume -> catalog.put(CatalogViews.of(volume)),
                    catalog::removeVolume));
            feeds.add(watches.watch(
                    client.storage().v1().storageClasses(),
                    StorageClass::new,
                    storageClass -> catalog.put(CatalogViews.of(storageClass)),
                    catalog::removeStorageClass));
            followOnceSynced();
        }
    }

    /** Runs the action once the engine knows the whole cluster; never, if hints are off. */
    public void whenFollowing(Runnable action) {
        var unused = following.thenRun(action).exceptionally(failure -> {
            LOG.error("Part of placement did not start", failure);
            return null;
        });
    }

    private void followOnceSynced() {
        if (clusterFeeds.synced() && feeds.stream().allMatch(Feeds.Feed::synced)) {
            placement.follow();
            following.complete(null);
        } else {
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(this::followOnceSynced);
        }
    }
}
