package dev.loadline.testbed.demo;

import dev.loadline.api.Keys;
import dev.loadline.api.LoadPolicy;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.Marks;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Node;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the demo does and prints, on either kind of cluster. */
record Show(Stage stage, Cast cast, Optional<FakeNode> local) {

    /** Returns the operator, which is still running. */
    OperatorProcess perform() {
        var client = stage.client();
        cast.nodes().forEach(node -> client.resource(node.toNode()).create());
        local.ifPresent(node -> client.resource(node.toNode()).create());
        var bursts = new Bursts(client, cast);
        boolean compare = cast.count() > 0 && stage.hasScheduler();
        var without = compare ? bursts.placeWithoutLoadline() : Map.<String, Long>of();

        System.out.printf(
                "Starting the operator, %s%d simulated nodes with made-up readings...%n",
                local.isPresent() ? "the real agent on this machine (the node 'local') and " : "with ", cast.count());
        var simulation = simulate();
        local.ifPresent(node -> stage.startAgent(node.name()));
        var operator = stage.startOperator();
        if (cast.count() == 0 && local.isEmpty()) {
            return operator;
        }

        operator.process().await("the first labels and taints", this::isJudged);
        System.out.printf("%n%s%nLabels and taints:%n%s%n", stage.statsTable(), marksTable());
        if (cast.count() > 0) {
            System.out.println(compare ? bursts.compareWith(without, simulation.now()) : bursts.hintsAlone());
        }
        return operator;
    }

    private Simulation simulate() {
        var simulation = stage.simulate();
        simulation.setPodUse((pod, age) -> Bursts.realUse(pod));
        if (cast.count() > 0) {
            var policy = stage.client().getKubernetesSerialization().unmarshal(Cast.POLICY, LoadPolicy.class);
            stage.client().resource(policy).create();
        }
        for (int i = 0; i < cast.count(); i++) {
            int index = i;
            simulation.start(cast.node(index), time -> cast.hostLoad(index, time));
        }
        return simulation;
    }

    /** A lone node is never tainted. */
    private boolean isJudged() {
        var marks = nodes().stream().map(Marks::on).toList();
        return marks.stream().noneMatch(node -> node.load().isEmpty())
                && (cast.count() < 2 || marks.stream().anyMatch(Marks::isTainted));
    }

    private Table marksTable() {
        var table = new Table("NODE", Keys.LOAD, Keys.CPU, Keys.MEMORY, "TAINT");
        for (var node : nodes()) {
            var marks = Marks.on(node);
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
        return stage.client().nodes().list().getItems().stream()
                .sorted(Comparator.comparing(node -> node.getMetadata().getName()))
                .toList();
    }
}
