package dev.loadline.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.stats.ValidCondition;
import dev.loadline.core.nodeload.MonitorNodeCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Whether the policies and monitors are valid, and the monitors work. */
final class PolicyCheck {
    private static final String POLICIES = "Policies";
    private static final String MONITORS = "Monitors";

    private PolicyCheck() {}

    /** They are read here with the operator's code, so a fault shows even while no leader writes their status. */
    static List<Finding> policies(ClusterReading snapshot) {
        NodeCache cache = snapshot.nodeCache();
        return each(snapshot, Kind.POLICIES, POLICIES, "there are none, so the defaults apply", "valid", object -> {
            String name = Json.name(object);
            cache.putPolicy(Json.untyped(object));
            return cache.policy(name)
                    .filter(policy -> !policy.problems().isEmpty())
                    .map(policy -> "LoadPolicy %s: %s".formatted(name, String.join(". ", policy.problems())))
                    .or(() -> storedProblem(object))
                    .map(problem -> Finding.failed(POLICIES, problem, "Correct it: kubectl edit loadpolicy " + name));
        });
    }

    static List<Finding> monitors(ClusterReading snapshot) {
        NodeCache cache = snapshot.nodeCache();
        return each(snapshot, Kind.MONITORS, MONITORS, "there are none", "working", object -> {
            String name = Json.name(object);
            String wayOut = "Correct it: kubectl edit nodemonitor " + name;
            cache.putMonitor(Json.untyped(object));
            return cache.monitor(name)
                    .map(Monitor::problem)
                    .map(problem -> "NodeMonitor %s: %s".formatted(name, problem))
                    .or(() -> storedProblem(object))
                    .map(problem -> Finding.failed(MONITORS, problem, wayOut))
                    .or(() -> failures(name, counts(object, cache), wayOut));
        });
    }

    /** By the stats if they could be read, and else by what the leader last stored. */
    private static MonitorNodeCounts counts(JsonNode monitor, NodeCache cache) {
        JsonNode status = monitor.path("status");
        return cache.nodes().stream().anyMatch(NodeState::fresh)
                ? MonitorNodeCounts.of(Json.name(monitor), cache.nodes())
                : new MonitorNodeCounts(
                        status.path("nodes").asInt(),
                        status.path("working").asInt(),
                        status.path("failing").asInt(),
                        status.path("sampleError").textValue());
    }

    private static Optional<Finding> failures(String name, MonitorNodeCounts counts, String wayOut) {
        if (counts.failing() == 0) {
            return counts.working() > 0
                    ? Optional.empty()
                    : Optional.of(Finding.note(
                            MONITORS,
                            "NodeMonitor %s has no value yet, on the %s that it selects"
                                    .formatted(name, Words.count(counts.nodes(), "node"))));
        }
        return Optional.of(
                counts.working() == 0
                        ? Finding.failed(
                                MONITORS,
                                "NodeMonitor %s fails on every node that runs it, as on %s"
                                        .formatted(name, counts.sampleError()),
                                wayOut)
                        : Finding.note(
                                MONITORS,
                                "NodeMonitor %s fails on %d of %s, as on %s"
                                        .formatted(
                                                name,
                                                counts.failing(),
                                                Words.count(counts.nodes(), "node"),
                                                counts.sampleError())));
    }

    /** The leader also knows what the install allows, which this user may be unable to see. */
    private static Optional<String> storedProblem(JsonNode object) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(ValidCondition.TYPE)
                        && condition.path("status").asText().equals("False")
                        && condition.path("observedGeneration").asLong()
                                == object.at("/metadata/generation").asLong())
                .map(condition -> condition.path("message").asText())
                .findFirst();
    }

    private static List<Finding> each(
            ClusterReading snapshot,
            Kind kind,
            String check,
            String ifNone,
            String sound,
            Function<JsonNode, Optional<Finding>> judge) {
        if (!snapshot.reads().serves(kind)) {
            return List.of(Finding.notChecked(check, "their CRD is missing"));
        }
        var objects = new ArrayList<JsonNode>();
        Optional<String> refused = snapshot.reads().attempt(kind.all(), objects::add);
        if (refused.isPresent()) {
            return List.of(Finding.notChecked(check, refused.get()));
        }
        List<Finding> findings =
                objects.stream().flatMap(object -> judge.apply(object).stream()).toList();
        return findings.isEmpty()
                ? List.of(Finding.ok(check, objects.isEmpty() ? ifNone : objects.size() + " " + sound))
                : findings;
    }
}
