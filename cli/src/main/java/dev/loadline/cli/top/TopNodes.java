package dev.loadline.cli.top;

import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.NodeUse;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.Snapshot;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Terminal;
import dev.loadline.cli.output.Words;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code top nodes}. */
public final class TopNodes {
    public static final List<Column<NodeUse>> COLUMNS = List.of(
            Column.text("NAME", "name", NodeUse::name),
            Column.<NodeUse>text("LOAD", "load", node -> node.level().label()).coloured(node -> colour(node.level())),
            Column.percent("CPU%", "cpuPercent", NodeUse::cpuPercent),
            Column.cores(
                    "CPU-USED",
                    "cpuUsedCores",
                    node -> node.sample() == null ? null : node.sample().usedCores()),
            Column.cores(
                    "CPU-REQUEST",
                    "cpuRequestCores",
                    node -> node.requested() == null ? null : node.requested().cores()),
            Column.count("GAP", "cpuGapPoints", TopNodes::gapPoints),
            Column.percent("MEMORY%", "memoryPercent", NodeUse::memoryPercent),
            Column.bytes(
                    "MEM-USED",
                    "memoryUsedBytes",
                    node -> node.sample() == null
                            ? null
                            : (Object) (double) node.sample().memoryUsedBytes()),
            Column.bytes(
                    "MEM-REQUEST",
                    "memoryRequestBytes",
                    node -> node.requested() == null ? null : node.requested().bytes()),
            Column.count("PODS", "pods", NodeUse::pods),
            Column.text("STATUS", "status", node -> String.join(",", node.flags())));

    /** Past this many nodes, one list of all pods is quicker than a list for each. */
    private static final int MAX_LISTS = 10;

    private TopNodes() {}

    public static List<NodeUse> read(Reads reads, @Nullable String labels, @Nullable String name) {
        var snapshot = new Snapshot(reads, Install.DEFAULTS.options());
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
        List<NodeUse> nodes = snapshot.nodes().stream().map(NodeUse::of).toList();
        List<String> uncounted = nodes.stream()
                .filter(node -> node.requested() == null)
                .map(NodeUse::name)
                .toList();
        if (!readPodsOn(uncounted, snapshot)) {
            return nodes;
        }
        return nodes.stream()
                .map(node -> node.requested() == null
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
    private static void nameNodesAfterStats(Snapshot snapshot, Query wanted, String whyNoNodes) {
        Reads reads = snapshot.reads();
        if (wanted.labels() != null
                || !reads.serves(Kind.NODE_STATS)
                || reads.attempt(Kind.NODE_STATS.all().withFields(wanted.fields()), snapshot::putNodeOf)
                        .isPresent()) {
            throw new CommandFailure(whyNoNodes);
        }
        reads.note(whyNoNodes + ", so nodes with no stats are missing, as are taints and cordons");
    }

    private static boolean readPodsOn(List<String> nodes, Snapshot snapshot) {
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

    /** By how many points of the machine its CPU use is over its requests. */
    private static @Nullable Double gapPoints(NodeUse node) {
        Sample sample = node.sample();
        CpuAndMemory requested = node.requested();
        return sample == null || requested == null
                ? null
                : 100 * (sample.usedCores() - requested.cores()) / sample.cores();
    }
}
