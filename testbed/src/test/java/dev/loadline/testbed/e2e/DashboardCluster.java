package dev.loadline.testbed.e2e;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The nodes and pods that {@link DashboardAnswersIT} looks at. Each node has 8 cores and 32 GiB. */
record DashboardCluster(Testbed bed) {
    static final String LONG_NAME =
            "gke-production-europe-west4-highmem-preemptible-pool-7f3a9c1e-x2kq.c.example-platform-project.internal";

    /** Call before the operator starts, so that it finds one node stale already. */
    void addNodes() {
        for (String name : List.of("ci-1", "db-1", "web-1", "web-2", "trial", "strict", "silent")) {
            bed.add(FakeNode.named(name));
        }
        bed.add(FakeNode.named(LONG_NAME).withLabel("kubernetes.io/hostname", "long"));
        policy("trial", "dryRun: true");
        policy("strict", "guards: {memory: {action: Evict}}");
        policy("db-1", "guards: {memory: {action: Report}}");
        for (String name : List.of("web-1", "web-2", "trial", "strict", LONG_NAME)) {
            report(name, 20, 30, "");
        }
        report("db-1", 60, 30, "");
        report("ci-1", 70, 40, "");
        String then =
                Instant.now().minusSeconds(600).truncatedTo(ChronoUnit.SECONDS).toString();
        bed.stats().writeOnce("silent", status("silent", 99, 99, """
                sampledAt: "%1$s"
                assessment: {load: unknown, cpu: unknown, memory: unknown, overloaded: false, tainted: false,
                             policy: default, since: "%1$s", staleSample: "%1$s", message: "levels are unknown"}
                """.formatted(then)));
    }

    /** {@code more} is YAML, and is added to the status. */
    void report(String node, int cpuPercent, int memoryPercent, String more) {
        bed.stats().report(node, status(node, cpuPercent, memoryPercent, more));
    }

    void breach(Pod pod) {
        var meta = pod.getMetadata();
        report(pod.getSpec().getNodeName(), 60, 30, """
                breaches: [{namespace: %s, pod: %s, uid: "%s", container: app, reason: ExceededShareSize,
                            used: 300Mi, allowed: 200Mi, since: "2026-01-05T09:59:00Z"}]
                """.formatted(meta.getNamespace(), meta.getName(), meta.getUid()));
    }

    /** Gives its first pod. The name is also its label {@code app}. */
    Pod deploy(String kind, String name, String node, String requests) {
        bed.apply("""
                apiVersion: apps/v1
                kind: %1$s
                metadata: {name: %2$s, namespace: shop}
                spec:
                  selector: {matchLabels: {app: %2$s}}
                  template:
                    metadata: {labels: {app: %2$s}}
                    spec:
                      nodeSelector: {kubernetes.io/hostname: %3$s}
                      containers: [{name: app, image: none, resources: {requests: {%4$s}}}]
                """.formatted(kind, name, node, requests));
        return running(name, 1).get(0);
    }

    /** A Deployment with one pod on each of so many new nodes, and the rest on the first, NAME-0. Each requests 100m. */
    void spread(String name, int nodes, int pods) {
        IntStream.range(0, nodes)
                .forEach(i -> bed.add(FakeNode.named(name + "-" + i).withLabel("pool", name)));
        bed.apply("""
   apiVersion: apps/v1
   kind: Deployment
   metadata: {name: %1$s, namespace: shop}
   spec:
     replicas: %2$d
     selector: {matchLabels: {app: %1$s}}
     template:
       metadata: {labels: {app: %1$s}}
       spec: {schedulerName: none, containers: [{name: app, image: none, resources: {requests: {cpu: 100m}}}]}
   """.formatted(name, pods));
        var waiting = bed.client().pods().inNamespace("shop").withLabel("app", name);
        List<Pod> made = Wait.patiently("the pods of " + name)
                .until(() -> waiting.list().getItems(), found -> found.size() == pods);
        bed.kubectl()
                .pipe(
                        IntStream.range(0, pods)
                                .mapToObj(i ->
                                        "---\n{apiVersion: v1, kind: Binding, metadata: {name: %s, namespace: shop}, target: {name: %s-%d}}\n"
                                                .formatted(
                                                        made.get(i)
                                                                .getMetadata()
                                                                .getName(),
                                                        name,
                                                        i < nodes ? i : 0))
                                .collect(Collectors.joining()),
                        "create",
                        "--filename=-");
        running(name, pods);
    }

    /** A guard spares a Deployment's last Ready pod. */
    void addReplica(String name) {
        bed.client().apps().deployments().inNamespace("shop").withName(name).scale(2);
        running(name, 2);
    }

    /** Overloads the node {@code mover} with two replicas, one of which would do better on {@code spare}. */
    void overloadWithMovablePods() {
        bed.add(FakeNode.named("mover").withLabel("pool", "moving"));
        policy("mover", "rebalance: {action: Report, after: 1s}");
        bed.apply("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: api, namespace: shop}
                spec:
                  replicas: 2
                  selector: {matchLabels: {app: api}}
                  template:
                    metadata: {labels: {app: api, loadline.dev/hints: enabled}}
                    spec: {nodeSelector: {pool: moving}, containers: [{name: app, image: none}]}
                """);
        String listed = running("api", 2).stream()
                .map(pod -> "{namespace: shop, name: %s, cpu: \"2\", memory: 1Gi}"
                        .formatted(pod.getMetadata().getName()))
                .collect(Collectors.joining(", ", "pods: [", "]"));
        bed.add(FakeNode.named("spare").withLabel("pool", "moving"));
        report("spare", 10, 10, "");
        report("mover", 95, 30, listed);
    }

    /** Opted in, and for that node alone. */
    private static String hintedPod(String name, String node) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, namespace: shop, labels: {loadline.dev/hints: enabled}}
                spec: {nodeSelector: {kubernetes.io/hostname: %s}, containers: [{name: app, image: none}]}
                """.formatted(name, node);
    }

    void addHinted(String name, String node) {
        String pod = hintedPod(name, node);
        Wait.patiently("the webhook to answer")
                .until(() -> bed.kubectl()
                        .pipe(pod, "create", "--filename=-", "--dry-run=server", "--output=yaml")
                        .contains("Prefers " + node));
        bed.apply(pod);
    }

    /** Pods that no scheduler takes, each with a reason for the list of decisions. */
    void addWaiting(String namespace, String prefix, int count) {
        bed.apply(IntStream.range(0, count)
                .mapToObj(i -> """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s-%d, namespace: %s, annotations: {loadline.dev/reason: "No hint: a test."}}
                spec: {schedulerName: none, containers: [{name: app, image: none}]}
                """.formatted(prefix, i, namespace))
                .collect(Collectors.joining("---\n")));
    }

    private List<Pod> running(String app, int count) {
        var pods = bed.client().pods().inNamespace("shop").withLabel("app", app).withField("status.phase", "Running");
        return Wait.patiently("the pods of " + app).until(() -> pods.list().getItems(), found -> found.size() == count);
    }

    private void policy(String node, String field) {
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: %1$s}
                spec: {nodeSelector: {matchLabels: {kubernetes.io/hostname: %1$s}}, %2$s}
                """.formatted(node, field));
    }

    private Map<String, Object> status(String node, int cpuPercent, int memoryPercent, String more) {
        var status = RawStats.status(FakeNode.named(node), cpuPercent, memoryPercent);
        Map<?, ?> added = bed.client()
                .getKubernetesSerialization()
                .unmarshal("requested: {cpu: \"2\", memory: 8Gi}\n" + more, Map.class);
        added.forEach((key, value) -> status.put(key.toString(), value));
        return status;
    }
}
