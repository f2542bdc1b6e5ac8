package dev.loadline.core.model.policy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/**
 * What a node's labels select for it.
 *
 * @param monitors those that the node runs
 * @param monitorsLeftOut why each other monitor that selects the node is not run there, by name
 * @param agentSpec what they put into the {@code spec} of its stats object
 */
public record NodeAssignment(
        Policy policy, List<Monitor> monitors, Map<String, String> monitorsLeftOut, JsonNode agentSpec) {}
