package dev.loadline.core.model.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.loadline.api.AssignedMonitor;
import dev.loadline.api.Durations;
import dev.loadline.api.MonitorThresholds;
import dev.loadline.api.NodeMonitorSpec;
import dev.loadline.api.Quantities;
import dev.loadline.api.monitor.MonitorDefinition;
import dev.loadline.api.monitor.MonitorException;
import dev.loadline.core.common.Selector;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns a NodeMonitor into a {@link Monitor}. It makes the checks that an agent makes before a first run. */
public final class MonitorReader {
    private static final ObjectMapper JSON = new ObjectMapper();

    private MonitorReader() {}

    public static Monitor read(String name, long generation, NodeMonitorSpec spec, InstallOptions install) {
        Selector selector;
        try {
            selector = spec.nodeSelector == null ? Selector.ALL : Selector.of(spec.nodeSelector);
        } catch (IllegalArgumentException e) {
            return unreadable(name, generation, "nodeSelector: " + e.getMessage());
        }
        try {
            check(name, spec, install);
            Thresholds levels = spec.levels == null ? null : levels(spec.levels);
            JsonNode assigned = assigned(name, spec);
            MonitorDefinition.of(name, JSON.convertValue(assigned, AssignedMonitor.class));
            return new Monitor(name, generation, Instant.EPOCH, selector, levels, assigned, null);
        } catch (IllegalArgumentException | MonitorException e) {
            return new Monitor(
                    name, generation, Instant.EPOCH, selector, null, JSON.createObjectNode(), e.getMessage());
        }
    }

    public static Monitor unreadable(String name, long generation, String why) {
        return new Monitor(name, generation, Instant.EPOCH, Selector.NONE, null, JSON.createObjectNode(), why);
    }

    private static void check(String name, NodeMonitorSpec spec, InstallOptions install) {
        if (name.length() > 63 || name.equals("cpu") || name.equals("memory")) {
            throw new IllegalArgumentException("the name must have at most 63 characters, and not be cpu or memory");
        }
        if (spec.source != null && spec.source.command != null && !install.allowCommands()) {
            throw new IllegalArgumentException(
                    "commands are off; the Helm value monitors.allowCommands=true allows them");
        }
        if (spec.source != null && spec.source.http != null && !install.allowHttp()) {
            throw new IllegalArgumentException(
                    "HTTP sources are off; the Helm value monitors.allowHttp=true allows them");
        }
        if (spec.interval != null
                && Durations.parse(spec.interval).orElse(Duration.ZERO).compareTo(MonitorDefinition.MIN_INTERVAL) < 0) {
            throw new IllegalArgumentException(
                    "interval (%s) must be a duration of at least 5s".formatted(spec.interval));
        }
    }

    /** A level that is not set begins where the next one does. */
    private static @Nullable Thresholds levels(MonitorThresholds levels) {
        double overloaded = level("overloaded", levels.overloaded, Double.POSITIVE_INFINITY);
        double high = level("high", levels.high, overloaded);
        double medium = level("medium", levels.medium, high);
        if (medium > high || high > overloaded) {
            throw new IllegalArgumentException(
                    "levels must rise from medium to high to overloaded; if less is worse, negate the value in the expression");
        }
        return Double.isInfinite(medium) ? null : new Thresholds(medium, high, overloaded);
    }

    private static double level(String field, @Nullable JsonNode value, double fallback) {
        if (value == null || value.isNull()) {
            return fallback;
        }
        return Quantities.number(value)
                .orElseThrow(() -> new IllegalArgumentException(
                        "levels.%s (%s) must be a number such as 1000, 0.5 or 2Gi, with no thousands separator"
                                .formatted(field, value)));
    }

    private static JsonNode assigned(String name, NodeMonitorSpec spec) {
        ObjectNode assigned = JSON.valueToTree(spec);
        assigned.put("name", name).remove("nodeSelector");
        // As text, because the API server would store 1.0 as 1 and the spec would never compare equal.
        if (assigned.get("levels") instanceof ObjectNode levels) {
            levels.properties().removeIf(level -> level.getValue().isNull());
            levels.properties()
                    .forEach(level ->
                            level.setValue(TextNode.valueOf(level.getValue().asText())));
        }
        return assigned;
    }
}
