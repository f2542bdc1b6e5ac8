package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Quantities;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The load of the nodes: from Loadline's agents or else from {@code metrics.k8s.io}, over one reading or many. */
public final class Loads {
    private static final List<String> USE = List.of("cpu", "memory");
    private static final List<String> LISTS = List.of("pods", "workloads");

    private final Reads reads;
    private final MetricsApi metrics;
    private final Means agentMeans = new Means();
    private final Map<String, MetricsApi.Use> podMetrics = new HashMap<>();
    private final Map<String, NodeReadings> nodeReadings = new HashMap<>();
    private int readings;
    private String whyNone = "";

    public enum Source {
        AGENTS("Loadline's agents"),
        METRICS_API("metrics.k8s.io"),
        NONE("nowhere");

        private final String words;

        Source(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public Loads(Reads reads) {
        this.reads = reads;
        metrics = new MetricsApi(reads);
    }

    /**
     * Takes one more reading, and gives the snapshot's nodes the means of all so far.
     *
     * @param withPods whether the use of pods and workloads is wanted
     */
    public Source readInto(ClusterReading snapshot, boolean withPods) {
        Source source = read(snapshot, withPods);
        readings += source == Source.NONE ? 0 : 1;
        return source;
    }

    private Source read(ClusterReading snapshot, boolean withPods) {
        Optional<String> noAgents = readAgents(snapshot, withPods);
        if (noAgents.isEmpty()) {
            return Source.AGENTS;
        }
        var nodeMetrics = new HashMap<String, MetricsApi.Use>();
        Optional<String> noMetrics = metrics.nodes(nodeMetrics)
                .or(() -> nodeMetrics.isEmpty() ? Optional.of("metrics.k8s.io lists no node") : Optional.empty());
        if (noMetrics.isPresent()) {
            whyNone = noAgents.get() + ", and " + noMetrics.get();
            return Source.NONE;
        }
        reads.note(noAgents.get() + ", so the figures are from metrics.k8s.io");
        if (withPods) {
            metrics.pods(null, podMetrics).ifPresent(why -> reads.note(why + ", so the use of pods is not known"));
        }
        for (NodeState node : snapshot.nodes()) {
            MetricsApi.Use use = nodeMetrics.get(node.name());
            CpuAndMemory size = node.node().capacity();
            if (use != null && size.cores() > 0 && size.bytes() > 0) {
                snapshot.putUnassessedStats(asStats(node.node(), use.last(), snapshot));
                noteReading(node.name(), snapshot);
                if (readings > 0) {
                    snapshot.putUnassessedStats(asStats(node.node(), use.mean(), snapshot));
                }
            }
        }
        return Source.METRICS_API;
    }

    public int readings() {
        return readings;
    }

    public NodeReadings readingsOf(String node) {
        return nodeReadings.getOrDefault(node, NodeReadings.NONE);
    }

    /** Why the source was {@link Source#NONE}. */
    public String whyNone() {
        return whyNone;
    }

    /** By {@code namespace/name}; empty unless the source is the metrics API. */
    public Map<String, MetricsApi.Use> podMetrics() {
        return podMetrics;
    }

    /** Returns why there are no figures from agents. */
    private Optional<String> readAgents(ClusterReading snapshot, boolean withPods) {
        if (!reads.serves(Kind.NODE_STATS)) {
            return Optional.of("Loadline is not installed");
        }
        return reads.attempt(Kind.NODE_STATS.all(), stats -> put(withPods ? stats : withoutPods(stats), snapshot))
                .or(() -> snapshot.nodeCache().nodes().stream().anyMatch(NodeState::fresh)
                        ? Optional.empty()
                        : Optional.of("no agent has sent fresh stats"));
    }

    /** The stored verdict is of the last reading, and not of the mean. With no operator there is none. */
    private void put(ObjectNode stats, ClusterReading snapshot) {
        snapshot.putStats(stats);
        NodeState node = snapshot.nodeCache()
                .node(Json.name(stats))
                .filter(NodeState::fresh)
                .orElse(null);
        if (node == null) {
            return;
        }
        if (node.verdict() == null) {
            snapshot.putUnassessedStats(stats.deepCopy());
        }
        noteReading(node.name(), snapshot);
        ObjectNode means = averaged(stats);
        if (readings > 0) {
            snapshot.putUnassessedStats(means);
        }
    }

    private void noteReading(String name, ClusterReading snapshot) {
        NodeState node = snapshot.nodeCache().node(name).orElseThrow();
        Sample sample = node.sample();
        if (sample != null) {
            nodeReadings.put(name, readingsOf(name).with(node, sample));
        }
    }

    private static ObjectNode withoutPods(ObjectNode stats) {
        if (stats.get("status") instanceof ObjectNode status) {
            status.remove(LISTS);
        }
        return stats;
    }

    private ObjectNode averaged(ObjectNode stats) {
        String node = Json.name(stats);
        JsonNode status = stats.path("status");
        average(status.path("cpu"), node + " cpu", List.of("percent", "used"));
        average(status.path("memory"), node + " memory", List.of("percent", "available"));
        average(status.path("podUsage"), node + " pods", USE);
        for (String list : LISTS) {
            for (JsonNode entry : status.path(list)) {
                average(
                        entry,
                        String.join(
                                " ",
                                node,
                                entry.path("namespace").asText(),
                                entry.path("name").asText(),
                                entry.path("shape").asText()),
                        USE);
            }
        }
        return stats;
    }

    private void average(JsonNode part, String name, List<String> fields) {
        for (String field : fields) {
            Quantities.number(part.get(field)).ifPresent(value -> {
                double mean = agentMeans.add(name + " " + field, value);
                if (readings > 0 && field.equals("percent")) {
                    ((ObjectNode) part).put(field, Math.round(mean));
                } else if (readings > 0) {
                    ((ObjectNode) part).put(field, Quantities.decimal(mean));
                }
            });
        }
    }

    /** What an agent would have reported, with every pod listed. */
    private ObjectNode asStats(NodeView node, CpuAndMemory use, ClusterReading snapshot) {
        CpuAndMemory size = node.capacity();
        CpuAndMemory used = use.atMost(size);
        ObjectNode stats = JsonNodeFactory.instance.objectNode();
        stats.putObject("metadata").put("name", node.name());
        ObjectNode status =
                stats.putObject("status").put("sampledAt", snapshot.now().toString());
        status.putObject("cpu")
                .put("cores", (int) Math.ceil(size.cores()))
                .put("percent", Math.round(100 * used.cores() / size.cores()))
                .put("used", Quantities.decimal(used.cores()));
        status.putObject("memory")
                .put("total", Quantities.decimal(size.bytes()))
                .put("percent", Math.round(100 * used.bytes() / size.bytes()))
                .put("available", Quantities.decimal(size.minus(used).bytes()));
        ArrayNode pods = status.putArray("pods");
        for (PodView pod : snapshot.podCache().onNode(node.name())) {
            MetricsApi.Use own = podMetrics.get(pod.fullName());
            if (own != null && !pod.phase().finished()) {
                pods.addObject()
                        .put("namespace", pod.namespace())
                        .put("name", pod.name())
                        .put("cpu", Quantities.decimal(own.mean().cores()))
                        .put("memory", Quantities.decimal(own.mean().bytes()));
            }
        }
        return stats;
    }
}
