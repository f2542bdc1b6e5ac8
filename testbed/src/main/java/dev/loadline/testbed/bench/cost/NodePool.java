package dev.loadline.testbed.bench.cost;

import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.stepped.ReplayNode;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.bench.replay.stepped.SteppedOperator;
import dev.loadline.testbed.cluster.FakeNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Like nodes that come and go, on the API server and in the operator's view at once. */
final class NodePool {
    static final int NODE_CORES = 16;

    private final Map<String, ReplayNode> nodes = new LinkedHashMap<>();
    private final Map<String, Integer> addedAtSeconds = new HashMap<>();
    private final ClusterSlice cluster;
    private final @Nullable SteppedOperator operator;
    private final SteppedClock clock;
    private int made;

    NodePool(ClusterSlice cluster, @Nullable SteppedOperator operator, SteppedClock clock) {
        this.cluster = cluster;
        this.operator = operator;
        this.clock = clock;
        cluster.nodes().forEach(this::keep);
    }

    /** By name. It is live. */
    Map<String, ReplayNode> nodes() {
        return nodes;
    }

    int ageSeconds(ReplayNode node) {
        return clock.seconds() - addedAtSeconds.getOrDefault(node.name(), 0);
    }

    boolean isTainted(ReplayNode node) {
        return operator != null && !operator.taints(node.name()).isEmpty();
    }

    void add() {
        keep(cluster.addNode(made, NODE_CORES));
    }

    void cordon(ReplayNode node) {
        node.cordon();
        cluster.cordon(node.name());
        if (operator != null) {
            operator.cordon(node.name());
        }
    }

    void remove(ReplayNode node) {
        nodes.remove(node.name());
        cluster.removeNode(node.name());
        if (operator != null) {
            operator.removeNode(node.name());
        }
    }

    private void keep(FakeNode size) {
        nodes.put(size.name(), new ReplayNode(size, made++));
        addedAtSeconds.put(size.name(), clock.seconds());
        if (operator != null) {
            operator.add(size);
        }
    }
}
