package dev.loadline.operator.usage;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** Each is an environment variable, such as {@code LOADLINE_WORKLOAD_STATS_ENABLED}. */
@ConfigMapping(prefix = "loadline.workload-stats")
public interface WorkloadStatsConfig {

    /** Whether WorkloadResourceStats are read and written. Hints learn in memory either way. */
    @WithDefault("true")
    boolean enabled();

    @WithDefault("10000")
    int maxObjects();

    /** For how many workloads, the heaviest, there are metrics. */
    @WithDefault("100")
    int maxInMetrics();
}
