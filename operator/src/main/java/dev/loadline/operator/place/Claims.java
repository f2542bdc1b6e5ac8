package dev.loadline.operator.place;

import java.util.HashMap;
import java.util.Map;

/**
 * Load that namespaces have announced for one node and that nothing has yet borne out. Each namespace sees its own in
 * full and every other's up to a cap, so that no tenant can steer the rest by announcing a lot.
 */
final class Claims {
    private static final double SHARE_OF_NODE = 0.25;

    private static final Claims NONE = new Claims(Use.NONE);

    private final Map<String, Use> byNamespace = new HashMap<>();
    private final Use cap;
    private Use cappedTotal = Use.NONE;

    Claims(Use nodeSize) {
        this.cap = nodeSize.times(SHARE_OF_NODE);
    }

    void add(String namespace, Use claimed) {
        Use before = byNamespace.getOrDefault(namespace, Use.NONE);
        Use after = before.plus(claimed);
        byNamespace.put(namespace, after);
        cappedTotal = cappedTotal.plus(after.atMost(cap).beyond(before));
    }

    boolean isEmpty() {
        return byNamespace.isEmpty();
    }

    /** Call when all are added. Most nodes have no claims, and share one object that stays in the processor's cache. */
    Claims done() {
        return isEmpty() ? NONE : this;
    }

    Use seenFrom(String namespace) {
        Use own = byNamespace.get(namespace);
        return own == null ? cappedTotal : cappedTotal.plus(own.beyond(cap));
    }
}
