package dev.loadline.cli.top;

import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.nodeload.ResourceUsage;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code top nodes}. */
public final class TopNodes {
    public static final List<Column<NodeRow>> COLUMNS = Column.withWritten(
            List.of(
                    Column.text("NAME", "name", NodeRow::name),
                    Column.<NodeRow>text("LOAD", "load", node -> node.load().label())
                            .coloured(node -> colour(node.load())),
                    Column.percent("CPU%", "cpuPercent", figure(NodeRow::cpu, ResourceUsage::usedPercent)),
                    Column.cores("CPU-USED", "cpuUsedCores", figure(NodeRow::cpu, ResourceUsage::used)),
                    Column.cores("CPU-REQUEST", "cpuRequestCores", figure(NodeRow::requested, CpuAndMemory::cores)),
                    Column.count("GAP", "cpuGapPoints", figure(NodeRow::cpu, ResourceUsage::gapPoints)),
                    Column.percent("MEMORY%", "memoryPercent", figure(NodeRow::memory, ResourceUsage::usedPercent)),
                    Column.bytes("MEM-USED", "memoryUsedBytes", figure(NodeRow::memory, ResourceUsage::used)),
                    Column.bytes("MEM-REQUEST", "memoryRequestBytes", figure(NodeRow::requested, CpuAndMemory::bytes)),
                    Column.count("PODS", "pods", NodeRow::podCount),
                    Column.text(
                            "STATUS",
                            "status",
                            node -> node.flags().stream().map(EnumSpelling::of).collect(Collectors.joining(",")))),
            NodeRow::written);

    /** Past this many nodes, one list of all pods is quicker than a list for each. */
    private static final int MAX_LISTS = 10;

    private TopNodes() {}

    public static List<NodeRow> read(Reads reads, @Nullable String labels, @Nullable String name) {
        var snapshot = new ClusterReading(reads, Install.DEFAULTS);
        snapshot.readPolicies();
        Query wanted = Kind.NODES.all().withLabels(labels).withFields(name == null ? null : "metadata.name=" + name);
        reads.attempt(wanted, snapshot::putNode).ifPresent(why -> nameNodesAfterStats(snapshot, wanted, why));
        if (snapshot.nodes().isEmpty()) {
            throw new CommandFailure(
                    name != null
                            ? "there is no node " + name
                            : labels != null ? "no node matches " + labels : "the cluster has no nodes");
        }
        var loads = new Loads(reads);
        if (loads.readInto(snapshot, /* withPods= */ false) == Loads.Source.NONE) {
            reads.note(loads.whyNone() + ", so the use of nodes is not known");
        }
        List<NodeRow> nodes = snapshot.nodes().stream().map(NodeRow::of).toList();
        // An agent totals the requests that pods have now, and only the pods say what was written.
        boolean resizes = reads.serves(Kind.WORKLOAD_STATS)
                && Install.find(reads, Install.DEFAULTS.namespace()).resizes();
        List<String> uncounted = nodes.stream()
                .filter(node -> resizes || node.requested() == null)
                .map(NodeRow::name)
                .toList();
        if (!readPodsOn(uncounted, snapshot)) {
            return nodes;
        }
        return nodes.stream()
                .map(node -> resizes || node.requested() == null
                        ? node.withPods(snapshot.podCache().onNode(node.name()))
                        : node)
                .toList();
    }

    public static Terminal.Colour colour(Level level) {
        return switch (level) {
            case LOW -> Terminal.Colour.GREEN;
            case MEDIUM -> Terminal.Colour.YELLOW;
            case HIGH -> Terminal.Colour.RED;
            case UNKNOWN -> Terminal.Colour.NONE;
        };
    }

    /** For a user who may read the stats and not the nodes. */
    private static void nameNodesAfterStats(ClusterReading snapshot, Query wanted, String whyNoNodes) {
        Reads reads = snapshot.reads();
        if (wanted.labels() != null
                || !reads.serves(Kind.NODE_STATS)
                || reads.attempt(Kind.NODE_STATS.all().withFields(wanted.fields()), snapshot::putNodeOf)
                        .isPresent()) {
            throw new CommandFailure(whyNoNodes);
        }
        reads.note(whyNoNodes + ", so nodes with no stats are missing, as are taints and cordons");
    }

    private static boolean readPodsOn(List<String> nodes, ClusterReading snapshot) {
        List<String> fields = nodes.size() > MAX_LISTS
                ? List.of("spec.nodeName!=")
                : nodes.stream().map(node -> "spec.nodeName=" + node).toList();
        return fields.stream()
                .allMatch(field -> snapshot.reads()
                        .list(
                                Kind.PODS.all().withFields(field + ",status.phase!=Succeeded,status.phase!=Failed"),
                                snapshot::putPod,
                                "the requests are not known on " + Words.count(nodes.size(), "node")));
    }

    /** Absent if that part of the row is. */
    private static <P> Function<NodeRow, @Nullable Object> figure(
            Function<NodeRow, @Nullable P> part, Function<P, @Nullable Object> value) {
        return node -> {
            P known = part.apply(node);
            return known == null ? null : value.apply(known);
        };
    }
}
