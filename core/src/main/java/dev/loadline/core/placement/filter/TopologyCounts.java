package dev.loadline.core.placement.filter;

import dev.loadline.core.placement.cache.NodeInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How many pods are in each domain of a topology key, such as each zone. */
public final class TopologyCounts {
    private final Map<String, Integer> counts = new HashMap<>();
    private final Function<NodeInfo, @Nullable String> domainOf;

    public TopologyCounts(String topologyKey) {
        domainOf = NodeInfo.domainReader(topologyKey);
    }

    /** Counts one more pod on the node. */
    public void add(@Nullable NodeInfo node) {
        add(node, 1);
    }

    /** Counts it so many times, which may be negative. */
    void add(@Nullable NodeInfo node, int weight) {
        String domain = node == null ? null : of(node);
        if (domain != null) {
            counts.merge(domain, weight, Integer::sum);
        }
    }

    boolean isEmpty() {
        return counts.isEmpty();
    }

    public int mostInOneDomain() {
        return counts.values().stream().max(Integer::compare).orElse(0);
    }

    /** Null if the node lacks the label. */
    @Nullable
    String of(NodeInfo node) {
        return domainOf.apply(node);
    }

    public int podsBeside(NodeInfo node) {
        String domain = of(node);
        return domain == null ? 0 : podsIn(domain);
    }

    /** The distinct domains of those nodes that meet the condition. */
    public Set<String> among(List<NodeInfo> nodes, Predicate<NodeInfo> condition) {
        var domains = new HashSet<String>();
        for (NodeInfo node : nodes) {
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
