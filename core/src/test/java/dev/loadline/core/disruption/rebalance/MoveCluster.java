package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Stubs;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Nodes of 8 cores and 32 GiB whose stats follow their pods, with the operator's own caches and placement. A node is
 * overloaded from 90% until it is under 85%.
 */
public final class MoveCluster {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    public Instant now = Instant.parse("2026-01-05T10:00:00Z");
    public final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    public final ClusterState whole = ClusterState.of(
            new InstallOptions(false, true, false, false, true, true, Duration.ofSeconds(30)),
            PlacementSettings.DEFAULTS,
            new HintScope(false, "loadline-system"),
            WorkloadSettings.storing(100),
            clock);
    public final NodeCache nodes = whole.nodes();
    public final PodCache pods = whole.pods();
    public final Placement placement = whole.placement();
    public final Map<String, ControllerState> controllers = new HashMap<>();

    private final Map<String, CpuAndMemory> hostLoads = new TreeMap<>();
    private final Map<String, Map<String, Object>> statuses = new HashMap<>();
    private final Map<String, Pod> objects = new TreeMap<>();
    private final Map<String, CpuAndMemory> uses = new HashMap<>();
    private int serial;

    public MoveCluster() {
        whole.follow();
        namespace("");
    }

    public static <T> T parse(String yaml, Class<T> type) {
        return YAML.unmarshal("# YAML\n" + yaml, type);
    }

    public void namespace(String annotations) {
        whole.listers()
                .namespaces
                .put(parse(
                        "metadata: {name: shop, labels: {loadline.dev/hints: enabled}, annotations: {%s}}"
                                .formatted(annotations),
                        Namespace.class));
    }

    public void policy(String spec) {
        nodes.putPolicy(parse("{metadata: {name: all}, spec: {%s}}".formatted(spec), GenericKubernetesResource.class));
    }

    public void node(String name, double hostCores) {
        node(name, hostCores, node -> {});
    }

    public void node(String name, double hostCores, Consumer<Node> change) {
        Node node = parse("""
                metadata: {name: %1$s, uid: %1$s, labels: {kubernetes.io/hostname: %1$s}}
                spec: {}
                status:
                  conditions: [{type: Ready, status: "True"}]
                  capacity: {cpu: 8, memory: 32Gi}
                  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
                """.formatted(name), Node.class);
        change.accept(node);
        nodes.putNode(node);
        hostLoads.put(name, new CpuAndMemory(hostCores, 0));
    }

    /** A Deployment with one pod on the node, named as the app, and an idle one on no node that is known. */
    public void app(String name, String node, double cores) {
        app(name, node, cores, pod -> {});
    }

    public void app(String name, String node, double cores, Consumer<Pod> change) {
        app(name, node, new CpuAndMemory(cores, 0), change);
    }

    public void app(String name, String node, CpuAndMemory use, Consumer<Pod> change) {
        run(name, name, node, use, change);
        run(name + "-twin", name, "far-away", CpuAndMemory.NONE, change);
        controllers.put(name + "-abc", ControllerState.ofDeployment(2));
    }

    /** A Ready pod that has run for two hours. */
    public void run(String name, String app, String node, CpuAndMemory use, Consumer<Pod> change) {
        Pod pod = parse("""
                metadata:
                  name: %1$s
                  namespace: shop
                  uid: %1$s
                  creationTimestamp: "%4$s"
                  labels: {app: %2$s, pod-template-hash: abc}
                  ownerReferences: [{kind: ReplicaSet, name: %2$s-abc, controller: true}]
                spec: {nodeName: %3$s, containers: [{name: main}]}
                status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
                """.formatted(name, app, node, now.minusSeconds(7200)), Pod.class);
        change.accept(pod);
        objects.put(name, pod);
        uses.put(name, use);
        pods.put(pod);
    }

    public void change(String name, Consumer<Pod> change) {
        change.accept(objects.get(name));
        pods.put(objects.get(name));
    }

    public PodView pod(String name) {
        return pods.pod("shop", name).orElseThrow();
    }

    public void delete(String name) {
        objects.remove(name);
        pods.remove("shop/" + name);
    }

    /** The node that the webhook would give a pod like this one. */
    public String hintFor(PodView pod) {
        return placement
                .admit(pod.replacement(now), "id", true, now)
                .ranking()
                .named()
                .get(0);
    }

    /** Deletes the pod, and runs one that uses as much on that node. Returns its name. */
    public String replace(String name, String node) {
        String next = copy(name, node, pod -> {});
        delete(name);
        return next;
    }

    /** Runs a new pod of the same app, which uses as much. Returns its name. */
    public String copy(String name, String node, Consumer<Pod> change) {
        Pod old = objects.get(name);
        String app = old.getMetadata().getLabels().get("app");
        String next = app + "-" + ++serial;
        run(next, app, node, uses.get(name), pod -> {
            pod.setSpec(old.getSpec().edit().withNodeName(node).build());
            pod.getMetadata().setCreationTimestamp(now.toString());
            pod.getMetadata()
                    .getOwnerReferences()
                    .get(0)
                    .setKind(old.getMetadata().getOwnerReferences().get(0).getKind());
            change.accept(pod);
        });
        return next;
    }

    public void use(String name, double cores) {
        uses.put(name, new CpuAndMemory(cores, 0));
    }

    /** The stats of such a node say what its pods use together. */
    public static Consumer<Node> withAllocatable(String memory) {
        return node -> node.getStatus().getAllocatable().put("memory", new Quantity(memory));
    }

    public static Consumer<Pod> requesting(String cpu) {
        return pod -> pod.getSpec()
                .getContainers()
                .get(0)
                .setResources(parse("requests: {cpu: '%s'}".formatted(cpu), ResourceRequirements.class));
    }

    /** Of a Deployment with two replicas and that pod spec in its template. */
    public static ControllerState withTemplate(String spec) {
        return new ControllerState(
                2,
                false,
                PodViews.of(parse("{metadata: {}, spec: %s}".formatted(spec), Pod.class)),
                Duration.ZERO,
                null);
    }

    public double cpuPercent(String node) {
        return 100 * load(node).cores() / 8;
    }

    /** Every node's agent writes, and the verdicts follow at once. */
    public void report() {
        hostLoads.keySet().forEach(this::report);
    }

    /** Sets a field of the node's status. */
    public GenericKubernetesResource write(String node, String field, Object value) {
        status(node).put(field, value);
        var stats = Stubs.named(new GenericKubernetesResource(), null, node);
        stats.setAdditionalProperty("status", status(node));
        nodes.putStats(stats);
        return stats;
    }

    public NodeState state(String node) {
        return nodes.node(node).orElseThrow();
    }

    public Optional<ControllerState> controller(ControllerId id) {
        return Optional.ofNullable(controllers.get(id.name()));
    }

    public MovePlanner planner() {
        return new MovePlanner(new MoveFacts(whole, this::controller));
    }

    public NodePlan plan(String node) {
        report();
        return planner().plan(state(node));
    }

    private void report(String node) {
        CpuAndMemory load = load(node);
        long cpu = Math.min(100, Math.round(cpuPercent(node)));
        long memory = Math.round(100 * load.bytes() / (32L << 30));
        int limit = state(node).overloaded() ? 85 : 90;
        var by = new ArrayList<String>();
        if (cpu >= limit) {
            by.add("cpu");
        }
        double podBytes = load.bytes() - hostLoads.get(node).bytes();
        double allocatableBytes = state(node).node().allocatable().bytes();
        if (memory >= limit || 100 * podBytes / allocatableBytes >= limit + 5) {
            by.add("memory");
        }
        Map<String, Object> status = status(node);
        if (allocatableBytes < 32L << 30) {
            status.put("podUsage", Map.of("cpu", "0", "memory", Long.toString((long) podBytes)));
        }
        status.put("cpu", Map.of("cores", 8, "percent", cpu, "used", Math.round(1000 * load.cores()) + "m"));
        status.put(
                "memory",
                Map.of(
                        "total",
                        "32Gi",
                        "percent",
                        memory,
                        "available",
                        Long.toString((32L << 30) - (long) load.bytes())));
        status.put(
                "pods",
                pods.onNode(node).stream()
                        .map(pod -> Map.of(
                                "namespace",
                                "shop",
                                "name",
                                pod.name(),
                                "cpu",
                                Math.round(1000 * uses.get(pod.name()).cores()) + "m",
                                "memory",
                                Long.toString((long) uses.get(pod.name()).bytes())))
                        .toList());
        status.put(
                "assessment",
                Map.of(
                        "cpu",
                        "low",
                        "memory",
                        "low",
                        "overloaded",
                        !by.isEmpty(),
                        "overloadedBy",
                        by,
                        "since",
                        "2026-01-05T09:00:00Z"));
        write(node, "sampledAt", now.toString());
    }

    private CpuAndMemory load(String node) {
        return pods.onNode(node).stream()
                .map(pod -> uses.get(pod.name()))
                .reduce(hostLoads.get(node), CpuAndMemory::plus);
    }

    private Map<String, Object> status(String node) {
        return statuses.computeIfAbsent(node, absent -> new HashMap<>());
    }
}
