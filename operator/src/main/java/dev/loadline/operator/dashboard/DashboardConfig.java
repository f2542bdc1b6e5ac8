package dev.loadline.operator.dashboard;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** Where the dashboard listens. It has no login, so the default is loopback. */
@ConfigMapping(prefix = "loadline.dashboard")
public interface DashboardConfig {
    @WithDefault("127.0.0.1")
    String host();

    @WithDefault("8081")
    int port();
}
