package dev.loadline.testbed.sim;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.PastEviction;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Nodes of 100 cores, so that a core is a percent, whose stats follow the pods on them. A pool named P has the node P, on
 * which all its pods start, and perhaps P-cool.
 */
public final class MovesCluster implements AutoCloseable {
    private static final String CORES = "example.com/cores";

    private final Testbed bed;
    private final Map<String, Integer> hostCores = new ConcurrentHashMap<>();
    private final Map<String, List<?>> breaches = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Object>> written = new HashMap<>();
    private final ScheduledExecutorService agents = DaemonThreads.every(Duration.ofMillis(500), "agents", this::report);
    private final List<String> manifests = new ArrayList<>();
    private final Map<String, Evicted> evicted = new ConcurrentHashMap<>();
    private final Map<String, App> starting = new HashMap<>();

    public record Evicted(String pool, String app) {}

    /** A workload. The last three are entries of YAML flow mappings in its template, each ending in a comma. */
    public record App(
            String kind, String namespace, int replicas, int cores, String labels, String annotations, String spec) {
        public static App using(int cores) {
            return new App("Deployment", "shop", 2, cores, "", "", "");
        }

        public App kind(String other) {
            return new App(other, namespace, replicas, cores, labels, annotations, spec);
        }

        public App in(String other) {
            return new App(kind, other, replicas, cores, labels, annotations, spec);
        }

        public App replicas(int count) {
            return new App(kind, namespace, count, cores, labels, annotations, spec);
        }

        public App label(String entry) {
            return new App(kind, namespace, replicas, cores, entry + ",", annotations, spec);
        }

        public App annotation(String entry) {
            return new App(kind, namespace, replicas, cores, labels, entry + ",", spec);
        }

        public App spec(String entry) {
            return new App(kind, namespace, replicas, cores, labels, annotations, entry + ",");
        }
    }

    public MovesCluster(Testbed bed) {
        this.bed = bed;
        bed.own(bed.client().pods().inAnyNamespace().withLabel("pool").inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {}

            @Override
            public void onUpdate(Pod before, Pod pod) {
                if (pod.isMarkedForDeletion()) {
                    onDelete(pod, false);
                }
            }

            @Override
            public void onDelete(Pod pod, boolean finalStateUnknown) {
                var labels = pod.getMetadata().getLabels();
                evicted.putIfAbsent(
                        pod.getMetadata().getUid(),
                        new Evicted(labels.getOrDefault("pool", ""), labels.getOrDefault("app", "")));
            }
        }));
    }

    /** Its policy is the one that selects {@code rules: RULES}. */
    public void addPool(String pool, String rules) {
        bed.add(fake(pool).withLabel("pool", pool).withLabel("rules", rules).inZone("a"));
    }

    public void addCoolNode(String pool, String rules, String zone, int percent) {
        bed.add(fake(pool + "-cool")
                .withLabel("pool", pool)
                .withLabel("rules", rules)
                .inZone(zone));
        hostCores.put(pool + "-cool", percent);
    }

    /** It starts with {@link #startApps}. */
    public void addApp(String pool, String name, App app) {
        starting.put(name, app);
        boolean job = app.kind().equals("Job");
        String count = job
                ? "parallelism: " + app.replicas()
                : "replicas: %d, selector: {matchLabels: {app: %s}}".formatted(app.replicas(), name);
        manifests.add("""
                apiVersion: %s/v1
                kind: %s
                metadata: {name: %s, namespace: %s}
                spec: {%s, template: {
                  metadata: {labels: {%s app: %s, pool: %s}, annotations: {%s %s: "%d"}},
                  spec: {%s restartPolicy: %s, nodeSelector: {pool: %s},
                    containers: [{name: app, image: none, resources: {requests: {cpu: 100m}}}]}}}
                """.formatted(
                        job ? "batch" : "apps",
                        app.kind(),
                        name,
                        app.namespace(),
                        count,
                        app.labels(),
                        name,
                        pool,
                        app.annotations(),
                        CORES,
                        app.cores(),
                        app.spec(),
                        job ? "Never" : "Always",
                        pool));
    }

    /** A policy for the pools with that name for their rules, which moves pods after two seconds. */
    public static String policy(String name, String rebalance, String fields) {
        return """
         ---
         apiVersion: loadline.dev/v1alpha1
         kind: LoadPolicy
         metadata: {name: %1$s}
         spec: {nodeSelector: {matchLabels: {rules: %1$s}}, rebalance: {action: Evict, after: 2s, %2$s}, %3$s}
         """.formatted(name, rebalance, fields);
    }

    /** Returns once all their pods are Ready. */
    public void startApps() {
        bed.apply(String.join("---\n", manifests));
        var pods = bed.client()
                .pods()
                .inAnyNamespace()
                .withLabelIn("app", starting.keySet().toArray(String[]::new))
                .withField("status.phase", "Running");
        int count = starting.values().stream().mapToInt(App::replicas).sum();
        Wait.patiently(count + " running pods")
                .until(() -> pods.list().getItems().size() == count);
        manifests.clear();
        starting.clear();
    }

    /** The node's agent writes no more. */
    public synchronized void silence(String node) {
        hostCores.remove(node);
        bed.stats().silence(node);
    }

    /** A host process takes what the node's pods leave of that load. */
    public void load(String node, int percent) {
        hostCores.put(node, Math.max(0, percent - podCores(node)));
    }

    public void breach(String node, Pod pod) {
        var meta = pod.getMetadata();
        breaches.put(
                node,
                List.of(Map.of(
                        "namespace",
                        meta.getNamespace(),
                        "pod",
                        meta.getName(),
                        "uid",
                        meta.getUid(),
                        "container",
                        "app",
                        "reason",
                        "ExceededShareSize",
                        "used",
                        "300Mi",
                        "allowed",
                        "200Mi",
                        "since",
                        "2026-01-05T09:59:00Z")));
        report();
    }

    /** Saves waiting for the heartbeats. */
    public synchronized void reportAgain() {
        written.clear();
    }

    /** What its agent would report at that load. */
    public Map<String, Object> status(String node, int percent) {
        Map<String, Object> status = RawStats.status(fake(node), Math.min(100, percent), 10);
        status.put(
                "pods",
                podsOn(node).stream()
                        .map(pod -> Map.of(
                                "namespace",
                                pod.getMetadata().getNamespace(),
                                "name",
                                pod.getMetadata().getName(),
                                "cpu",
                                Integer.toString(cores(pod)),
                                "memory",
                                "10Mi"))
                        .toList());
        status.put("breaches", breaches.getOrDefault(node, List.of()));
        return status;
    }

    /** Those of the pools, by name. */
    public List<Pod> podsOn(String node) {
        return bed.kubelet().podsOn(node).stream()
                .filter(pod -> cores(pod) > 0 && !pod.isMarkedForDeletion())
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                .toList();
    }

    /** The pods that a watch has seen go, whoever took them. */
    public List<Evicted> evicted() {
        return List.copyOf(evicted.values());
    }

    public List<String> appsEvictedIn(String pool) {
        return evicted().stream()
                .filter(pod -> pod.pool().equals(pool))
                .map(Evicted::app)
                .toList();
    }

    public List<PastEviction> stored(String node) {
        var stats =
                bed.client().resources(NodeResourceStats.class).withName(node).get();
        return stats == null || stats.getStatus() == null || stats.getStatus().evictions == null
                ? List.of()
                : stats.getStatus().evictions;
    }

    public PastEviction awaitMove(String node, String outcome) {
        return Wait.patiently("a move from %s that is %s".formatted(node, outcome))
                .pollInterval(Duration.ofMillis(100))
                .until(
                        () -> stored(node).stream()
                                .filter(past -> past.move != null && outcome.equals(past.move.outcome))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Those about a node, about a pod of the Deployment that is named after it, or about a move from it. */
    public List<String> events(String node, String reason) {
        return bed.client().v1().events().inAnyNamespace().withField("reason", reason).list().getItems().stream()
                .filter(event -> event.getInvolvedObject().getName().matches(node + "(-[0-9a-z]+-[0-9a-z]{5})?")
                        || event.getMessage().contains(" from %s (".formatted(node)))
                .map(Event::getMessage)
                .toList();
    }

    public void awaitEvent(String node, String reason, String words) {
        Wait.patiently("%s about %s, with %s".formatted(reason, node, words))
                .until(
                        () -> events(node, reason),
                        messages -> messages.stream().anyMatch(message -> message.contains(words)));
    }

    @Override
    public void close() {
        agents.shutdownNow();
    }

    private synchronized void report() {
        hostCores.forEach((node, host) -> {
            Map<String, Object> status = status(node, host + podCores(node));
            if (!status.equals(written.get(node))) {
                bed.stats().report(node, status);
                written.put(node, status);
            }
        });
    }

    private int podCores(String node) {
        return podsOn(node).stream().mapToInt(MovesCluster::cores).sum();
    }

    private static int cores(Pod pod) {
        return Integer.parseInt(pod.getMetadata().getAnnotations().getOrDefault(CORES, "0"));
    }

    private static FakeNode fake(String name) {
        return FakeNode.named(name).withCores(100);
    }
}
