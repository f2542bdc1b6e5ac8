package dev.loadline.operator.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How many pods are in each domain of a topology key, such as each zone. */
final class Domains {
    private final Map<String, Integer> counts = new HashMap<>();
    private final String key;

    Domains(String topologyKey) {
        this.key = topologyKey;
    }

    void add(Resident resident) {
        String domain = resident.domain(key);
        if (domain != null) {
            counts.merge(domain, 1, Integer::sum);
        }
    }

    boolean isEmpty() {
        return counts.isEmpty();
    }

    /** Null if the node lacks the label. */
    @Nullable
    String of(NodeAccount node) {
        return node.node().labels().get(key);
    }

    int podsBeside(NodeAccount node) {
        String domain = of(node);
        return domain == null ? 0 : counts.getOrDefault(domain, 0);
    }

    /** How many domains these nodes make up. */
    long countAmong(List<NodeAccount> nodes) {
        return nodes.stream().map(this::of).filter(Objects::nonNull).distinct().count();
    }
}
