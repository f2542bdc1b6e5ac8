package dev.loadline.cli.top;

import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.MetricsApi;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.cli.output.Column;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.pod.PodView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code top workloads}. Amounts are for one pod. */
public final class TopWorkloads {
    public static final List<Column<WorkloadUse>> COLUMNS = Column.withWritten(
            List.of(
                    Column.text("NAMESPACE", "namespace", WorkloadUse::namespace),
                    Column.text("NAME", "name", WorkloadUse::name),
                    Column.count("PODS", "pods", WorkloadUse::pods),
                    Column.cores(
                            "CPU", "cpuMeanCores", workload -> workload.mean().cores()),
                    Column.cores(
                            "CPU-P95", "cpuP95Cores", workload -> workload.p95().cores()),
                    Column.cores(
                            "CPU-REQUEST",
                            "cpuRequestCores",
                            workload -> workload.request().cores()),
                    Column.bytes(
                            "MEMORY",
                            "memoryMeanBytes",
                            workload -> workload.mean().bytes()),
                    Column.bytes(
                            "MEM-P95",
                            "memoryP95Bytes",
                            workload -> workload.p95().bytes()),
                    Column.bytes(
                            "MEM-REQUEST",
                            "memoryRequestBytes",
                            workload -> workload.request().bytes())),
            WorkloadUse::written);

    private TopWorkloads() {}

    /** {@code labels} selects workloads by their pods. {@code name} may have its kind before it, or not. */
    public static List<WorkloadUse> read(
            Reads reads, @Nullable String namespace, @Nullable String labels, @Nullable String name) {
        List<WorkloadUse> rows = readAll(reads, namespace, labels).stream()
                .filter(row -> WorkloadUse.isCalled(row.name(), name))
                .toList();
        if (rows.isEmpty()) {
            throw new CommandFailure((name == null ? "found no workloads" : "found no workload " + name)
                    + (namespace == null ? "" : " in the namespace " + namespace)
                    + (labels == null ? "" : " whose pods match " + labels));
        }
        return rows;
    }

    private static List<WorkloadUse> readAll(Reads reads, @Nullable String namespace, @Nullable String labels) {
        var snapshot = new ClusterReading(reads, Install.DEFAULTS);
        Query pods = Kind.PODS.in(namespace).withLabels(labels);
        Optional<String> noPods = reads.attempt(pods, snapshot::putPod);
        snapshot.readOwners(namespace);
        var learned = new TreeMap<String, WorkloadUse>();
        Optional<String> noStats = readLearned(reads, namespace, learned);
        if (noPods.isPresent()) {
            if (noStats.isPresent() || labels != null) {
                throw new CommandFailure(noPods.get());
            }
            reads.note(noPods.get() + ", so the counts of pods and their requests may be out of date");
            return List.copyOf(learned.values());
        }
        var metrics = new HashMap<String, MetricsApi.Use>();
        noStats.ifPresent(why -> reads.note(why
                + new MetricsApi(reads)
                        .pods(namespace, metrics)
                        .map(noMetrics -> ", and " + noMetrics + ", so the use of workloads is not known")
                        .orElse(", so the figures are one reading of metrics.k8s.io")));
        var rows = new TreeMap<String, WorkloadUse>();
        if (labels == null) {
            learned.forEach((key, idle) -> rows.put(
                    key,
                    new WorkloadUse(
                            idle.namespace(),
                            idle.name(),
                            0,
                            idle.request(),
                            idle.mean(),
                            idle.p95(),
                            idle.observed(),
                            null)));
        }
        Stream<PodView> owned = snapshot.placedPods().filter(pod -> pod.workload() != null);
        for (WorkloadUse running : WorkloadUse.of(
                owned, pod -> Optional.ofNullable(metrics.get(pod.fullName())).map(MetricsApi.Use::mean))) {
            rows.put(running.key(), running.withUseOf(learned.getOrDefault(running.key(), running)));
        }
        long unmeasured = rows.values().stream()
                .filter(row -> row.mean().equals(CpuAndMemory.Partial.UNKNOWN))
                .count();
        if (unmeasured > 0 && noStats.isEmpty()) {
            reads.note(
                    "the list is partial: Loadline has stored nothing yet for " + Words.count(unmeasured, "workload"));
        }
        return List.copyOf(rows.values());
    }

    /** Returns why nothing is known that Loadline has learned. */
    private static Optional<String> readLearned(
            Reads reads, @Nullable String namespace, Map<String, WorkloadUse> into) {
        if (!reads.serves(Kind.WORKLOAD_STATS)) {
            return Optional.of(
                    reads.serves(Kind.NODE_STATS)
                            ? "this release of Loadline stores no workloads"
                            : "Loadline is not installed");
        }
        return reads.attempt(Kind.WORKLOAD_STATS.in(namespace), stats -> {
                    WorkloadUse workload = WorkloadUse.of(stats);
                    into.put(workload.key(), workload);
                })
                .or(() -> into.isEmpty() ? Optional.of("Loadline has stored no workloads here") : Optional.empty());
    }
}
