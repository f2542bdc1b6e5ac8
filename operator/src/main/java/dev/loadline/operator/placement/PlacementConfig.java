package dev.loadline.operator.placement;

import dev.loadline.core.model.constraint.PodConstraints;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Set;

/** Each is an environment variable, such as {@code LOADLINE_PLACEMENT_WARM_UP}. See {@link PlacementSettings}. */
@ConfigMapping(prefix = "loadline.placement")
public interface PlacementConfig {

    @WithDefault("500m")
    String guessCpu();

    @WithDefault("200Mi")
    String guessMemory();

    @WithDefault("2m")
    Duration warmUp();

    @WithDefault("30s")
    Duration bindTimeout();

    @WithDefault(PodConstraints.DEFAULT_SCHEDULER)
    Set<String> schedulers();

    @WithDefault("true")
    boolean roomForSwings();
}
