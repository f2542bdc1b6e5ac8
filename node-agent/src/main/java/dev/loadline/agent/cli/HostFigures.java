package dev.loadline.agent.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The host's figures by their dotted names, such as {@code host.cpu.cores}, as monitors' expressions see them. */
public final class HostFigures {
    private HostFigures() {}

    /** From two readings a second apart. */
    public static Map<String, Double> read(Path root) {
        try {
            return of(Readings.live(root, null, null, null).host());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Map.of();
        }
    }

    static Map<String, Double> of(HostStats host) {
        var figures = new HashMap<String, Double>();
        flatten("host", Json.MAPPER.valueToTree(host), figures);
        return figures;
    }

    /** An entry of a list goes by its name, as in {@code host.disks.sda.busyPercent}. */
    private static void flatten(String name, JsonNode value, Map<String, Double> figures) {
        if (value.isNumber()) {
            figures.put(name, value.doubleValue());
        }
        value.properties().forEach(field -> flatten(name + "." + field.getKey(), field.getValue(), figures));
        if (value.isArray()) {
            value.valueStream()
                    .filter(entry -> entry.has("name"))
                    .forEach(entry -> flatten(name + "." + entry.get("name").asText(), entry, figures));
        }
    }
}
