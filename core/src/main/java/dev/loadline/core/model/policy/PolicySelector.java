package dev.loadline.core.model.policy;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** All policies and monitors, and which of them apply to a node. */
public final class PolicySelector {
    private static final int MAX_MONITORS = 32;
    /** Of the 16 KiB that a spec may have; the rest is for the policy's part. */
    private static final int MAX_MONITOR_BYTES = 15 * 1024;

    private final List<Policy> policies;
    private final List<Monitor> monitors;
    private final Duration fallAfter;
    /** Nodes that the same rules select share one assignment. */
    private final Map<Selection, NodeAssignment> assignments = new ConcurrentHashMap<>();

    private record Selection(Policy policy, List<Monitor> monitors) {}

    public PolicySelector(Collection<Policy> policies, Collection<Monitor> monitors, Duration fallAfter) {
        this.fallAfter = fallAfter;
        this.policies = policies.stream()
                .sorted(Comparator.comparingInt(Policy::priority).reversed().thenComparing(Policy::name))
                .toList();
        this.monitors =
                monitors.stream().sorted(Comparator.comparing(Monitor::name)).toList();
    }

    public NodeAssignment assign(Map<String, String> nodeLabels) {
        Policy policy = policies.stream()
                .filter(candidate -> candidate.selector().matches(nodeLabels))
                .findFirst()
                .orElse(PolicyReader.DEFAULT);
        List<Monitor> selecting = monitors.stream()
                .filter(monitor -> monitor.selector().matches(nodeLabels))
                .toList();
        return assignments.computeIfAbsent(new Selection(policy, selecting), this::fit);
    }

    private NodeAssignment fit(Selection selection) {
        List<Monitor> running = new ArrayList<>();
        Map<String, String> leftOut = new HashMap<>();
        int usedBytes = 0;
        for (Monitor monitor : selection.monitors()) {
            int bytes = monitor.assigned().toString().getBytes(StandardCharsets.UTF_8).length + 1;
            if (monitor.problem() != null) {
                leftOut.put(monitor.name(), monitor.problem());
            } else if (running.size() == MAX_MONITORS) {
                leftOut.put(monitor.name(), "left out: a node runs at most 32 monitors, taken in order of name");
            } else if (usedBytes + bytes > MAX_MONITOR_BYTES) {
                leftOut.put(
                        monitor.name(),
                        "left out: a node's monitors must fit in 16 KiB; move long scripts to a ConfigMap");
            } else {
                running.add(monitor);
                usedBytes += bytes;
            }
        }
        return new NodeAssignment(
                selection.policy(),
                List.copyOf(running),
                Map.copyOf(leftOut),
                AgentSpec.of(selection.policy(), running, fallAfter));
    }
}
