package dev.loadline.core.model.stats;

import dev.loadline.core.model.node.NodeMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds of a node. It has no figures, so it changes only when a label or taint would.
 *
 * @param overloadedBy the signals past their overloaded threshold; the first names the taint
 * @param staleSample the {@code sampledAt} that went stale, if one did
 */
public record LoadState(
        Level cpu,
        Level memory,
        Map<String, Level> monitors,
        List<String> overloadedBy,
        TaintState taint,
        @Nullable Integer headroomPercent,
        boolean leastLoaded,
        NodeMode mode,
        @Nullable String staleSample,
        String policy) {

    public Level load() {
        Level load = cpu.worse(memory);
        for (Level level : monitors.values()) {
            load = load.worse(level);
        }
        return load;
    }

    public boolean overloaded() {
        return !overloadedBy.isEmpty();
    }

    public boolean tainted() {
        return taint == TaintState.GRANTED && mode == NodeMode.ACTIVE;
    }
}
