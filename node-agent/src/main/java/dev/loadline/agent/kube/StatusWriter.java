package dev.loadline.agent.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.agent.model.Json;
import dev.loadline.api.Keys;
import dev.loadline.api.NodeResourceStatsStatus;
import java.io.IOException;
import java.lang.reflect.Field;

/** Writes the measurements of one node, and creates its stats object when that is missing. */
public final class StatusWriter {

    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;

    private final ApiServer api;
    private final String nodeName;

    public StatusWriter(ApiServer api, String nodeName) {
        this.api = api;
        this.nodeName = nodeName;
    }

    public void write(NodeResourceStatsStatus status) throws IOException {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.set("status", mergePatch(status));
        try {
            send(patch);
        } catch (ApiException e) {
            if (e.code() != NOT_FOUND) {
                throw e;
            }
            create();
            send(patch);
        }
    }

    private void send(ObjectNode patch) throws IOException {
        api.send(
                "PATCH",
                ApiServer.STATS_PATH + "/" + nodeName + "/status?fieldManager=loadline-agent",
                "application/merge-patch+json",
                patch);
    }

    private void create() throws IOException {
        ObjectNode stats = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", Keys.GROUP + "/" + Keys.VERSION)
                .put("kind", "NodeResourceStats");
        stats.putObject("metadata").put("name", nodeName);
        try {
            api.send("POST", ApiServer.STATS_PATH + "?fieldManager=loadline-agent", "application/json", stats);
        } catch (ApiException e) {
            if (e.code() != CONFLICT) {
                throw e;
            }
        }
    }

    private static ObjectNode mergePatch(NodeResourceStatsStatus status) {
        ObjectNode patch = Json.MAPPER.valueToTree(status);
        clearAbsent(patch, NodeResourceStatsStatus.class);
        return patch.remove(NodeResourceStatsStatus.operatorFields());
    }

    /** A merge patch keeps what it does not mention, and a figure that can no longer be read must not linger. */
    private static void clearAbsent(ObjectNode patch, Class<?> type) {
        for (Field field : type.getFields()) {
            JsonNode value = patch.get(field.getName());
            if (value == null) {
                patch.putNull(field.getName());
            } else if (value instanceof ObjectNode section) {
                clearAbsent(section, field.getType());
            }
        }
    }
}
