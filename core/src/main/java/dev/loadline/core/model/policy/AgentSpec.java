package dev.loadline.core.model.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Durations;
import dev.loadline.core.common.EnumSpelling;
import java.time.Duration;
import java.util.List;

/** The {@code spec} of a stats object: the part of a policy, and the monitors, that an agent needs. */
final class AgentSpec {
    private static final ObjectMapper JSON = new ObjectMapper();

    private AgentSpec() {}

    static JsonNode of(Policy policy, List<Monitor> monitors, Duration fallAfter) {
        ObjectNode spec = JSON.createObjectNode();
        put(spec.putObject("cpu"), policy.cpu());
        put(spec.putObject("memory"), policy.memory());
        spec.putObject("pressure").put("overloaded", policy.pressureOverloadedPercent());
        spec.put("hysteresis", policy.hysteresis());
        spec.put("fallAfter", Durations.format(fallAfter));
        if (policy.cpuTotalMHz() != null) {
            spec.put("cpuTotalMHz", policy.cpuTotalMHz());
        }
        put(spec.putObject("guards"), policy.guards());
        spec.putArray("monitors")
                .addAll(monitors.stream().map(Monitor::assigned).toList());
        return spec;
    }

    private static void put(ObjectNode target, Thresholds thresholds) {
        target.put("medium", (int) thresholds.medium())
                .put("high", (int) thresholds.high())
                .put("overloaded", (int) thresholds.overloaded());
    }

    private static void put(ObjectNode target, GuardRules guards) {
        ObjectNode swap = target.putObject("swap").put("action", spelling(guards.swap()));
        if (guards.swapReserveBytes() != null) {
            swap.put("reserve", guards.swapReserveBytes().toString());
        }
        ObjectNode memory = target.putObject("memory")
                .put("action", spelling(guards.memory()))
                .put("tolerancePercent", guards.memoryTolerancePercent());
        if (guards.memoryQuantumBytes() != null) {
            memory.put("quantum", guards.memoryQuantumBytes().toString());
        }
    }

    private static String spelling(GuardRules.Action action) {
        return action.name().charAt(0) + EnumSpelling.of(action).substring(1);
    }
}
