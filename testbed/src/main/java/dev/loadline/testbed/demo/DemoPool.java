package dev.loadline.testbed.demo;

import dev.loadline.api.Keys;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Deployment that fills three nodes by its requests, and needs one once it is sized. */
final class DemoPool {
    private static final String NAME = "pool";
    private static final int NODES = 3;
    private static final int NODE_CORES = 5;
    private static final int REPLICAS = 6;
    private static final ResourceUsage USE = new ResourceUsage(0.2, 300L << 20);
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: catalog, namespace: pool}
            spec:
              replicas: 6
              selector: {matchLabels: {app: catalog}}
              template:
                metadata: {labels: {app: catalog}}
                spec:
                  nodeSelector: {pool: pool}
                  containers: [{name: main, image: never-pulled, resources: {requests: {cpu: 2, memory: 2Gi}}}]
            """;

    private final Testbed bed;
    private final Table table = new Table("WHEN", "NODES", "READY PODS", "CPU AS WRITTEN", "CPU REQUESTED NOW");

    DemoPool(Testbed bed) {
        this.bed = bed;
    }

    /** Absent for other pods. */
    static Optional<ResourceUsage> realUse(Pod pod) {
        return Optional.of(USE).filter(use -> NAME.equals(pod.getMetadata().getNamespace()));
    }

    /** Returns what happened, once the pool has shrunk. */
    String show(Simulation simulation) {
        bed.addNamespace(NAME, Map.of(Keys.SIZING, "enabled"));
        List<FakeNode> nodes = IntStream.rangeClosed(1, NODES)
                .mapToObj(number -> bed.add(bed.kubelet()
                        .resizeOn(FakeNode.named(NAME + "-" + number)
                                .withCores(NODE_CORES)
                                .withLabel("pool", NAME))))
                .toList();
        bed.apply(DEPLOYMENT);
        await("as written", pod -> true);
        // Agents that start now take the pods for old ones, which spares the wait for their starts.
        nodes.forEach(node -> simulation.start(node, 2, 5));
        await("resized in place", pod -> pod.isLowered(ResourceName.CPU));
        List<String> spare = nodes.stream().skip(1).map(FakeNode::name).toList();
        bed.kubectl()
                .run(Stream.concat(
                                Stream.of("drain", "--ignore-daemonsets", "--pod-selector=app=catalog"), spare.stream())
                        .toArray(String[]::new));
        spare.forEach(simulation::stop);
        spare.forEach(name -> bed.client().nodes().withName(name).delete());
        await("two nodes drained", pod -> !spare.contains(pod.nodeName()));
        var events = bed.client().v1().events().inNamespace(NAME).withField("reason", "Resized");
        return """
                A pool shrinks. Its namespace has the label loadline.dev/sizing=enabled, and the demo drains nodes as an autoscaler would.
                %s
                Resized: %s
                """.formatted(
                        table,
                        Wait.patiently("the event Resized")
                                .until(() -> events.list().getItems(), found -> !found.isEmpty())
                                .get(0)
                                .getMessage());
    }

    private void await(String when, Predicate<PodView> condition) {
        List<PodView> pods = Wait.patiently("the pool " + when)
                .until(
                        () -> bed.client().pods().inNamespace(NAME).list().getItems().stream()
                                .map(PodViews::of)
                                .filter(pod -> pod.active() && pod.ready())
                                .toList(),
                        ready -> ready.size() == REPLICAS && ready.stream().allMatch(condition));
        table.add(
                when,
                bed.client().nodes().withLabel("pool", NAME).list().getItems().size(),
                pods.size(),
                Words.longCores(pods.stream()
                        .mapToDouble(pod -> pod.written().requests().cores())
                        .sum()),
                Words.longCores(pods.stream()
                        .mapToDouble(pod -> pod.resources().requests().cores())
                        .sum()));
    }
}
