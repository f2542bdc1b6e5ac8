package dev.loadline.testbed.sim;

import dev.loadline.agent.kube.ApiException;
import dev.loadline.agent.kube.ApiServer;
import dev.loadline.agent.kube.StatusWriter;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.NodeResourceStatsSpec;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.DaemonThreads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** The agents of {@link SimulatedNode}s: a reading each simulated second, written by the real agent's writer. */
public final class Simulation implements AutoCloseable {
    private static final Set<String> ENDED = Set.of("Succeeded", "Failed");

    /** What a pod really uses, some simulated time after it was bound. */
    public interface PodUse {
        ResourceUsage of(Pod pod, Duration age);
    }

    private final KubernetesClient client;
    private final Function<String, List<Pod>> podsOn;
    private final double speed;
    private final long startNanos = System.nanoTime();
    private final Map<String, SimulatedNode> nodes = new ConcurrentHashMap<>();
    private final ExecutorService writers = Executors.newFixedThreadPool(8, DaemonThreads.named("simulated-agent"));
    private final SharedIndexInformer<GenericKubernetesResource> stats;
    private final ScheduledExecutorService clock;
    private volatile PodUse podUse = (pod, age) -> ResourceUsage.requestedBy(pod);

    /**
     * The CRDs must be installed.
     *
     * @param speed simulated seconds in a real one
     */
    public Simulation(ApiAccess access, Function<String, List<Pod>> podsOn, double speed) {
        // As in the real agent, all retries are the reporter's.
        var config = new ConfigBuilder(access.config()).withRequestRetryBackoffLimit(0);
        client = new KubernetesClientBuilder().withConfig(config.build()).build();
        this.podsOn = podsOn;
        this.speed = speed;
        // Untyped, since some tests write stats that no type can hold.
        stats = client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(NodeResourceStats.class))
                .inform(new SpecWatcher());
        clock = DaemonThreads.every(realTime(Duration.ofSeconds(1)), "simulation", this::readAll);
    }

    /** Starts an agent for a node that exists, under a steady load that no pod explains. */
    public SimulatedNode start(FakeNode node, double cpuPercent, double memoryPercent) {
        return start(node, time -> ResourceUsage.percentOf(node, cpuPercent, memoryPercent));
    }

    public SimulatedNode start(FakeNode node, Function<Duration, ResourceUsage> hostLoad) {
        var simulated = new SimulatedNode(node, hostLoad);
        nodes.put(node.name(), simulated);
        Optional.ofNullable(stats.getStore().getByKey(node.name())).ifPresent(this::configure);
        return simulated;
    }

    /** A new agent takes the pods that it finds for old ones, which are past their start. */
    public void restart(String name) {
        SimulatedNode old = node(name);
        start(old.size(), old.hostLoad());
    }

    /** The node's agent falls silent. */
    public void stop(String node) {
        nodes.remove(node);
    }

    public SimulatedNode node(String name) {
        return Objects.requireNonNull(nodes.get(name), name);
    }

    /** Until this is called, pods use what they request. */
    public void setPodUse(PodUse use) {
        podUse = use;
    }

    /** Simulated time since the start. */
    public Duration now() {
        return Duration.ofNanos(Math.round((System.nanoTime() - startNanos) * speed));
    }

    /** How long a stretch of simulated time really takes. */
    public Duration realTime(Duration simulated) {
        return Duration.ofNanos(Math.round(simulated.toNanos() / speed));
    }

    @Override
    public void close() {
        clock.shutdownNow();
        writers.shutdownNow();
        stats.close();
        client.close();
    }

    private void readAll() {
        nodes.forEach((name, node) -> {
            var pods = podsOn.apply(name).stream()
                    .filter(pod -> !ENDED.contains(pod.getStatus().getPhase()))
                    .toList();
            node.read(now(), pods, podUse).ifPresent(status -> writers.execute(() -> write(node, status)));
        });
    }

    private void write(SimulatedNode node, NodeResourceStatsStatus status) {
        try {
            new StatusWriter(ApiServer.of(client), node.size().name()).write(status);
            node.reporter().written();
        } catch (IOException e) {
            node.reporter().failed(ApiException.retryAfter(e));
        }
    }

    private void configure(GenericKubernetesResource object) {
        var node = nodes.get(object.getMetadata().getName());
        var spec = object.getAdditionalProperties().get("spec");
        if (node != null && spec != null) {
            node.reporter()
                    .configure(client.getKubernetesSerialization().convertValue(spec, NodeResourceStatsSpec.class));
        }
    }

    /** What each agent learns from watching its own object. */
    private final class SpecWatcher implements ResourceEventHandler<GenericKubernetesResource> {
        @Override
        public void onAdd(GenericKubernetesResource object) {
            configure(object);
        }

        @Override
        public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource object) {
            if (!Objects.equals(
                    before.getMetadata().getGeneration(), object.getMetadata().getGeneration())) {
                configure(object);
            }
        }

        @Override
        public void onDelete(GenericKubernetesResource object, boolean finalStateUnknown) {
            Optional.ofNullable(nodes.get(object.getMetadata().getName()))
                    .ifPresent(node -> node.reporter().lost());
        }
    }
}
