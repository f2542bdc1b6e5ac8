package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import java.util.HashMap;
import java.util.Map;

/**
 * Load that namespaces have announced for one node and that nothing has yet borne out. Each namespace sees its own in
 * full and every other's up to a cap, so that no tenant can steer the rest by announcing a lot.
 */
final class UnverifiedLoad {
    private static final double SHARE_OF_NODE = 0.25;

    private static final UnverifiedLoad NONE = new UnverifiedLoad(CpuAndMemory.NONE);

    private final Map<String, CpuAndMemory> byNamespace = new HashMap<>();
    private final CpuAndMemory cap;
    private CpuAndMemory total = CpuAndMemory.NONE;
    private CpuAndMemory cappedTotal = CpuAndMemory.NONE;

    UnverifiedLoad(CpuAndMemory nodeSize) {
        this.cap = nodeSize.times(SHARE_OF_NODE);
    }

    void add(String namespace, CpuAndMemory claimed) {
        CpuAndMemory before = byNamespace.getOrDefault(namespace, CpuAndMemory.NONE);
        CpuAndMemory after = before.plus(claimed);
        byNamespace.put(namespace, after);
        total = total.plus(claimed);
        cappedTotal = cappedTotal.plus(after.atMost(cap).minus(before));
    }

    CpuAndMemory total() {
        return total;
    }

    boolean isEmpty() {
        return byNamespace.isEmpty();
    }

    /** Call when all are added. Most nodes have no claims, and share one object that stays in the processor's cache. */
    UnverifiedLoad done() {
        return isEmpty() ? NONE : this;
    }

    CpuAndMemory seenFrom(String namespace) {
        CpuAndMemory own = byNamespace.get(namespace);
        return own == null ? cappedTotal : cappedTotal.plus(own.minus(cap));
    }
}
