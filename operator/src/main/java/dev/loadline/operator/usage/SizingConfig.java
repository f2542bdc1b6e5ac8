package dev.loadline.operator.usage;

import dev.loadline.api.Defaults;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** Each is an environment variable, such as {@code LOADLINE_SIZING_MIN_HISTORY}. */
@ConfigMapping(prefix = "loadline.sizing")
public interface SizingConfig {

    /** For how long a container is observed before it gets advice. */
    @WithDefault(Defaults.MIN_HISTORY)
    Duration minHistory();

    /** Whether pods that opt in get the advised requests. */
    @WithDefault("false")
    boolean allowResize();
}
