package dev.loadline.testbed.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.bench.Table;
import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.CloseStack;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.release.AgentProcess;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.kubernetes.client.utils.Serialization;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Fabric8's mock API server, in this JVM. It stores objects and serves watches, and does nothing else. */
final class MockDemoCluster implements DemoCluster {
    /** Held here, or the level would be collected with it. */
    private static final Logger REQUEST_LOG = Logger.getLogger(MockWebServer.class.getName());

    private final CloseStack resources = new CloseStack();
    private final Path dir;
    private final ApiAccess access;
    private final KubernetesClient client;

    @SuppressWarnings("deprecation") // The mock server has no other way to its mapper.
    MockDemoCluster(Path dir) {
        this.dir = dir;
        REQUEST_LOG.setLevel(Level.WARNING);
        // The server merges patches with this mapper, which would append to a list where a patch replaces it.
        Serialization.jsonMapper().configOverride(ArrayNode.class).setMergeable(false);
        var dispatcher = new KubernetesCrudDispatcher(List.of(
                CustomResourceDefinitionContext.fromCustomResourceType(NodeResourceStats.class),
                CustomResourceDefinitionContext.fromCustomResourceType(LoadPolicy.class),
                CustomResourceDefinitionContext.fromCustomResourceType(NodeMonitor.class)));
        var server = new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), dispatcher, false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        resources.<AutoCloseable>own(server::destroy);
        DaemonThreads.named("mock-requests")
                .newThread(() -> discardRequests(server))
                .start();
        access = new ApiAccess(Loopback.url(server.getPort()), "", "unchecked");
        client = resources.own(access.client());
        client.resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName("default")
                        .endMetadata()
                        .build())
                .create();
    }

    @Override
    public ApiAccess admin() {
        return access;
    }

    @Override
    public KubernetesClient client() {
        return client;
    }

    @Override
    public boolean hasScheduler() {
        return false;
    }

    @Override
    public boolean onlyObserves() {
        return false;
    }

    @Override
    public boolean hintsEnabled() {
        return true;
    }

    @Override
    public Simulation simulate() {
        return resources.own(new Simulation(access, node -> List.of(), 1));
    }

    @Override
    public OperatorProcess startOperator() {
        var operator = resources.own(OperatorProcess.start(Launch.plain(access).quickToStart(), dir));
        operator.awaitReady();
        return operator;
    }

    @Override
    public void startAgent(String node) {
        var launch = Launch.plain(access, "run", "--node-name=" + node).quickToStart();
        resources.own(AgentProcess.start(launch, dir)).awaitReady();
    }

    /** The mock server knows no printer columns. */
    @Override
    public String statsTable() {
        var table = new Table("NAME", "LOAD", "CPU%", "MEM%", "CORES", "FREE-CPU", "FREE-MEM", "OVERLOADED");
        var all = client.resources(NodeResourceStats.class).list().getItems().stream()
                .sorted(Comparator.comparing(stats -> stats.getMetadata().getName()));
        all.forEach(stats -> {
            var cpu = Objects.requireNonNull(stats.getStatus().cpu);
            var memory = Objects.requireNonNull(stats.getStatus().memory);
            var verdict = Objects.requireNonNull(stats.getStatus().assessment);
            table.add(
                    stats.getMetadata().getName(),
                    verdict.load,
                    cpu.percent,
                    memory.percent,
                    cpu.cores,
                    cpu.available,
                    memory.available,
                    verdict.overloaded);
        });
        return table.toString();
    }

    @Override
    public String workloadsTable(String node, Runnable restartAgent) {
        return "There are no workloads to show: the mock server runs no Deployments.\n";
    }

    @Override
    public Optional<DemoMoves> moves() {
        return Optional.empty();
    }

    @Override
    public Optional<String> toolsPath() {
        return Optional.empty();
    }

    @Override
    public void close() {
        resources.close();
    }

    /** The server keeps every request for a test to look at, which would fill the heap in time. */
    private static void discardRequests(KubernetesMockServer server) {
        try {
            while (true) {
                server.takeRequest();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Optional<DemoPool> pool() {
        return Optional.empty();
    }
}
