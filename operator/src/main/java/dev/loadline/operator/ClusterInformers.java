package dev.loadline.operator;

import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.Lister;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.WorkloadOwners;
import dev.loadline.core.model.namespace.VerticalPodAutoscaler;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.informer.PolicyInformer;
import dev.loadline.operator.kube.CustomResources;
import dev.loadline.operator.kube.LeaderElection;
import dev.loadline.operator.usage.WorkloadStatsConfig;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link ClusterState} up to date, on every replica. */
@Startup
@Singleton
public class ClusterInformers {
    private static final Logger LOG = Logger.getLogger(ClusterInformers.class);
    private static final long POLL_MILLIS = 100;

    /** What was stored of workloads, which pods belong to which, and what scales them. */
    private static final List<Class<? extends HasMetadata>> LEARNED_FROM =
            List.of(WorkloadResourceStats.class, Job.class, ReplicaSet.class, HorizontalPodAutoscaler.class);

    /** What a pod's size rests on. */
    private static final List<Class<? extends HasMetadata>> SIZED_BY = List.of(
            WorkloadResourceStats.class,
            Namespace.class,
            ResourceQuota.class,
            LimitRange.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class,
            Deployment.class);

    /** If those cannot be listed in this time, hints begin without them. */
    private static final Duration MAX_RESTORE_WAIT = Duration.ofSeconds(30);

    private final CompletableFuture<@Nullable Void> following = new CompletableFuture<>();
    private final KubernetesClient client;
    private final Informers informers;
    private final ClusterState cluster;
    private final PolicyInformer policies;
    private final boolean hintsEnabled;
    private final boolean plansMoves;

    ClusterInformers(
            KubernetesClient client,
            Informers informers,
            PolicyInformer policies,
            ClusterState cluster,
            LeaderElection election,
            Settings settings,
            WorkloadStatsConfig workloadStats) {
        this.client = client;
        this.informers = informers;
        this.cluster = cluster;
        this.policies = policies;
        hintsEnabled = settings.hintsEnabled();
        NodeCache nodes = cluster.nodes();
        informers.onStoppedChange(election::reportStoppedViews);
        informers.onStoppedChange(cluster.placement()::setStoppedViews);
        informers.watch(
                CustomResources.of(client, NodeMonitor.class),
                GenericKubernetesResource::new,
                nodes::putMonitor,
                nodes::removeMonitor,
                true);
        informers.watch(client.nodes(), Node::new, nodes::putNode, nodes::removeNode, true);
        informers.watch(
                CustomResources.of(client, NodeResourceStats.class),
                GenericKubernetesResource::new,
                nodes::putStats,
                nodes::removeStats,
                true);
        informers.watch(client.pods().inAnyNamespace(), Pod::new, cluster.pods()::put, cluster.pods()::remove, true);
        plansMoves = settings.hintsEnabled() || settings.readOnly();
        if (plansMoves) {
            cluster.listers().forHints().forEach(lister -> watch(lister, true));
            cluster.listers().forVolumes().forEach(lister -> watch(lister, true));
            cluster.listers().forDevices().forEach(lister -> watch(lister, false));
            cluster.listers().forMoves().forEach(lister -> watch(lister, false));
        }
        if (plansMoves || workloadStats.enabled()) {
            watchOwners("Job", client.batch().v1().jobs().inAnyNamespace(), Job::new);
            watchOwners(
                    "ReplicaSet",
                    client.apps().replicaSets().inAnyNamespace().withLabelSelector(WorkloadOwners.UNMARKED),
                    ReplicaSet::new);
            watch(cluster.listers().autoscalers, false);
        }
        if (cluster.sizing().allowed()) {
            cluster.listers().forSizing().forEach(lister -> watch(lister, false));
            cluster.sizing().onlyWhile(() -> SIZED_BY.stream().allMatch(informers::isCurrent));
        }
        if (workloadStats.enabled()) {
            informers.watch(
                    CustomResources.of(client, WorkloadResourceStats.class).inAnyNamespace(),
                    GenericKubernetesResource::new,
                    object -> restore(object, election.isLeader()),
                    cluster.workloads()::remove,
                    false);
        }
        if (plansMoves || workloadStats.enabled()) {
            followOnceSynced(cluster.clock().instant().plus(MAX_RESTORE_WAIT));
        }
    }

    /** Runs the action once learning and placement know the whole cluster; never, if neither is on. */
    public void whenFollowing(Runnable action) {
        var unused = following.thenRun(action).exceptionally(failure -> {
            LOG.error("Part of the operator did not start", failure);
            return null;
        });
    }

    /** The same, but never if hints are off. */
    public void whenHinting(Runnable action) {
        if (hintsEnabled) {
            whenFollowing(action);
        }
    }

    /** The same, in a read-only install too. */
    public void whenPlanning(Runnable action) {
        if (plansMoves) {
            whenFollowing(action);
        }
    }

    @SuppressWarnings("unchecked") // An object's class is that of its own type.
    private <T extends HasMetadata> void watch(Lister<T, ?> lister, boolean required) {
        informers.watch(
                client.resources((Class<T>) lister.blank().getClass()).inAnyNamespace(),
                lister::blank,
                lister::put,
                lister::remove,
                required);
    }

    private <T extends HasMetadata> void watchOwners(
            String kind,
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Supplier<T> blank) {
        WorkloadOwners owners = cluster.pods().owners();
        informers.watch(
                source,
                blank,
                object -> owners.put(kind, object.getMetadata()),
                key -> owners.remove(kind, key),
                false);
    }

    private void restore(GenericKubernetesResource object, boolean leading) {
        String namespace = object.getMetadata().getNamespace();
        String name = object.getMetadata().getName();
        cluster.workloads()
                .put(
                        namespace,
                        name,
                        object.getAdditionalProperties().get("status"),
                        leading,
                        cluster.clock().instant())
                .ifPresent(
                        problem -> LOG.warnf("Ignoring the WorkloadResourceStats %s/%s: %s", namespace, name, problem));
    }

    private void followOnceSynced(Instant restoreDeadline) {
        if (informers.synced()
                && policies.decided()
                && (LEARNED_FROM.stream().allMatch(informers::synced)
                        || cluster.clock().instant().isAfter(restoreDeadline))) {
            cluster.follow();
            following.complete(null);
        } else {
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> followOnceSynced(restoreDeadline));
        }
    }
}
