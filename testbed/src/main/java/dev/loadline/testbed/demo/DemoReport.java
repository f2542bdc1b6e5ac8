package dev.loadline.testbed.demo;

import dev.loadline.api.Keys;
import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Node;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What the demo does and prints, on either kind of cluster. */
record DemoReport(DemoCluster cluster, DemoNodes demoNodes, Optional<FakeNode> local) {

    /** Returns the operator, which is still running. */
    OperatorProcess perform() {
        var client = cluster.client();
        demoNodes.nodes().forEach(node -> client.resource(node.toNode()).create());
        local.ifPresent(node -> client.resource(node.toNode()).create());
        var bursts = new BurstComparison(client, demoNodes);
        boolean compare = demoNodes.count() > 0 && cluster.hasScheduler() && cluster.hintsEnabled();
        var without = compare ? bursts.placeWithoutLoadline() : Map.<String, Long>of();

        System.out.printf(
                "Starting the operator, %s%d simulated nodes with made-up readings...%n",
                local.isPresent() ? "the real agent on this machine (the node 'local') and " : "with ",
                demoNodes.count());
        Optional<DemoMoves> moves = cluster.moves().filter(unused -> demoNodes.count() > 0);
        var simulation = simulate(moves);
        local.ifPresent(node -> cluster.startAgent(node.name()));
        var operator = cluster.startOperator();
        if (demoNodes.count() == 0 && local.isEmpty()) {
            return operator;
        }

        if (cluster.onlyObserves()) {
            operator.process().await("the first verdicts", this::isAssessed);
            System.out.printf(
                    "%n%s%nWith mode=observe, no node gets a label or taint, and no pod is steered.%n%n",
                    cluster.statsTable());
        } else {
            operator.process().await("the first labels and taints", this::isJudged);
            System.out.printf("%n%s%nLabels and taints:%n%s%n", cluster.statsTable(), marksTable());
        }
        // It takes most of a minute on nodes of its own, so it runs beside the rest.
        Optional<CompletableFuture<String>> moved = moves.map(show -> CompletableFuture.supplyAsync(
                () -> show.show(simulation),
                task -> DaemonThreads.named("moves").newThread(task).start()));
        Optional<CompletableFuture<String>> shrunk = cluster.pool()
                .filter(unused -> demoNodes.count() > 0)
                .map(pool -> CompletableFuture.supplyAsync(
                        () -> pool.show(simulation),
                        task -> DaemonThreads.named("pool").newThread(task).start()));
        if (!cluster.hintsEnabled()) {
            System.out.printf("With hints.enabled=false, there is no burst of pods to show.%n%n");
        } else if (demoNodes.count() > 0) {
            System.out.println(compare ? bursts.compareWith(without, simulation.now()) : bursts.hintsAlone());
        }
        if (demoNodes.count() > 0) {
            System.out.println(cluster.workloadsTable(
                    demoNodes.node(0).name(),
                    () -> simulation.restart(demoNodes.node(0).name())));
        }
        Stream.concat(moved.stream(), shrunk.stream()).forEach(text -> System.out.println(text.join()));
        return operator;
    }

    private Simulation simulate(Optional<DemoMoves> moves) {
        var simulation = cluster.simulate();
        simulation.setPodUse((pod, age) -> DemoWorkloads.realUse(pod)
                .or(() -> DemoPool.realUse(pod))
                .or(() -> moves.flatMap(show -> show.realUse(pod)))
                .orElseGet(() -> BurstComparison.realUse(pod)));
        if (demoNodes.count() > 0) {
            var policy = cluster.client().getKubernetesSerialization().unmarshal(DemoNodes.POLICY, LoadPolicy.class);
            cluster.client().resource(policy).create();
        }
        for (int i = 0; i < demoNodes.count(); i++) {
            int index = i;
            simulation.start(demoNodes.node(index), time -> demoNodes.hostLoad(index, time));
        }
        return simulation;
    }

    private boolean isAssessed() {
        long assessed = cluster.client().resources(NodeResourceStats.class).list().getItems().stream()
                .filter(stats -> stats.getStatus() != null && stats.getStatus().assessment != null)
                .count();
        return assessed == nodes().size();
    }

    /** A lone node is never tainted. */
    private boolean isJudged() {
        var marks = nodes().stream().map(LabelsAndTaints::on).toList();
        return marks.stream().noneMatch(node -> node.load().isEmpty())
                && (demoNodes.count() < 2 || marks.stream().anyMatch(LabelsAndTaints::isTainted));
    }

    private Table marksTable() {
        var table = new Table("NODE", Keys.LOAD, Keys.CPU, Keys.MEMORY, "TAINT");
        for (var node : nodes()) {
            var marks = LabelsAndTaints.on(node);
            var labels = marks.labels();
            table.add(
                    node.getMetadata().getName(),
                    marks.load(),
                    labels.get(Keys.CPU),
                    labels.get(Keys.MEMORY),
                    String.join(",", marks.taints()));
        }
        return table;
    }

    private List<Node> nodes() {
        return cluster.client().nodes().list().getItems().stream()
                .sorted(Comparator.comparing(node -> node.getMetadata().getName()))
                .toList();
    }
}
