package dev.loadline.testbed.bench.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.MergePatch;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Metrics;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A real API server with the chart installed, filled with made-up nodes, running pods and simulated agents. */
final class ScaleCluster implements AutoCloseable {
    private static final double NOISE_POINTS = 5;
    private static final int STALE_AFTER_SECONDS = 180;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private final Testbed bed;
    private final ClusterSize size;
    private final PodTemplates templates;
    private final EtcdPods etcd;
    private final Map<Integer, Deque<ScalePod>> oldestFirstByWorkload = new HashMap<>();
    private final Map<String, List<Pod>> podsByNode = new ConcurrentHashMap<>();
    private Consumer<ObjectNode> sizing = pod -> {};
    private int nextPodId;
    private volatile boolean podsReported = true;
    private volatile double noisePoints = NOISE_POINTS;

    /** @param values for Helm */
    ScaleCluster(ClusterSize size, List<String> values) {
        this(size, ScalePod.PODS_PER_WORKLOAD, values);
    }

    ScaleCluster(ClusterSize size, int podsPerWorkload, List<String> values) {
        this.size = size;
        bed = Testbed.startForBenchmark("scale-" + size.nodes());
        bed.kubelet().close();
        bed.controlPlane().stopControllers();
        var limit = Stream.of("operator.resources.limits.memory=" + size.memoryLimitMib() + "Mi");
        bed.install(Stream.concat(limit, values.stream()).toArray(String[]::new));
        if (size.agentSpeed() < 1) {
            bed.apply("""
                    apiVersion: loadline.dev/v1alpha1
                    kind: LoadPolicy
                    metadata: {name: slow-agents}
                    spec: {staleAfter: %ds}
                    """.formatted(Math.round(STALE_AFTER_SECONDS / size.agentSpeed())));
        }
        templates = new PodTemplates(bed.client());
        etcd = new EtcdPods(bed.controlPlane().etcdUrl());
        IntStream.range(0, size.nodes()).parallel().forEach(index -> bed.add(node(index)));
        addPods(podsPerWorkload);
    }

    Testbed bed() {
        return bed;
    }

    ClusterSize size() {
        return size;
    }

    int workloads() {
        return oldestFirstByWorkload.size();
    }

    /** Each node has a steady load of its own, the same in every cluster, and noise on each reading. */
    void startAgents() {
        var simulation = bed.own(new Simulation(
                bed.controlPlane().admin(), node -> podsReported ? podsOn(node) : List.of(), size.agentSpeed()));
        simulation.setPodUse((pod, age) -> new ResourceUsage(0.02, 100L << 20));
        var random = new Random(size.nodes());
        for (int index = 0; index < size.nodes(); index++) {
            FakeNode node = node(index);
            double cpuPercent = random.nextDouble(10, 85);
            double memoryPercent = random.nextDouble(20, 75);
            simulation.start(node, time -> ResourceUsage.percentOf(node, noisy(cpuPercent), noisy(memoryPercent)));
        }
    }

    int labelledNodes() {
        String list = bed.client().raw("/api/v1/nodes?resourceVersion=0&labelSelector=!" + Keys.LOAD);
        return size.nodes()
                - JSON.unmarshal(list, ObjectNode.class).path("items").size();
    }

    /** Whether the agents see the pods on their nodes. */
    void reportPods(boolean reported) {
        podsReported = reported;
    }

    void stopNoise() {
        noisePoints = 0;
    }

    ScalePod oldestPodOf(int workload) {
        return podsOf(workload).getFirst();
    }

    /** Lists are in the order of namespace and name. */
    int lastWorkloadListed() {
        return IntStream.range(0, workloads())
                .mapToObj(this::oldestPodOf)
                .max(Comparator.comparing(pod -> pod.namespace() + "/" + pod.name()))
                .orElseThrow()
                .workload();
    }

    /** The workload's next pod, as its controller submits it. */
    ObjectNode submittedPod(int workload) {
        var pod = tree(new ScalePod(nextPodId, workload, "none"));
        var metadata = pod.withObjectProperty("metadata");
        metadata.remove(List.of("name", "uid", "creationTimestamp"));
        metadata.withObjectProperty("annotations").remove(List.of(Keys.HINT_ID, Keys.PREFERRED_NODES, Keys.REASON));
        pod.withObjectProperty("spec").remove("nodeName");
        pod.remove("status");
        return pod;
    }

    /** One step of a rollout: the workload's next pod runs on that node, and its oldest goes. */
    ScalePod replacePod(int workload, String node, Map<String, String> annotations) {
        ScalePod old = podsOf(workload).removeFirst();
        podsOn(old.node()).removeIf(pod -> pod.getMetadata().getUid().equals(old.uid()));
        ScalePod added = register(workload, node);
        var json = tree(added);
        sizing.accept(json);
        annotations.forEach(json.withObjectProperty("metadata").withObjectProperty("annotations")::put);
        etcd.write(Map.of(added, json.toString()), List.of(old));
        return added;
    }

    /** Opts every namespace in, and rewrites every pod as the webhook and a kubelet that can resize would have left it. */
    void sizePods(Consumer<ObjectNode> edit) {
        sizing = edit;
        List<ScalePod> pods =
                oldestFirstByWorkload.values().stream().flatMap(Deque::stream).toList();
        pods.stream()
                .map(ScalePod::namespace)
                .distinct()
                .forEach(name -> MergePatch.send(
                        bed.client(),
                        "/api/v1/namespaces/" + name,
                        Map.of("metadata", Map.of("labels", Map.of(Keys.SIZING, "enabled")))));
        store(pods, text -> {
            ObjectNode pod = JSON.unmarshal(text, ObjectNode.class);
            edit.accept(pod);
            return pod.toString();
        });
    }

    /** Since the API server started, by its own count, refused writes included. */
    double writesOf(String resource) {
        var metrics = new Metrics(bed.client().raw("/metrics"));
        double writes = Stream.of("POST", "PUT", "PATCH", "APPLY")
                .mapToDouble(verb -> metrics.sum(
                        "apiserver_request_total",
                        "resource=\"%s\"".formatted(resource),
                        "verb=\"%s\"".formatted(verb)))
                .sum();
        if (writes == 0) {
            throw new IllegalStateException("The API server has counted no writes of " + resource);
        }
        return writes;
    }

    @Override
    public void close() {
        bed.close();
    }

    private void addPods(int podsPerWorkload) {
        List<ScalePod> pods = IntStream.range(0, size.pods())
                .mapToObj(id -> register(id / podsPerWorkload, "node-" + id % size.nodes()))
                .toList();
        pods.stream()
                .map(ScalePod::namespace)
                .distinct()
                .forEach(name -> bed.client()
                        .resource(new NamespaceBuilder()
                                .withNewMetadata()
                                .withName(name)
                                .endMetadata()
                                .build())
                        .create());
        store(pods, json -> json);
    }

    private void store(List<ScalePod> pods, UnaryOperator<String> edit) {
        Instant created = Instant.now().minus(Duration.ofHours(1));
        for (int from = 0; from < pods.size(); from += EtcdPods.BATCH) {
            var batch = new HashMap<ScalePod, String>();
            pods.subList(from, Math.min(pods.size(), from + EtcdPods.BATCH))
                    .forEach(pod -> batch.put(pod, edit.apply(templates.json(pod, created))));
            etcd.write(batch, List.of());
        }
        ScalePod last = pods.get(pods.size() - 1);
        String cached = "/api/v1/namespaces/%s/pods/%s?resourceVersion=0".formatted(last.namespace(), last.name());
        Wait.patiently("the API server to cache the pods")
                .until(() -> bed.client().raw(cached), Objects::nonNull);
    }

    private ScalePod register(int workload, String node) {
        var pod = new ScalePod(nextPodId++, workload, node);
        podsOf(workload).addLast(pod);
        podsOn(node).add(pod.forAgent());
        return pod;
    }

    private Deque<ScalePod> podsOf(int workload) {
        return oldestFirstByWorkload.computeIfAbsent(workload, key -> new ArrayDeque<>());
    }

    private List<Pod> podsOn(String node) {
        return podsByNode.computeIfAbsent(node, name -> new CopyOnWriteArrayList<>());
    }

    private ObjectNode tree(ScalePod pod) {
        return JSON.unmarshal(templates.json(pod, Instant.now()), ObjectNode.class);
    }

    private double noisy(double percent) {
        return Math.max(0, percent + noisePoints * ThreadLocalRandom.current().nextGaussian());
    }

    private static FakeNode node(int index) {
        return FakeNode.named("node-" + index)
                .withCores(16 << (index % 3))
                .withMemoryGib(64 << (index % 3))
                .inZone("zone-" + index % 5)
                .withLabel("topology.kubernetes.io/region", "region-1")
                .withLabel("node.kubernetes.io/instance-type", "type-" + index % 3)
                .withLabel("example.com/pool", "pool-" + index % 10)
                .withLabel("example.com/instance-id", UUID.randomUUID().toString());
    }
}
