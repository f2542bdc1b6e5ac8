package dev.loadline.operator.control;

import dev.loadline.operator.state.ClusterFeeds;
import dev.loadline.operator.state.Feeds;
import dev.loadline.operator.state.Leadership;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs the guards each second, on a thread of their own: a slow eviction must not hold up labels and taints. */
@Singleton
class GuardLoop {
    private static final Logger LOG = Logger.getLogger(GuardLoop.class);

    private final Guarding guarding;
    private final Feeds feeds;
    private final ClusterFeeds clusterFeeds;
    private final Leadership leadership;
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();

    GuardLoop(Guarding guarding, Feeds feeds, ClusterFeeds clusterFeeds, Leadership leadership) {
        this.guarding = guarding;
        this.feeds = feeds;
        this.clusterFeeds = clusterFeeds;
        this.leadership = leadership;
    }

    void start(@Observes StartupEvent event) {
        var unused = ticker.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.shutdownNow();
    }

    private void tick() {
        try {
            // A policy or a past eviction that has not arrived yet may be the one that forbids the next.
            if (feeds.synced() && clusterFeeds.synced()) {
                guarding.pass(() -> leadership.isLeader() && clusterFeeds.watching());
            }
        } catch (RuntimeException e) {
            LOG.error("A pass of the guards failed", e);
        }
    }
}
