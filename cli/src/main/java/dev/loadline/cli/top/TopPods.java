package dev.loadline.cli.top;

import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.MetricsApi;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.cli.output.Column;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.nodeload.NodeRow;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code top pods}. */
public final class TopPods {
    public static final List<Column<Row>> COLUMNS = Column.withWritten(
            List.of(
                    Column.text("NAMESPACE", "namespace", row -> row.pod().namespace()),
                    Column.text("NAME", "name", row -> row.pod().name()),
                    Column.cores("CPU", "cpuUsedCores", row -> row.use().cores()),
                    Column.cores(
                            "CPU-REQUEST",
                            "cpuRequestCores",
                            row -> row.pod().resources().requests().cores()),
                    Column.bytes("MEMORY", "memoryUsedBytes", row -> row.use().bytes()),
                    Column.bytes(
                            "MEM-REQUEST",
                            "memoryRequestBytes",
                            row -> row.pod().resources().requests().bytes()),
                    Column.percent("THROTTLED", "throttledPercent", Row::throttledPercent),
                    Column.text("NODE", "node", row -> row.pod().nodeName()),
                    Column.<Row>text(
                                    "NODE-LOAD",
                                    "nodeLoad",
                                    row -> row.nodeLoad().label())
                            .coloured(row -> TopNodes.colour(row.nodeLoad()))),
            row -> PodView.writtenIfSized(List.of(row.pod()), PodResources::requests));

    public record Row(
            PodView pod, CpuAndMemory.Partial use, @Nullable Integer throttledPercent, Level nodeLoad) {}

    private TopPods() {}

    /** Every pod that is on a node, with no figures where none is known. */
    public static List<Row> read(Reads reads, Query wanted) {
        var snapshot = new ClusterReading(reads, Install.DEFAULTS);
        reads.require(wanted, snapshot::putPod);
        List<PodView> pods = snapshot.placedPods()
                .sorted(Comparator.comparing(PodView::namespace).thenComparing(PodView::name))
                .toList();
        if (pods.isEmpty()) {
            throw new CommandFailure("found no running " + wanted.describe()
                    + (wanted.labels() == null && wanted.fields() == null ? "" : " that match"));
        }
        Optional<String> noAgents = readStats(snapshot, pods);
        if (noAgents.isEmpty()) {
            List<Row> rows = pods.stream().map(pod -> fromStats(pod, snapshot)).toList();
            noteUnmeasured(
                    reads,
                    rows,
                    "an agent reports only the heaviest pods of its node, and a node with no fresh stats none; top workloads has their means");
            return rows;
        }
        var metrics = new HashMap<String, MetricsApi.Use>();
        Optional<String> noMetrics = new MetricsApi(reads).pods(wanted.namespace(), metrics);
        List<Row> rows = pods.stream()
                .map(pod -> fromMetrics(pod, metrics.get(pod.fullName())))
                .toList();
        if (noMetrics.isPresent()) {
            reads.note(noAgents.get() + ", and " + noMetrics.get() + ", so the use of pods is not known");
        } else {
            reads.note(noAgents.get() + ", so the figures are from metrics.k8s.io");
            noteUnmeasured(reads, rows, "metrics.k8s.io does not list them");
        }
        return rows;
    }

    /** Returns why there are no figures from agents. The pods name their nodes, so no right to read nodes is needed. */
    private static Optional<String> readStats(ClusterReading snapshot, List<PodView> pods) {
        if (!snapshot.reads().serves(Kind.NODE_STATS)) {
            return Optional.of("Loadline is not installed");
        }
        Set<String> nodes = pods.stream().map(PodView::nodeName).collect(Collectors.toSet());
        Query wanted = Kind.NODE_STATS
                .all()
                .withFields(nodes.size() == 1 ? "metadata.name=" + pods.get(0).nodeName() : null);
        return snapshot.reads()
                .attempt(wanted, stats -> {
                    if (nodes.contains(Json.name(stats))) {
                        snapshot.putNodeOf(stats);
                        snapshot.putStats(stats);
                    }
                })
                .or(() -> snapshot.nodes().stream().anyMatch(NodeState::fresh)
                        ? Optional.empty()
                        : Optional.of("no agent on these pods' nodes has sent fresh stats"));
    }

    private static Row fromStats(PodView pod, ClusterReading snapshot) {
        Optional<NodeRow> node = Optional.ofNullable(pod.nodeName())
                .flatMap(snapshot.nodeCache()::node)
                .map(NodeRow::of);
        Level level = node.map(NodeRow::load).orElse(Level.UNKNOWN);
        return node.map(NodeRow::sample).stream()
                .flatMap(sample -> sample.pods().stream())
                .filter(listed ->
                        listed.name().equals(pod.name()) && listed.namespace().equals(pod.namespace()))
                .findFirst()
                .map(listed -> new Row(
                        pod,
                        CpuAndMemory.Partial.of(listed.cpuCores(), listed.memoryBytes()),
                        listed.throttledPercent(),
                        level))
                .orElseGet(() -> new Row(pod, CpuAndMemory.Partial.UNKNOWN, null, level));
    }

    private static Row fromMetrics(PodView pod, MetricsApi.@Nullable Use use) {
        return new Row(
                pod,
                use == null
                        ? CpuAndMemory.Partial.UNKNOWN
                        : new CpuAndMemory.Partial(
                                use.mean().cores(), use.mean().bytes()),
                null,
                Level.UNKNOWN);
    }

    private static void noteUnmeasured(Reads reads, List<Row> rows, String why) {
        long unmeasured = rows.stream()
                .filter(row -> row.use().equals(CpuAndMemory.Partial.UNKNOWN))
                .count();
        if (unmeasured > 0) {
            reads.note("the list is partial, with no figures for %d of %s: %s"
                    .formatted(unmeasured, Words.count(rows.size(), "pod"), why));
        }
    }
}
