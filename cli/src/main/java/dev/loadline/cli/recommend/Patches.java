package dev.loadline.cli.recommend;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Workloads;
import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.Words;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.sizing.TemplateChange;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The advice as strategic merge patches: one YAML document for each workload that would change. */
public final class Patches {
    private static final String INDENT = "  ";

    private final Listers listers = new Listers();
    private final Map<String, List<LimitRange>> ranges = new HashMap<>();

    /** Without the HPAs and LimitRanges a patch could do harm, so they must be read. */
    private Patches(Reads reads, @Nullable String namespace) {
        reads.require(
                Kind.AUTOSCALERS.in(namespace),
                object -> listers.autoscalers.put(Json.bind(object, HorizontalPodAutoscaler.class)));
        reads.require(
                Kind.LIMIT_RANGES.in(namespace),
                object -> ranges.computeIfAbsent(Json.namespace(object), absent -> new ArrayList<>())
                        .add(Json.bind(object, LimitRange.class)));
    }

    public static void print(
            List<AdvisedWorkload> workloads, Reads reads, @Nullable String namespace, Terminal terminal) {
        var patches = new Patches(reads, namespace);
        Map<String, AdvisedWorkload> byKey = workloads.stream()
                .collect(Collectors.toMap(AdvisedWorkload::key, each -> each, (first, second) -> first));
        var documents = new HashMap<String, List<String>>();
        for (TemplateKind kind : TemplateKind.among(workloads)) {
            reads.list(
                    kind.listed.in(namespace),
                    object -> Optional.ofNullable(byKey.get(kind.keyOf(object)))
                            .ifPresent(workload ->
                                    documents.put(workload.key(), patches.document(workload, kind, object))),
                    "they get no patch");
        }

        var unchanged = new ArrayList<String>();
        var templateless = new ArrayList<String>();
        for (AdvisedWorkload workload : workloads) {
            List<String> lines = documents.get(workload.key());
            if (lines == null || lines.isEmpty()) {
                (lines == null ? templateless : unchanged).add(workload.name());
            } else {
                lines.forEach(terminal::line);
            }
        }
        if (!unchanged.isEmpty()) {
            reads.note("there is nothing to change yet in %s; without -o patch, the notes say why"
                    .formatted(Words.some(unchanged)));
        }
        if (!templateless.isEmpty()) {
            reads.note(
                    "there is no patch for %s: only a Deployment, StatefulSet, DaemonSet or CronJob that exists gets one"
                            .formatted(Words.some(templateless)));
        }
        terminal.notes(reads.notes());
    }

    /** Empty if nothing changes. */
    private List<String> document(AdvisedWorkload workload, TemplateKind kind, ObjectNode object) {
        PodSpec template = Json.bind(withResourcesAlone(object.withObject(kind.podSpecPath)), PodSpec.class);
        TemplateChange change = TemplateChange.of(
                template,
                workload.containers(),
                listers.autoscalersOf(workload.namespace(), workload.name()),
                ranges.getOrDefault(workload.namespace(), List.of()));
        if (change.requests().isEmpty()) {
            return List.of();
        }
        Duration observed = Collections.min(workload.containers().stream()
                .filter(container -> change.requests().containsKey(container.name()))
                .map(ContainerAdvice::observed)
                .toList());
        var lines = new ArrayList<>(List.of("---", "# Observed for " + Words.age(observed) + "."));
        Workloads.controllerOf(Json.bind(object.path("metadata"), ObjectMeta.class))
                .ifPresent(owner -> lines.add(
                        "# The %s %s controls it, and may undo this.".formatted(owner.getKind(), owner.getName())));
        change.remarks().forEach(remark -> lines.add("# " + remark));
        lines.addAll(List.of(
                "apiVersion: " + kind.apiVersion,
                "kind: " + kind.kind,
                "metadata:",
                INDENT + "name: " + quoted(workload.ownName()),
                INDENT + "namespace: " + quoted(workload.namespace())));
        String indent = "";
        for (String field : kind.podSpecPath.substring(1).split("/", -1)) {
            lines.add(indent + field + ":");
            indent += INDENT;
        }
        addContainers("initContainers", template.getInitContainers(), change, indent, lines);
        addContainers("containers", template.getContainers(), change, indent, lines);
        return lines;
    }

    /**
     * A merge puts the containers that a patch names before the others, and the order of init containers matters. So all in a
     * list are named if one of them changes.
     */
    private static void addContainers(
            String field, List<Container> containers, TemplateChange change, String indent, List<String> lines) {
        if (containers.stream().noneMatch(container -> change.requests().containsKey(container.getName()))) {
            return;
        }
        lines.add(indent + field + ":");
        for (Container container : containers) {
            lines.add(indent + "- name: " + quoted(container.getName()));
            Map<String, Quantity> requests = change.requests().getOrDefault(container.getName(), Map.of());
            if (!requests.isEmpty()) {
                lines.add(indent + INDENT + "resources:");
                lines.add(indent + INDENT.repeat(2) + "requests:");
                requests.forEach((resource, amount) -> lines.add(indent + INDENT.repeat(3) + resource + ": " + amount));
            }
        }
    }

    /** The rest of a template is most of the time that it takes to read. */
    private static ObjectNode withResourcesAlone(ObjectNode podSpec) {
        podSpec.retain("containers", "initContainers", "resources");
        for (String list : List.of("containers", "initContainers")) {
            podSpec.path(list)
                    .forEach(container -> ((ObjectNode) container).retain("name", "resources", "restartPolicy"));
        }
        return podSpec;
    }

    /** A name such as no or 1e3 would not stay text. */
    private static String quoted(String name) {
        return JsonNodeFactory.instance.textNode(name).toString();
    }
}
