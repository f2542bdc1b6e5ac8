package dev.loadline.cli.report;

import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.NodeReadings;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.cli.history.StoredHistory;
import dev.loadline.cli.kube.ApiServer;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.output.ProgressBar;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.Move;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.disruption.rebalance.MoveOutlook;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.filter.FeasibleNodes;
import dev.loadline.core.placement.filter.Unjudgeable;
import dev.loadline.core.placement.filter.VolumeBinding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a cluster for {@code report}, and has the operator's code say what it would do there. */
public final class Survey {
    /** Neither metrics-server nor an agent has a new figure more often. */
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    private final Reads reads;
    private final @Nullable String nodeLabels;
    private final @Nullable String namespace;
    private HintScope scope = Install.DEFAULTS.scope();

    /** Only the nodes with those labels are judged, and only that namespace's workloads are listed. */
    public Survey(Reads reads, @Nullable String nodeLabels, @Nullable String namespace) {
        this.reads = reads;
        this.nodeLabels = nodeLabels;
        this.namespace = namespace;
    }

    public Findings take(Duration sampleFor, Terminal terminal) {
        var loads = new Loads(reads);
        if (!sampleFor.isZero()) {
            sample(loads, new ProgressBar(terminal, "Sampling", sampleFor));
        }
        ClusterReading snapshot = readNodes();
        reads.require(Kind.PODS.all().withFields("status.phase!=Succeeded"), snapshot::putPod);
        snapshot.readOwners(null);
        Loads.Source source = read(loads, snapshot);
        var cluster = WholeCluster.read(snapshot, loads, null);
        return judge(cluster, source, loads, sampleFor);
    }

    /** All readings but the last, which comes with the pods. The first shows at once if there is nothing to read. */
    private void sample(Loads loads, ProgressBar progress) {
        long start = System.nanoTime();
        ClusterReading snapshot = readNodes();
        read(loads, snapshot);
        progress.start();
        try {
            Duration due = INTERVAL;
            for (Duration elapsed = since(start); elapsed.compareTo(progress.total()) < 0; elapsed = since(start)) {
                progress.show(elapsed);
                if (elapsed.compareTo(due) >= 0) {
                    readAgain(loads, snapshot);
                    due = due.plus(INTERVAL);
                }
                ApiServer.pause(Duration.ofMillis(250));
            }
        } finally {
            progress.finish();
        }
    }

    /** One lost reading must not cost the user all the others. */
    private void readAgain(Loads loads, ClusterReading snapshot) {
        try {
            loads.readInto(snapshot, /* withPods= */ true);
        } catch (CommandFailure e) {
            reads.note("a reading was lost: " + e.getMessage());
        }
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private ClusterReading readNodes() {
        Install install =
                reads.serves(Kind.NODE_STATS) ? Install.find(reads, Install.DEFAULTS.namespace()) : Install.DEFAULTS;
        scope = install.scope();
        var snapshot = new ClusterReading(reads, install.withEveryNamespace());
        snapshot.readPolicies();
        reads.require(Kind.NODES.all().withLabels(nodeLabels).withImages(), snapshot::putNode);
        if (snapshot.nodes().isEmpty()) {
            throw new CommandFailure(nodeLabels == null ? "the cluster has no nodes" : "no node matches " + nodeLabels);
        }
        return snapshot;
    }

    private static Loads.Source read(Loads loads, ClusterReading snapshot) {
        Loads.Source source = loads.readInto(snapshot, /* withPods= */ true);
        if (source == Loads.Source.NONE) {
            throw new CommandFailure("there is no load to report on: " + loads.whyNone());
        }
        if (snapshot.nodes().stream().noneMatch(NodeState::fresh)) {
            throw new CommandFailure(
                    "there is no load to report on: %s has figures for none of the nodes".formatted(source.words()));
        }
        return source;
    }

    private Findings judge(WholeCluster cluster, Loads.Source source, Loads loads, Duration sampledFor) {
        ClusterReading snapshot = cluster.snapshot();
        var nodes = new LinkedHashMap<String, NodeFigures>();
        snapshot.nodes().stream()
                .map(state -> NodeRow.of(state).withPods(snapshot.podCache().onNode(state.name())))
                .flatMap(node -> Stream.ofNullable(node.sample()).map(sample -> NodeFigures.of(node, sample)))
                .sorted(Comparator.comparingDouble(node -> -NodeFigures.fullness(node.now())))
                .forEach(node -> nodes.put(node.name(), node));
        List<PodView> pods = snapshot.placedPods()
                .filter(pod -> snapshot.nodeCache()
                        .node(String.valueOf(pod.nodeName()))
                        .isPresent())
                .toList();
        List<WorkloadUse> workloads = WorkloadUse.of(
                        pods.stream().filter(pod -> namespace == null || namespace.equals(pod.namespace())),
                        cluster::use)
                .stream()
                .map(workload -> workload.withUseOf(cluster.learned().getOrDefault(workload.key(), workload)))
                .toList();
        Map<String, Long> unjudged = pods.stream()
                .flatMap(pod -> whyUnjudged(pod, cluster).stream())
                .collect(Collectors.groupingBy(why -> why, TreeMap::new, Collectors.counting()));
        List<Findings.HotNode> hot = planMoves(cluster, loads, nodes);
        List<Pool> pools = Pool.of(snapshot.nodes().stream().map(NodeState::node));
        List<NodeFigures> measured = List.copyOf(nodes.values());
        CpuAndMemory size = Findings.sizeOf(measured);
        return new Findings(
                reads.api().name(),
                snapshot.now(),
                source,
                loads.readings(),
                sampledFor,
                measured,
                snapshot.nodeCache().nodes().size() - measured.size(),
                pods.size(),
                unjudged,
                WorkloadGap.furthest(workloads, 1, size),
                WorkloadGap.furthest(workloads, -1, size),
                Waste.of(pods, pools, namespace, cluster, sampledFor),
                hot,
                new Packing(cluster, measured).outlook(),
                PoolNeed.of(pools, cluster),
                pod -> scope.covers(pod, cluster.state().listers().namespace(pod.namespace())),
                nodeLabels == null ? StoredHistory.ifAny(reads) : Optional.empty());
    }

    /** Also puts each node's load after the moves into {@code nodes}. */
    private static List<Findings.HotNode> planMoves(WholeCluster cluster, Loads loads, Map<String, NodeFigures> nodes) {
        MovePlanner planner = new MovePlanner(cluster.facts());
        var hot = new ArrayList<Findings.HotNode>();
        // In the operator's order, since each plan counts those before it.
        List<NodeFigures> hottestFirst = nodes.values().stream()
                .sorted(Comparator.comparing(NodeFigures::state, MovePlanner.HOTTEST_FIRST))
                .toList();
        for (NodeFigures node : hottestFirst) {
            NodeReadings readings = loads.readingsOf(node.name());
            if (!readings.overloadedNow() && (readings.count() < 2 || readings.overloaded() == 0)) {
                continue;
            }
            if (Resource.overloading(node.state()).isEmpty()) {
                hot.add(new Findings.HotNode(
                        node, readings, List.of(), whyNoPlan(node.state(), readings), Optional.empty()));
            } else {
                NodePlan plan = planner.plan(node.state());
                var steps = new ArrayList<Findings.Step>();
                for (Move move : plan.moves()) {
                    var step = new Findings.Step(
                            move,
                            Objects.requireNonNull(nodes.get(move.from())),
                            Objects.requireNonNull(nodes.get(move.to())));
                    nodes.put(move.from(), step.from().after(move));
                    nodes.put(move.to(), step.to().after(move));
                    steps.add(step);
                }
                String whyNone =
                        node.state().node().ignored() ? "It has the annotation " + Keys.IGNORE : "It needs no move";
                hot.add(new Findings.HotNode(
                        node,
                        readings,
                        steps,
                        plan.withheld() == null ? whyNone : plan.whyWithheld(),
                        MoveOutlook.hold(node.state(), cluster.state())));
            }
        }
        return hot;
    }

    private static String whyNoPlan(NodeState node, NodeReadings readings) {
        Verdict verdict = node.verdict();
        if (verdict == null || !node.overloaded()) {
            return "It was overloaded in %d of %d readings, at up to %d%%, and is not on average"
                    .formatted(readings.overloaded(), readings.count(), readings.peakPercent());
        }
        List<String> signals = verdict.loadState().overloadedBy();
        return Resource.named(signals).isEmpty()
                ? "It is overloaded by the monitor %s, which a move does not relieve"
                        .formatted(String.join(", ", signals))
                : "Its load has fallen, and it counts as overloaded until that has lasted";
    }

    private static Optional<String> whyUnjudged(PodView pod, WholeCluster cluster) {
        if (cluster.use(pod).isEmpty()) {
            return Optional.of("with no figures");
        }
        if (pod.tiedToNode()) {
            return Optional.empty();
        }
        if (Unjudgeable.in(pod, cluster.state().listers()) != null) {
            return Optional.of("with a constraint that Loadline cannot evaluate");
        }
        if (!cluster.state().placement().settings().placedNow(pod)) {
            return Optional.of("of another scheduler");
        }
        return VolumeBinding.filter(
                        new FeasibleNodes(List.of(), false),
                        pod,
                        cluster.state().listers())
                .map(volume -> "with a volume whose place is not known");
    }
}
