package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.disruption.rebalance.CachedMoveFacts;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.namespace.QuotaView;
import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.storage.StorageViews;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.usage.Reading;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.core.usage.store.StoredWorkloads;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operator's own ranking and planning, run here on a snapshot. It starts as a new replica would. */
public record LocalOperator(Snapshot snapshot, Placement placement, MoveFacts facts, Map<String, WorkloadUse> learned) {
    /** As long as the operator needs to believe what it has measured of a workload, in place of its guess. */
    private static final double CONVINCING_POD_SECONDS = 1200;

    /**
     * Reads all else that bears on placing and moving pods. The snapshot holds the nodes, their load and the pods.
     *
     * @param namespace the only one whose pods will be asked about, or null for all
     */
    public static LocalOperator start(
            Snapshot snapshot, Loads loads, PlacementSettings settings, HintScope scope, @Nullable String namespace) {
        var placement = new Placement(settings, scope, snapshot.nodeCache(), snapshot.podCache(), snapshot.clock());
        readListers(snapshot, placement, namespace);
        var learned = new HashMap<String, WorkloadUse>();
        restoreWorkloads(snapshot, placement.usage(), learned);
        snapshot.placedPods()
                .filter(pod -> !learned.containsKey(WorkloadUse.keyOf(pod)))
                .forEach(pod -> learn(pod, loads.podMetrics().get(pod.fullName()), placement.usage(), snapshot.now()));
        placement.follow();
        var controllers = new Controllers(snapshot.reads(), namespace);
        return new LocalOperator(
                snapshot, placement, CachedMoveFacts.of(placement, snapshot.podCache(), controllers::state), learned);
    }

    public PastMoves pastMoves() {
        return PastMoves.storedOn(snapshot.nodeCache().nodes(), snapshot.now());
    }

    public MovePlanner newPlanner() {
        return new MovePlanner(facts, pastMoves(), snapshot.now());
    }

    /** Its own figure, or else its workload's mean on its node. */
    public Optional<CpuAndMemory> use(PodView pod) {
        return Optional.of(facts.measured(pod)).filter(use -> !use.equals(CpuAndMemory.NONE));
    }

    private static void readListers(Snapshot snapshot, Placement placement, @Nullable String namespace) {
        Reads reads = snapshot.reads();
        Listers listers = placement.listers();
        reads.list(
                Kind.NAMESPACES.all(),
                object -> placement.putNamespace(Json.bind(object, Namespace.class)),
                "what their labels and annotations ask for is not known");
        reads.list(
                Kind.SERVICES.in(namespace),
                object -> listers.put(ServiceView.of(Json.bind(object, Service.class))),
                "the pods behind one may not be kept apart");
        reads.list(
                Kind.DISRUPTION_BUDGETS.in(namespace),
                object -> listers.put(BudgetView.of(Json.bind(object, PodDisruptionBudget.class))),
                "a move may be shown that a budget would refuse");
        reads.list(
                Kind.QUOTAS.in(namespace),
                object -> listers.put(QuotaView.of(Json.bind(object, ResourceQuota.class))),
                "a move may be shown that a quota has no room for");
        if (snapshot.podCache()
                .all()
                .anyMatch(
                        pod -> !pod.volumes().isEmpty() && (namespace == null || namespace.equals(pod.namespace())))) {
            String consequence = "pods with such volumes cannot be judged";
            reads.list(
                    Kind.CLAIMS.in(namespace),
                    object -> listers.put(StorageViews.of(Json.bind(object, PersistentVolumeClaim.class))),
                    consequence);
            reads.list(
                    Kind.VOLUMES.all(),
                    object -> listers.put(StorageViews.of(Json.bind(object, PersistentVolume.class))),
                    consequence);
            reads.list(
                    Kind.STORAGE_CLASSES.all(),
                    object -> listers.put(StorageViews.of(Json.bind(object, StorageClass.class))),
                    consequence);
        }
    }

    /** The figures of a workload whose pods are unlike are of one shape only, so they are not given for the whole. */
    private static void restoreWorkloads(
            Snapshot snapshot, WorkloadUsageHistory history, Map<String, WorkloadUse> learned) {
        if (!snapshot.reads().serves(Kind.WORKLOAD_STATS)) {
            return;
        }
        var stored = new StoredWorkloads(
                history,
                WorkloadUsageHistory.DEFAULT_CAPACITY,
                status -> Json.bind((JsonNode) Objects.requireNonNull(status), WorkloadResourceStatsStatus.class));
        snapshot.reads()
                .list(
                        Kind.WORKLOAD_STATS.all(),
                        stats -> {
                            WorkloadUse workload = WorkloadUse.of(stats);
                            stored.put(
                                    Json.namespace(stats),
                                    Json.name(stats),
                                    stats.get("status"),
                                    /* leading= */ false,
                                    snapshot.now());
                            if (stats.at("/status/otherShapes").isEmpty()) {
                                learned.put(workload.key(), workload);
                            }
                        },
                        "what Loadline has learned of workloads is left out");
    }

    /** With no install, the readings stand in for what Loadline would have learned. */
    private static void learn(PodView pod, MetricsApi.@Nullable Use use, WorkloadUsageHistory history, Instant now) {
        WorkloadId workload = WorkloadId.of(pod);
        if (workload != null && use != null) {
            var reading = new Reading.Running(
                    workload,
                    pod.origin().shape(),
                    String.valueOf(pod.nodeName()),
                    CONVINCING_POD_SECONDS,
                    new CpuAndMemory.Partial(use.mean().cores(), use.mean().bytes()),
                    new CpuAndMemory.Partial(use.peak().cores(), use.peak().bytes()),
                    null,
                    /* noneStarting= */ true);
            history.learn(reading, now);
        }
    }
}
