package dev.loadline.operator.place;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How many pods are in each domain of a topology key, such as each zone. */
final class Domains {
    private final Map<String, Integer> counts = new HashMap<>();
    private final String key;

    Domains(String topologyKey) {
        this.key = topologyKey;
    }

    void add(Resident resident) {
        String domain = of(resident.account());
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
        return node.domain(key);
    }

    int podsBeside(NodeAccount node) {
        String domain = of(node);
        return domain == null ? 0 : podsIn(domain);
    }

    /** The distinct domains of those nodes that meet the condition. */
    Set<String> among(List<NodeAccount> nodes, Predicate<NodeAccount> condition) {
        var domains = new HashSet<String>();
        for (NodeAccount node : nodes) {
            String domain = of(node);
            if (domain != null && !domains.contains(domain) && condition.test(node)) {
                domains.add(domain);
            }
        }
        return domains;
    }

    int podsIn(String domain) {
        return counts.getOrDefault(domain, 0);
    }
}
