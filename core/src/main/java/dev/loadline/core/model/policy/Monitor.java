package dev.loadline.core.model.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.core.common.Selector;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A NodeMonitor.
 *
 * @param assigned what agents receive
 * @param problem why no node runs it
 */
public record Monitor(
        String name,
        long generation,
        Instant createdAt,
        Selector selector,
        @Nullable Thresholds levels,
        JsonNode assigned,
        @Nullable String problem) {

    public Monitor created(Instant at) {
        return new Monitor(name, generation, at, selector, levels, assigned, problem);
    }
}
