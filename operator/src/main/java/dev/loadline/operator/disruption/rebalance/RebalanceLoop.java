package dev.loadline.operator.disruption.rebalance;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.core.placement.Placement;
import dev.loadline.operator.Settings;
import dev.loadline.operator.kube.LeaderElection;
import dev.loadline.operator.placement.PlacementInformers;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs the {@link Rebalancer} each second while hints are on, apart from the reconcilers and the guards. */
@Singleton
class RebalanceLoop {
    private static final Logger LOG = Logger.getLogger(RebalanceLoop.class);

    private final Rebalancer rebalancer;

    RebalanceLoop(
            NodeCache cluster,
            PodCache pods,
            Placement placement,
            Evictor evictor,
            KubernetesMoveApi api,
            MoveReporter reporter,
            Settings settings,
            Clock clock) {
        rebalancer = new Rebalancer(
                cluster, pods, placement, evictor, api, reporter, settings.rebalanceReadyTimeout(), clock);
    }

    void start(
            @Observes StartupEvent event,
            ScheduledExecutorService ticker,
            PlacementInformers informers,
            LeaderElection election) {
        Runnable pass = () -> {
            try {
                rebalancer.pass(() -> election.isLeader() && informers.watching());
            } catch (KubernetesClientException e) {
                LOG.warnf("A pass of the moves failed, and is tried again: %s", e.getMessage());
            } catch (RuntimeException e) {
                LOG.error("A pass of the moves failed", e);
            }
        };
        informers.whenFollowing(() -> {
            var unused = ticker.scheduleWithFixedDelay(pass, 1, 1, TimeUnit.SECONDS);
        });
    }
}
