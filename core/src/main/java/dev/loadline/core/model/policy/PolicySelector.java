package dev.loadline.core.model.policy;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** All policies and monitors, and which of them apply to a node. */
public final class PolicySelector {
    private static final int MAX_MONITORS = 32;
    /** Of the 16 KiB that a spec may have; the rest is for the policy's part. */
    private static final int MAX_MONITOR_BYTES = 15 * 1024;

    private final List<Policy> policies;
    private final List<Monitor> monitors;
    private final Duration fallAfter;
    /** Nodes that the same rules select share one assignment. The key has their names, and a policy may be called default. */
    private final Map<List<String>, NodeAssignment> assignments = new ConcurrentHashMap<>();

    public PolicySelector(Collection<Policy> policies, Collection<Monitor> monitors, Duration fallAfter) {
        this.fallAfter = fallAfter;
        this.policies = policies.stream()
                .sorted(Comparator.comparingInt(Policy::priority).reversed().thenComparing(Policy::name))
                .toList();
        this.monitors = monitors.stream()
                .sorted(Comparator.comparing(Monitor::createdAt).thenComparing(Monitor::name))
                .toList();
    }

    public NodeAssignment assign(Map<String, String> nodeLabels) {
        Optional<Policy> matched = policies.stream()
                .filter(candidate -> candidate.selector().matches(nodeLabels))
                .findFirst();
        Policy policy = matched.orElse(PolicyReader.DEFAULT);
        List<Monitor> selecting = monitors.stream()
                .filter(monitor -> monitor.selector().matches(nodeLabels))
                .toList();
        List<String> key = Stream.concat(
                        Stream.of(policy.name(), Boolean.toString(matched.isPresent())),
                        selecting.stream().map(Monitor::name))
                .toList();
        return assignments.computeIfAbsent(key, absent -> fit(policy, selecting));
    }

    /** The oldest first, so that a new monitor never displaces one that a node relies on. */
    private NodeAssignment fit(Policy policy, List<Monitor> selecting) {
        List<Monitor> running = new ArrayList<>();
        Map<String, String> leftOut = new HashMap<>();
        int usedBytes = 0;
        for (Monitor monitor : selecting) {
            int bytes = monitor.assigned().toString().getBytes(StandardCharsets.UTF_8).length + 1;
            if (monitor.problem() != null) {
                leftOut.put(monitor.name(), monitor.problem());
            } else if (running.size() == MAX_MONITORS) {
                leftOut.put(monitor.name(), "left out: a node runs at most 32 monitors, the oldest first");
            } else if (usedBytes + bytes > MAX_MONITOR_BYTES) {
                leftOut.put(
                        monitor.name(),
                        "left out: a node's monitors must fit in 16 KiB; move long scripts to a ConfigMap");
            } else {
                running.add(monitor);
                usedBytes += bytes;
            }
        }
        running.sort(Comparator.comparing(Monitor::name));
        return new NodeAssignment(
                policy, List.copyOf(running), Map.copyOf(leftOut), AgentSpec.of(policy, running, fallAfter));
    }
}
