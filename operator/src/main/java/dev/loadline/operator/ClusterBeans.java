package dev.loadline.operator;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.nodeload.VerdictLog;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;

/** Beans that are plain classes, so that tests and benchmarks can build them too. */
@Singleton
class ClusterBeans {
    /** The wall clock at start, plus monotonic time. A step of the machine's clock then turns no node stale. */
    @Produces
    @Singleton
    Clock clock() {
        Instant start = Instant.now();
        long startNanos = System.nanoTime();
        InstantSource monotonic = () -> start.plusNanos(System.nanoTime() - startNanos);
        return monotonic.withZone(ZoneOffset.UTC);
    }

    @Produces
    @Singleton
    InstallOptions install(Settings settings) {
        return new InstallOptions(
                settings.mode() == Settings.Mode.OBSERVE,
                settings.allowEviction(),
                settings.allowCommands(),
                settings.allowHttp(),
                settings.rebalanceAllowEviction() && settings.hintsEnabled(),
                settings.fallAfter());
    }

    @Produces
    @Singleton
    NodeCache nodes(InstallOptions install, Clock clock) {
        return new NodeCache(install, clock);
    }

    @Produces
    @Singleton
    PodCache pods() {
        return new PodCache();
    }

    @Produces
    @Singleton
    Evictor evictor(NodeCache nodes, EvictionApi api, Clock clock) {
        return new Evictor(nodes, api, clock);
    }

    @Produces
    @Singleton
    @Startup
    DecisionLog decisions(NodeCache nodes) {
        var decisions = new DecisionLog();
        VerdictLog.follow(nodes, decisions);
        return decisions;
    }
}
