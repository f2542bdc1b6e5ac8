package dev.loadline.agent.source;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.agent.model.Json;
import dev.loadline.agent.parse.ApiListReader;
import dev.loadline.agent.parse.ApiObjectReader;
import dev.loadline.agent.parse.PodJson;
import dev.loadline.api.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A root's pods.json: the node's pods, as {@code kubectl get pods -o json} prints them. */
public final class PodsFile {
    public static final String NAME = "pods.json";
    private static final long MAX_BYTES = 64L << 20;

    private PodsFile() {}

    /** The pod objects; none if there is no such file. */
    public static List<JsonNode> read(Path root) throws IOException {
        Path file = root.resolve(NAME);
        if (!Files.exists(file)) {
            return List.of();
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException(NAME + " is over 64 MiB; list only this node's pods");
        }
        JsonNode list;
        var pods = new ArrayList<JsonNode>();
        try (JsonParser json = ApiObjectReader.JSON.createParser(file.toFile())) {
            list = ApiListReader.read(json, pod -> {
                if (pod.whole()) {
                    pods.add(pod.tree());
                }
            });
        } catch (JsonProcessingException e) {
            throw new IOException(NAME + " is not JSON, or is cut off", e);
        }
        if ("Pod".equals(list.path("kind").asText())) {
            return List.of(list);
        }
        if (!list.path("items").isArray()) {
            throw new IOException(NAME + " has no items; make it with kubectl get pods -A -o json");
        }
        return pods;
    }

    /** Writes only what the agent uses, so that no environment, command line or image name ends up in a bug report. */
    public static void write(Path root, List<JsonNode> pods) throws IOException {
        ObjectNode list = Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(pods.stream().map(PodsFile::trim).toList());
        Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValue(root.resolve(NAME).toFile(), list);
    }

    private static JsonNode trim(JsonNode original) {
        JsonNode pod = original.deepCopy();
        retain(pod, "metadata", "spec", "status");
        retain(pod.path("metadata"), "uid", "namespace", "name", "labels", "annotations", "ownerReferences");
        retain(pod.at("/metadata/labels"), "pod-template-hash", "rollouts-pod-template-hash");
        retain(pod.at("/metadata/annotations"), PodJson.STATIC_HASH, PodJson.MIRROR, Keys.WORKLOAD, Keys.DETACHED_FROM);
        retain(
                pod.path("spec"),
                "nodeName",
                "overhead",
                "resources",
                "initContainers",
                "containers",
                "ephemeralContainers");
        retain(
                pod.path("status"),
                "phase",
                "resize",
                "resources",
                "qosClass",
                "conditions",
                "initContainerStatuses",
                "containerStatuses",
                "ephemeralContainerStatuses");
        pod.at("/status/conditions")
                .forEach(condition -> retain(condition, "type", "status", "reason", "lastTransitionTime"));
        for (String kind : PodJson.KINDS) {
            pod.at("/spec/" + kind + "s").forEach(container -> retain(container, "name", "resources", "restartPolicy"));
            for (JsonNode status : pod.at("/status/" + kind + "Statuses")) {
                retain(
                        status,
                        "name",
                        "containerID",
                        "restartCount",
                        "state",
                        "lastState",
                        "resources",
                        "allocatedResources");
                Stream.of("state", "lastState")
                        .flatMap(state -> status.path(state).valueStream())
                        .forEach(
                                state -> retain(state, "containerID", "startedAt", "finishedAt", "exitCode", "reason"));
            }
        }
        return pod;
    }

    private static void retain(JsonNode node, String... fields) {
        if (node instanceof ObjectNode object) {
            object.retain(fields);
        }
    }
}
