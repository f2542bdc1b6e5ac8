package dev.loadline.operator.kube;

import dev.loadline.operator.Settings;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Builds the one limit on writes to nodes and to both kinds of stats objects. */
@Singleton
class KubeBeans {
    @Produces
    @Singleton
    RateLimiter writeLimit(Settings settings, Clock clock) {
        return new RateLimiter(settings.writesPerSecond(), Duration.ofSeconds(5), clock);
    }
}
