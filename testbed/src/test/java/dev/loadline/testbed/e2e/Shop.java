package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes pods and workloads in one namespace, and waits for the scheduler to place them. */
final class Shop {
    static final String ZONE = "topology.kubernetes.io/zone";

    /** A starved machine must not make a test fail open. */
    static final String PATIENT_WEBHOOK = "webhook.timeoutSeconds=20";

    private final Testbed bed;
    private final String namespace;

    Shop(Testbed bed, String namespace, boolean optedIn) {
        this.bed = bed;
        this.namespace = namespace;
        bed.addNamespace(namespace, optedIn ? Map.of(Keys.HINTS, "enabled") : Map.of());
    }

    /** The YAML of a pod, or of a template, labelled with its app. The fields join its metadata and spec. */
    static String template(String app, String metadata, String spec) {
        String containers = spec.contains("containers:") ? "" : "containers: [{name: main, image: none}], ";
        return "metadata: {labels: {app: %s}, %s}, spec: {%s%s}".formatted(app, metadata, containers, spec);
    }

    /** The pod as it was stored, which the scheduler may not have seen yet. */
    Pod createPod(String name, String annotations, String spec) {
        return bed.client().resource(draft(name, annotations, spec)).create();
    }

    /** A plain pod as the API server would store it. */
    Pod trial() {
        return bed.client().resource(draft("trial", "", "")).dryRun().create();
    }

    Pod draft(String name, String annotations, String spec) {
        String yaml = "---\n{apiVersion: v1, kind: Pod, %s}"
                .formatted(template(name, "name: %s, annotations: {%s}".formatted(name, annotations), spec));
        Pod pod = bed.client().getKubernetesSerialization().unmarshal(yaml, Pod.class);
        pod.getMetadata().setNamespace(namespace);
        return pod;
    }

    Pod pod(String name) {
        return bed.client().pods().inNamespace(namespace).withName(name).require();
    }

    /** Makes a Deployment or StatefulSet, and returns its pods once they are all bound. */
    List<Pod> run(String kind, String name, int replicas, String podSpec, String moreSpec) {
        bed.apply("""
                apiVersion: apps/v1
                kind: %1$s
                metadata: {name: %2$s, namespace: %3$s}
                spec: {replicas: %4$d, selector: {matchLabels: {app: %2$s}}, template: {%5$s}, %6$s}
                """.formatted(kind, name, namespace, replicas, template(name, "", podSpec), moreSpec));
        return bound(name, replicas);
    }

    List<Pod> deploy(String name, int replicas, String podSpec) {
        return run("Deployment", name, replicas, podSpec, "");
    }

    List<Pod> job(String name, int pods, String podSpec) {
        bed.apply("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: %s, namespace: %s}
                spec: {parallelism: %d, template: {%s}}
                """.formatted(name, namespace, pods, template(name, "", "restartPolicy: Never, " + podSpec)));
        return bound(name, pods);
    }

    List<Pod> bound(String app, int count) {
        var pods =
                bed.client().pods().inNamespace(namespace).withLabel("app", app).withoutField("spec.nodeName", "");
        return Wait.patiently(count + " pods of " + app + " to be bound")
                .until(() -> pods.list().getItems(), bound -> bound.size() == count);
    }

    /** Waits until the webhook has caught up with the nodes and their stats: a trial pod's reason holds these words. */
    void awaitReason(String words) {
        awaitReason("", words);
    }

    /** The same for a trial pod with this spec. */
    void awaitReason(String spec, String words) {
        var trial = bed.client().resource(draft("trial", "", spec)).dryRun();
        Wait.patiently("a reason with " + words)
                .untilAsserted(() -> assertThat(reason(trial.create())).contains(words));
    }

    void awaitLabelled(Collection<String> nodes) {
        nodes.forEach(name -> Wait.patiently(name + "'s label")
                .until(() -> bed.node(name).getMetadata().getLabels().containsKey(Keys.NODE)));
    }

    static String reason(Pod pod) {
        return pod.getMetadata().getAnnotations().getOrDefault(Keys.REASON, "");
    }

    static List<String> hinted(Pod pod) {
        String nodes = pod.getMetadata().getAnnotations().get(Keys.PREFERRED_NODES);
        return nodes == null ? List.of() : List.of(nodes.split(","));
    }

    /** Every node that one of Loadline's terms names. */
    static Set<String> steeredTo(Pod pod) {
        return Stream.ofNullable(pod.getSpec().getAffinity())
                .flatMap(affinity -> Stream.ofNullable(affinity.getNodeAffinity()))
                .flatMap(affinity -> affinity.getPreferredDuringSchedulingIgnoredDuringExecution().stream())
                .flatMap(term -> term.getPreference().getMatchExpressions().stream())
                .filter(expression -> expression.getKey().equals(Keys.NODE))
                .flatMap(expression -> expression.getValues().stream())
                .collect(Collectors.toSet());
    }
}
