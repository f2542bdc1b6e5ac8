package dev.loadline.agent.parse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodStage;
import dev.loadline.api.Workloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes from a pod object what the agent needs. Anything odd in it is absent. */
public final class PodJson {
    public static final String STATIC_HASH = "kubernetes.io/config.hash";
    public static final String MIRROR = "kubernetes.io/config.mirror";
    public static final List<String> KINDS = List.of("initContainer", "container", "ephemeralContainer");

    /** Labels are kept for every pod of the node, so they are bounded. A pod with more is nobody's exporter. */
    private static final int MAX_LABELS = 200;

    private PodJson() {}

    public static @Nullable PodInfo parse(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String uid = metadata.path("uid").textValue();
        if (uid == null) {
            return null;
        }
        JsonNode status = pod.path("status");
        var containers = new ArrayList<PodInfo.Container>();
        int running = 0;
        boolean down = false;
        for (String kind : KINDS) {
            for (JsonNode container : status.path(kind + "Statuses")) {
                addLives(pod, container, namesake(pod.path("spec").path(kind + "s"), container), containers);
                running += "container".equals(kind) && container.path("state").has("running") ? 1 : 0;
                down |= !"ephemeralContainer".equals(kind) && isDown(container);
            }
        }
        String phase = status.path("phase").asText();
        boolean ended = "Succeeded".equals(phase) || "Failed".equals(phase);
        PodIdentity identity = identity(uid, metadata, pod.path("spec"));
        JsonNode annotations = metadata.path("annotations");
        String hash = annotations
                .path(annotations.has(STATIC_HASH) ? STATIC_HASH : MIRROR)
                .textValue();
        return new PodInfo(
                identity,
                hash,
                pod.at("/spec/nodeName").textValue(),
                status.path("qosClass").textValue(),
                ended,
                ended
                        ? PodStage.RUNNING
                        : stage(down, running < pod.at("/spec/containers").size()),
                PodResources.ofPod(pod),
                List.copyOf(containers),
                ended ? null : endpoint(pod, metadata));
    }

    private static PodStage stage(boolean down, boolean waiting) {
        if (down) {
            return PodStage.DOWN;
        }
        return waiting ? PodStage.WAITING : PodStage.RUNNING;
    }

    private static boolean isDown(JsonNode status) {
        return status.path("state").has("waiting")
                ? status.path("lastState").has("terminated")
                : status.at("/state/terminated/exitCode").asInt() != 0;
    }

    private static PodInfo.@Nullable Endpoint endpoint(JsonNode pod, JsonNode metadata) {
        String address = pod.at("/status/podIP").asText("");
        if (address.isEmpty() || metadata.path("labels").size() > MAX_LABELS) {
            return null;
        }
        var labels = new HashMap<String, String>();
        metadata.path("labels")
                .properties()
                .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
        boolean ready = !condition(pod, "Ready").isMissingNode();
        return new PodInfo.Endpoint(address, Map.copyOf(labels), ready, metadata.hasNonNull("deletionTimestamp"));
    }

    private static void addLives(JsonNode pod, JsonNode status, JsonNode spec, List<PodInfo.Container> lives) {
        String name = status.path("name").asText();
        PodInfo.Resources resources = PodResources.of(spec, status);
        int restarts = status.path("restartCount").asInt();
        JsonNode previous = status.at("/lastState/terminated");
        String previousId = id(previous);
        String id = id(status);
        // While a container waits to restart, its status still bears the id of its last life.
        boolean waiting = previousId != null && previousId.equals(id);
        if (previousId != null) {
            lives.add(life(pod, previousId, name, resources, previous, restarts == (waiting ? 0 : 1)));
        }
        if (id != null && !waiting) {
            JsonNode state = status.path("state");
            lives.add(life(
                    pod,
                    id,
                    name,
                    resources,
                    state.path(state.has("terminated") ? "terminated" : "running"),
                    restarts == 0));
        }
    }

    private static PodInfo.Container life(
            JsonNode pod, String id, String name, PodInfo.Resources resources, JsonNode state, boolean first) {
        Instant started = time(state.path("startedAt"));
        PodInfo.Exit exit = state.has("exitCode") || state.has("finishedAt")
                ? new PodInfo.Exit(
                        time(state.path("finishedAt")),
                        state.path("exitCode").isInt() ? state.path("exitCode").intValue() : null,
                        "OOMKilled".equals(state.path("reason").asText()))
                : null;
        // The time from scheduling to a restart says nothing of how long a launch takes.
        return new PodInfo.Container(
                id,
                name,
                resources,
                started,
                first ? secondsSince(pod, "PodScheduled", started) : null,
                first ? secondsSince(pod, "PodReadyToStartContainers", started) : null,
                exit);
    }

    /** The kubelet can stamp a condition after the container has started; then the time is not known. */
    private static @Nullable Double secondsSince(JsonNode pod, String conditionType, @Nullable Instant started) {
        Instant since = time(condition(pod, conditionType).path("lastTransitionTime"));
        return since == null || started == null || started.isBefore(since)
                ? null
                : (double) ChronoUnit.SECONDS.between(since, started);
    }

    /** A missing node unless that condition is true. */
    static JsonNode condition(JsonNode pod, String type) {
        for (JsonNode condition : pod.at("/status/conditions")) {
            if (type.equals(condition.path("type").asText())
                    && "True".equals(condition.path("status").asText())) {
                return condition;
            }
        }
        return Json.MAPPER.missingNode();
    }

    /** A container's spec for its status, or its status for its spec. */
    static JsonNode namesake(JsonNode list, JsonNode container) {
        for (JsonNode entry : list) {
            if (entry.path("name").equals(container.path("name"))) {
                return entry;
            }
        }
        return Json.MAPPER.missingNode();
    }

    private static @Nullable String id(JsonNode holder) {
        String url = holder.path("containerID").asText("");
        return url.isEmpty() ? null : url.substring(url.lastIndexOf('/') + 1);
    }

    /** A container that never ran is given the start of 1970. */
    private static @Nullable Instant time(JsonNode text) {
        try {
            Instant time = text.isTextual() ? Instant.parse(text.textValue()) : Instant.EPOCH;
            return time.isAfter(Instant.EPOCH) ? time : null;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static PodIdentity identity(String uid, JsonNode metadata, JsonNode spec) {
        ObjectMeta meta = objectMeta(metadata);
        String workload = Workloads.keyOf(meta).orElse(null);
        String shape =
                workload != null && Workloads.hasShapes(workload) ? Workloads.shapeOf(meta, containers(spec)) : "";
        return new PodIdentity(uid, metadata.path("namespace").textValue(), meta.getName(), workload, shape);
    }

    /** Only their names and requests. */
    private static List<Container> containers(JsonNode spec) {
        var containers = new ArrayList<Container>();
        for (JsonNode json : spec.path("containers")) {
            var container = new Container();
            container.setName(json.path("name").asText());
            var requests = new HashMap<String, Quantity>();
            for (var request : json.at("/resources/requests").properties()) {
                requests.put(request.getKey(), new Quantity(request.getValue().asText(), ""));
            }
            container.setResources(new ResourceRequirements(List.of(), Map.of(), requests));
            containers.add(container);
        }
        return containers;
    }

    /** Built by hand, since Jackson's bindings for ObjectMeta would stay in memory for the sake of four fields. */
    private static ObjectMeta objectMeta(JsonNode metadata) {
        var meta = new ObjectMeta();
        meta.setName(metadata.path("name").textValue());
        metadata.path("labels")
                .properties()
                .forEach(label ->
                        meta.getLabels().put(label.getKey(), label.getValue().asText()));
        metadata.path("annotations")
                .properties()
                .forEach(note ->
                        meta.getAnnotations().put(note.getKey(), note.getValue().asText()));
        for (JsonNode owner : metadata.path("ownerReferences")) {
            var reference = new OwnerReference();
            reference.setKind(owner.path("kind").asText());
            reference.setName(owner.path("name").textValue());
            reference.setController(owner.path("controller").asBoolean());
            meta.getOwnerReferences().add(reference);
        }
        return meta;
    }
}
