package dev.loadline.operator.disruption.scaledown;

import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.kube.LeaderElection;
import dev.loadline.operator.placement.PlacementInformers;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Updates deletion costs each second on the leader, while hints are on and every view follows the API server. */
@Singleton
class ScaleDownLoop {
    private static final Logger LOG = Logger.getLogger(ScaleDownLoop.class);

    void start(
            @Observes StartupEvent event,
            ScheduledExecutorService ticker,
            DeletionCostUpdater updater,
            PlacementInformers placementInformers,
            Informers informers,
            LeaderElection election) {
        Runnable pass = () -> {
            try {
                if (election.isLeader() && informers.stopped().isEmpty()) {
                    updater.pass();
                }
            } catch (RuntimeException e) {
                LOG.error("A pass over the deletion costs failed", e);
            }
        };
        placementInformers.whenFollowing(() -> {
            updater.follow();
            var unused = ticker.scheduleWithFixedDelay(pass, 1, 1, TimeUnit.SECONDS);
        });
    }
}
