package dev.loadline.operator.informer;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** A replica gets webhook calls only once it has seen the whole cluster. */
@Readiness
@Singleton
record CacheSyncCheck(Informers informers) implements HealthCheck {
    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("caches").status(informers.synced()).build();
    }
}
