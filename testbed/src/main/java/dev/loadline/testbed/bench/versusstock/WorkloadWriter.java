package dev.loadline.testbed.bench.versusstock;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.Owner;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.cluster.MergePatch;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Creates, scales and deletes the workloads of one run, as their users would, and notes each call that is refused. */
final class WorkloadWriter {
    /** The owner of pods that an operator would make. */
    static final String CUSTOM_OWNER_DEFINITION = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: podsets.testbed.example}
            spec:
              group: testbed.example
              scope: Namespaced
              names: {kind: PodSet, plural: podsets}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
            """;

    private static final Kind POD = new Kind("v1", "Pod", "pods");
    private static final Kind SERVICE = new Kind("v1", "Service", "services");
    private static final Kind REPLICA_SET = new Kind("apps/v1", "ReplicaSet", "replicasets");
    private static final Kind CRON_JOB = new Kind("batch/v1", "CronJob", "cronjobs");

    /** A CronJob names each Job after the minute that it was due. */
    private static final String CRON_RUN = "-29000000";

    /** With its key, this leaves under 100 bytes of the 256 KiB that a pod's annotations may have. */
    private static final String HUGE_ANNOTATION = "x".repeat(256 * 1024 - 100);

    private record Kind(String apiVersion, String kind, String plural) {}

    private final KubernetesClient client;
    private final String namespace;
    private final PodTemplates templates;
    private final Map<Workload, Integer> replicas = new HashMap<>();
    private final Set<Workload> revised = new HashSet<>();
    private final Map<String, Map<String, ?>> customOwners = new HashMap<>();
    private final List<String> controllers = new ArrayList<>();
    private final Map<String, String> failedCalls = new TreeMap<>();

    WorkloadWriter(KubernetesClient client, String namespace, PodTemplates templates) {
        this.client = client;
        this.namespace = namespace;
        this.templates = templates;
    }

    /** How many pods each workload that has arrived should have. */
    Map<Workload, Integer> replicas() {
        return replicas;
    }

    Map<String, String> failedCalls() {
        return failedCalls;
    }

    /** Creates what exists before a workload's pods do: its Service and its custom owner. */
    void prepare(Workload workload) {
        if (workload.owner() == Owner.CUSTOM_BEHIND_SERVICE) {
            var spec = Map.of("clusterIP", "None", "selector", PodTemplates.selector(workload));
            create(SERVICE, Map.of("name", workload.name()), spec);
        }
        if (workload.owner() == Owner.CUSTOM || workload.owner() == Owner.CUSTOM_BEHIND_SERVICE) {
            customOwners.put(workload.name(), createOwner(kindOf(workload), workload, Map.of()));
        }
    }

    void createPod(String name, Map<String, Object> spec) {
        create(POD, Map.of("name", name), spec);
    }

    void carryOut(Case.Arrival arrival) {
        Workload workload = arrival.workload();
        switch (arrival.event()) {
            case SCALED ->
                scale(
                        arrival.version(),
                        arrival.replicas(),
                        Objects.requireNonNullElse(replicas.put(workload, arrival.replicas()), 0));
            case ROLLED -> {
                revised.add(workload);
                MergePatch.send(
                        client,
                        controllerPath(workload),
                        Map.of("spec", Map.of("template", templates.revision(workload))));
            }
            case RECREATED -> recreate(workload);
            case USE_CHANGED -> {}
        }
    }

    /** The Deployments whose pods should be of their second template. */
    Set<Workload> revised() {
        return revised;
    }

    private void recreate(Workload workload) {
        String selector = "?labelSelector=" + PodTemplates.WORKLOAD + "%3D" + workload.name();
        client.raw(controllerPath(workload), "DELETE", Map.of("propagationPolicy", "Background"));
        client.raw(path(REPLICA_SET) + selector, "DELETE", Map.of());
        client.raw(path(POD) + selector, "DELETE", Map.of("gracePeriodSeconds", 0));
        revised.add(workload);
        create(
                kindOf(workload),
                Map.of("name", workload.name()),
                Map.of(
                        "replicas",
                        workload.replicas(),
                        "selector",
                        Map.of("matchLabels", PodTemplates.selector(workload)),
                        "template",
                        templates.revision(workload)));
    }

    /** Creates the workload, or scales it up. */
    private void scale(Workload workload, int count, int before) {
        if (!workload.owner().isBuiltIn()) {
            for (int number = before; number < count; number++) {
                writePod("Creating", workload, number);
            }
        } else if (before == 0) {
            createController(workload, count);
        } else {
            String field = isJob(workload) ? "parallelism" : "replicas";
            MergePatch.send(client, controllerPath(workload), Map.of("spec", Map.of(field, count)));
        }
    }

    /** Applies a bare workload's first pod once more, unchanged, as a GitOps tool does. */
    void applyAgain(Workload workload) {
        if (workload.owner() == Owner.NONE) {
            writePod("Applying again", workload, 0);
        }
    }

    /** The controllers go first, so that no pod is replaced. */
    void deleteAll() {
        controllers.forEach(path -> client.raw(path, "DELETE", Map.of("propagationPolicy", "Background")));
        controllers.clear();
        // A Deployment's ReplicaSet would outlive it, since no garbage collector runs.
        client.raw(path(REPLICA_SET), "DELETE", Map.of());
        client.raw(path(POD), "DELETE", Map.of("gracePeriodSeconds", 0));
    }

    private void writePod(String action, Workload workload, int number) {
        String name = workload.name() + "-" + number;
        var metadata = new HashMap<String, Object>(
                Map.of("name", name, "namespace", namespace, "labels", templates.labels(workload)));
        if (workload.quirk() == Workload.Quirk.HUGE_ANNOTATIONS && number == 0) {
            metadata.put("annotations", Map.of("notes", HUGE_ANNOTATION));
        }
        try {
            Map<String, ?> owner = customOwners.get(workload.name());
            if (owner == null) {
                var pod = object(POD, metadata, templates.spec(workload));
                client.resource(client.getKubernetesSerialization().convertValue(pod, Pod.class))
                        .serverSideApply();
            } else {
                metadata.put("ownerReferences", List.of(owner));
                create(POD, metadata, templates.spec(workload));
            }
        } catch (KubernetesClientException e) {
            failedCalls.put(
                    action + " " + name,
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private void createController(Workload workload, int count) {
        Map<String, Object> pod = templates.spec(workload);
        var template = Map.of("metadata", Map.of("labels", templates.labels(workload)), "spec", pod);
        var metadata = new HashMap<String, Object>(Map.of("name", controllerName(workload)));
        var spec = new HashMap<String, Object>(Map.of("template", template));
        Map<String, String> selector = PodTemplates.selector(workload);
        switch (workload.owner()) {
            case JOB, CRON_JOB -> {
                pod.put("restartPolicy", "Never");
                spec.putAll(Map.of("parallelism", count, "backoffLimit", 1000));
            }
            case REPLICATION_CONTROLLER -> spec.putAll(Map.of("replicas", count, "selector", selector));
            case DAEMON_SET -> spec.put("selector", Map.of("matchLabels", selector));
            default -> spec.putAll(Map.of("replicas", count, "selector", Map.of("matchLabels", selector)));
        }
        if (workload.owner() == Owner.CRON_JOB) {
            // A schedule cannot run on a faster clock, so the Job is made here as the CronJob would make it.
            var cron = Map.of("schedule", "@daily", "suspend", true, "jobTemplate", Map.of("spec", spec));
            metadata.put("ownerReferences", List.of(createOwner(CRON_JOB, workload, cron)));
        }
        create(kindOf(workload), metadata, spec);
        controllers.add(controllerPath(workload));
    }

    /** Returns the reference that its dependents carry. */
    private Map<String, ?> createOwner(Kind kind, Workload workload, Map<String, ?> spec) {
        String created = create(kind, Map.of("name", workload.name()), spec);
        String uid = client.getKubernetesSerialization()
                .unmarshal(created, JsonNode.class)
                .at("/metadata/uid")
                .asText();
        return Map.of(
                "apiVersion",
                kind.apiVersion(),
                "kind",
                kind.kind(),
                "name",
                workload.name(),
                "uid",
                uid,
                "controller",
                true);
    }

    private String create(Kind kind, Map<String, ?> metadata, Map<String, ?> spec) {
        return client.raw(path(kind), "POST", object(kind, metadata, spec));
    }

    private String controllerPath(Workload workload) {
        return path(kindOf(workload)) + "/" + controllerName(workload);
    }

    private String path(Kind kind) {
        String root = kind.apiVersion().equals("v1") ? "api" : "apis";
        return "/%s/%s/namespaces/%s/%s".formatted(root, kind.apiVersion(), namespace, kind.plural());
    }

    private static Map<String, ?> object(Kind kind, Map<String, ?> metadata, Map<String, ?> spec) {
        return Map.of("apiVersion", kind.apiVersion(), "kind", kind.kind(), "metadata", metadata, "spec", spec);
    }

    private static String controllerName(Workload workload) {
        return workload.name() + (workload.owner() == Owner.CRON_JOB ? CRON_RUN : "");
    }

    private static boolean isJob(Workload workload) {
        return workload.owner() == Owner.JOB || workload.owner() == Owner.CRON_JOB;
    }

    private static Kind kindOf(Workload workload) {
        return switch (workload.owner()) {
            case DEPLOYMENT -> new Kind("apps/v1", "Deployment", "deployments");
            case REPLICA_SET -> REPLICA_SET;
            case STATEFUL_SET -> new Kind("apps/v1", "StatefulSet", "statefulsets");
            case DAEMON_SET -> new Kind("apps/v1", "DaemonSet", "daemonsets");
            case REPLICATION_CONTROLLER -> new Kind("v1", "ReplicationController", "replicationcontrollers");
            case JOB, CRON_JOB -> new Kind("batch/v1", "Job", "jobs");
            case CUSTOM, CUSTOM_BEHIND_SERVICE -> new Kind("testbed.example/v1", "PodSet", "podsets");
            case NONE -> POD;
        };
    }
}
