package dev.loadline.operator.placement;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.namespace.QuotaView;
import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.storage.StorageViews;
import dev.loadline.core.placement.Placement;
import dev.loadline.operator.Settings;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.informer.NodeInformers;
import dev.loadline.operator.usage.WorkloadStatsLoop;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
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

/** Keeps {@link PodCache} up to date and, while hints are on, the {@link Listers} too. */
@Startup
@Singleton
public class PlacementInformers {
    private static final Logger LOG = Logger.getLogger(PlacementInformers.class);
    private static final long POLL_MILLIS = 100;

    private final CompletableFuture<@Nullable Void> following = new CompletableFuture<>();
    private final List<Informers.Status> informers = new ArrayList<>();
    private final NodeInformers nodeInformers;
    private final Placement placement;
    private final WorkloadStatsLoop workloadStats;
    private final boolean hintsEnabled;

    PlacementInformers(
            KubernetesClient client,
            Informers watches,
            NodeInformers nodeInformers,
            PodCache pods,
            Placement placement,
            WorkloadStatsLoop workloadStats,
            Settings settings) {
        this.workloadStats = workloadStats;
        this.hintsEnabled = settings.hintsEnabled();
        this.nodeInformers = nodeInformers;
        this.placement = placement;
        watches.onStoppedChange(placement.engine()::setStoppedViews);
        informers.add(watches.watch(client.pods().inAnyNamespace(), Pod::new, pods::put, pods::remove));
        if (settings.hintsEnabled()) {
            Listers listers = placement.listers();
            informers.add(watches.watch(
                    client.namespaces(), Namespace::new, placement::putNamespace, listers::removeNamespace));
            informers.add(watches.watch(
                    client.persistentVolumeClaims().inAnyNamespace(),
                    PersistentVolumeClaim::new,
                    claim -> listers.put(StorageViews.of(claim)),
                    listers::removeClaim));
            informers.add(watches.watch(
                    client.persistentVolumes(),
                    PersistentVolume::new,
                    volume -> listers.put(StorageViews.of(volume)),
                    listers::removeVolume));
            informers.add(watches.watch(
                    client.storage().v1().storageClasses(),
                    StorageClass::new,
                    storageClass -> listers.put(StorageViews.of(storageClass)),
                    listers::removeStorageClass));
            informers.add(watches.watch(
                    client.services().inAnyNamespace(),
                    Service::new,
                    service -> listers.put(ServiceView.of(service)),
                    listers::removeService));
            informers.add(watches.watch(
                    client.resourceQuotas().inAnyNamespace(),
                    ResourceQuota::new,
                    quota -> listers.put(QuotaView.of(quota)),
                    listers::removeQuota));
            // Only moves ask about budgets, and the Eviction API has the last word on them.
            watches.watchOptional(
                    client.policy().v1().podDisruptionBudget().inAnyNamespace(),
                    PodDisruptionBudget::new,
                    budget -> listers.put(BudgetView.of(budget)),
                    listers::removeBudget);
        }
        if (hintsEnabled || workloadStats.enabled()) {
            followOnceSynced();
        }
    }

    /** Whether all that the engine is told is current. */
    public boolean watching() {
        return nodeInformers.watching() && informers.stream().allMatch(Informers.Status::watching);
    }

    /** Runs the action once the engine knows the whole cluster; never, if hints are off. */
    public void whenFollowing(Runnable action) {
        var unused = following.thenRun(action).exceptionally(failure -> {
            LOG.error("Part of placement did not start", failure);
            return null;
        });
    }

    /** The engine is also what learns of workloads, so it runs for their sake even if hints are off. */
    private void followOnceSynced() {
        if (nodeInformers.synced()
                && informers.stream().allMatch(Informers.Status::synced)
                && workloadStats.restored()) {
            placement.follow();
            workloadStats.startWriting();
            if (hintsEnabled) {
                following.complete(null);
            }
        } else {
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(this::followOnceSynced);
        }
    }
}
