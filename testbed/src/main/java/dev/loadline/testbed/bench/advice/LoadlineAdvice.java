package dev.loadline.testbed.bench.advice;

import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.agent.model.Sample;
import dev.loadline.agent.report.Reporter;
import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.core.ClusterState;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Feeds series through the agent's reporting code and the core, with no cluster. Each is the one container of a Deployment's
 * one pod. The advice is what the leader would have stored.
 */
public final class LoadlineAdvice {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final String NAMESPACE = "trace";
    private static final String CONTAINER = "app";

    /** So few that each is listed in every status, on a node that none of them can fill. */
    private static final int PODS_PER_NODE = 8;

    private static final int NODE_CORES = 4096;
    private static final long NODE_BYTES = 1L << 46;

    /** Not on the hour, so that no day of the trace falls in with the core's half days. */
    private static final Instant START = Instant.parse("2026-01-05T07:20:00Z");

    private final List<List<CpuAndMemory>> series;
    private final List<Reporter> agents = new ArrayList<>();
    private final Map<String, WorkloadResourceStatsStatus> statuses = new HashMap<>();
    private final ClusterState cluster;
    private Instant now = START;

    public LoadlineAdvice(List<List<CpuAndMemory>> series) {
        this.series = series;
        cluster = ClusterState.of(
                new InstallOptions(false, false, false, Duration.ofSeconds(30)),
                PlacementSettings.DEFAULTS,
                new HintScope(false, "loadline-system"),
                WorkloadSettings.storing(series.size()),
                () -> now);
        for (int index = 0; index < series.size(); index++) {
            if (index % PODS_PER_NODE == 0) {
                cluster.nodes().putNode(FakeNode.named("node-" + agents.size()).toNode());
                agents.add(new Reporter(Reporter.Options.DEFAULTS, new Random(index)));
            }
            cluster.pods().put(pod(index));
        }
        cluster.follow();
    }

    /** For each series, the advice that stood before each of its steps. */
    public List<List<CpuAndMemory.Partial>> play() {
        List<List<CpuAndMemory.Partial>> advice = Stream.<List<CpuAndMemory.Partial>>generate(ArrayList::new)
                .limit(series.size())
                .toList();
        int steps = series.stream().mapToInt(List::size).max().orElse(0);
        report(0);
        for (int step = 0; step < steps; step++) {
            for (int index = 0; index < series.size(); index++) {
                if (step < series.get(index).size()) {
                    advice.get(index).add(stored(index));
                }
            }
            now = now.plusSeconds(Trace.STEP_SECONDS);
            report(step);
            store();
        }
        return advice;
    }

    /** What is stored of the first series, once it has been played. */
    public WorkloadResourceStatsStatus firstStatus() {
        return Objects.requireNonNull(statuses.get("deployment-w0"));
    }

    /** A reading stands for the time since the last. */
    private void report(int step) {
        for (int node = 0; node < agents.size(); node++) {
            List<PodLoad> pods = IntStream.range(
                            node * PODS_PER_NODE, Math.min(series.size(), (node + 1) * PODS_PER_NODE))
                    .filter(index -> step < series.get(index).size())
                    .mapToObj(index -> load(index, series.get(index).get(step)))
                    .toList();
            Reporter agent = agents.get(node);
            var stats = Stubs.named(new GenericKubernetesResource(), null, "node-" + node);
            agent.accept(
                            Sample.of(HostStats.of(NODE_CORES, 0, NODE_BYTES, NODE_BYTES), pods),
                            Duration.between(START, now),
                            now)
                    .ifPresent(status -> {
                        agent.written();
                        stats.setAdditionalProperty("status", JSON.convertValue(status, Map.class));
                        cluster.nodes().putStats(stats);
                    });
        }
    }

    private void store() {
        for (StoredWorkloads.Write write : cluster.workloads().due(series.size(), now)) {
            WorkloadResourceStatsStatus status = write.status();
            if (status != null) {
                statuses.put(write.name(), status);
                cluster.workloads().put(NAMESPACE, write.name(), JSON.convertValue(status, Map.class), true, now);
            }
        }
    }

    private CpuAndMemory.Partial stored(int index) {
        return cluster.workloads().storedAdvice(new WorkloadId(NAMESPACE, "Deployment/w" + index)).stream()
                .findFirst()
                .map(advice -> new CpuAndMemory.Partial(
                        advice.cpu().recommended(), advice.memory().recommended()))
                .orElse(CpuAndMemory.Partial.UNKNOWN);
    }

    private static PodLoad load(int index, CpuAndMemory use) {
        String name = "w" + index;
        long bytes = Math.round(use.bytes());
        return PodLoad.of(new PodIdentity(name, NAMESPACE, name, "Deployment/" + name), 0, 0, use.cores(), bytes)
                .with(List.of(ContainerUse.of(name, CONTAINER, use.cores(), bytes)), PodStage.RUNNING);
    }

    private static Pod pod(int index) {
        return JSON.unmarshal("""
                metadata: {name: w%1$d, uid: w%1$d, namespace: %2$s, creationTimestamp: "2026-01-01T00:00:00Z", labels: {pod-template-hash: a},
                           ownerReferences: [{kind: ReplicaSet, name: w%1$d-a, controller: true}]}
                spec: {nodeName: node-%3$d, containers: [{name: %4$s, resources: {requests: {cpu: 1, memory: 1Gi}}}]}
                status: {phase: Running}
                """.formatted(index, NAMESPACE, index / PODS_PER_NODE, CONTAINER), Pod.class);
    }
}
