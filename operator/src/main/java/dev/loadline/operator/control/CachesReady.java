package dev.loadline.operator.control;

import dev.loadline.operator.state.Feeds;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** A replica gets webhook calls only once it has seen the whole cluster. */
@Readiness
@Singleton
class CachesReady implements HealthCheck {
    private final Feeds feeds;

    CachesReady(Feeds feeds) {
        this.feeds = feeds;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("caches").status(feeds.synced()).build();
    }
}
