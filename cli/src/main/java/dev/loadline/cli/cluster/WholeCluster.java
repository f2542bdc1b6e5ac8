package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.Lister;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.usage.Reading;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A snapshot with all else that bears on placing and moving pods. It starts as a new replica of the operator would. */
public record WholeCluster(
        ClusterReading snapshot,
        MoveFacts facts,
        Map<String, CpuAndMemory> usesByUid,
        Map<String, WorkloadUse> learned,
        Map<String, List<ContainerAdvice>> advice) {
    /** As long as the operator needs to believe what it has measured of a workload, in place of its guess. */
    private static final double CONVINCING_POD_SECONDS = 1200;

    /**
     * The snapshot holds the nodes, their load and the pods.
     *
     * @param namespace the only one whose pods will be asked about, or null for all
     */
    public static WholeCluster read(ClusterReading snapshot, Loads loads, @Nullable String namespace) {
        ClusterState state = snapshot.newState();
        state.listers().forHints().forEach(lister -> read(lister, snapshot.reads(), namespace));
        state.listers().forMoves().forEach(lister -> read(lister, snapshot.reads(), namespace));
        readDevices(state, snapshot.reads());
        if (state.pods()
                .all()
                .anyMatch(
                        pod -> !pod.volumes().isEmpty() && (namespace == null || namespace.equals(pod.namespace())))) {
            state.listers().forVolumes().forEach(lister -> read(lister, snapshot.reads(), namespace));
        }
        if (state.pods().all().anyMatch(state.sizing()::covers)) {
            read(state.listers().limitRanges, snapshot.reads(), namespace);
            read(state.listers().autoscalers, snapshot.reads(), namespace);
            if (!snapshot.reads().api().servedBeside(Kind.VERTICAL_AUTOSCALERS).isEmpty()) {
                read(state.listers().verticalAutoscalers, snapshot.reads(), namespace);
            }
        }
        var learned = new HashMap<String, WorkloadUse>();
        var advice = new HashMap<String, List<ContainerAdvice>>();
        restoreWorkloads(snapshot, state.workloads(), learned, advice);
        snapshot.placedPods()
                .filter(pod -> !learned.containsKey(WorkloadUse.keyOf(pod)))
                .forEach(pod -> learn(pod, loads.podMetrics().get(pod.fullName()), state.usage(), snapshot.now()));
        state.follow();
        return new WholeCluster(
                snapshot,
                new MoveFacts(state, new Controllers(snapshot.reads(), namespace)::state),
                state.placement().snapshot(snapshot.now()).measuredByUid(),
                learned,
                advice);
    }

    public ClusterState state() {
        return facts.cluster();
    }

    /** Its own figure, or else its workload's mean on its node. */
    public Optional<CpuAndMemory> use(PodView pod) {
        return Optional.ofNullable(usesByUid.get(pod.uid())).filter(use -> !use.equals(CpuAndMemory.NONE));
    }

    /** Of its containers; empty if there is none. */
    public List<ContainerAdvice> adviceFor(PodView pod) {
        return advice.getOrDefault(WorkloadUse.keyOf(pod), List.of());
    }

    /** The role view does not cover them, which is worth a note only where a pod asks for a device. */
    private static void readDevices(ClusterState state, Reads reads) {
        if (reads.api().servedBeside(Kind.DEVICE_SLICES).isEmpty()) {
            return;
        }
        boolean inUse = state.pods()
                .all()
                .flatMap(pod -> pod.resources().otherRequests().keySet().stream())
                .anyMatch(resource -> resource.contains("/"));
        for (Lister<?, ?> lister : state.listers().forDevices()) {
            if (inUse) {
                read(lister, reads, null);
            } else {
                reads.listIfAllowed(Kind.of(lister.blank()).all(), into(lister)::accept);
            }
        }
    }

    @SuppressWarnings("unchecked") // An object's class is that of its own type.
    private static <T extends HasMetadata> Consumer<JsonNode> into(Lister<T, ?> lister) {
        var type = (Class<T>) lister.blank().getClass();
        return object -> lister.put(Json.bind(object, type));
    }

    /** One namespace's objects will do, but for network policies, which can name its pods from any. */
    private static void read(Lister<?, ?> lister, Reads reads, @Nullable String namespace) {
        HasMetadata blank = lister.blank();
        Kind kind = Kind.of(blank);
        Consumer<JsonNode> put = into(lister);
        Query query = kind.in(blank instanceof Namespaced ? namespace : null);
        if (namespace != null
                && kind == Kind.NETWORK_POLICIES
                && reads.attempt(kind.all(), put::accept).isEmpty()) {
            return;
        }
        if (!reads.list(query, put::accept, lister.ifUnread()) && namespace != null && kind == Kind.NAMESPACES) {
            reads.get(query, namespace, put);
        }
    }

    /** The figures of a workload whose pods are unlike are of one shape only, so they are not given for the whole. */
    private static void restoreWorkloads(
            ClusterReading snapshot,
            StoredWorkloads stored,
            Map<String, WorkloadUse> learned,
            Map<String, List<ContainerAdvice>> advice) {
        if (!snapshot.reads().serves(Kind.WORKLOAD_STATS)) {
            return;
        }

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
                            advice.put(
                                    workload.key(),
                                    stored.storedAdvice(new WorkloadId(workload.namespace(), workload.name())));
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
