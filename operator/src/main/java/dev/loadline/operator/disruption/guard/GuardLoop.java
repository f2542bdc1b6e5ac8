package dev.loadline.operator.disruption.guard;

import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.informer.NodeInformers;
import dev.loadline.operator.kube.LeaderElection;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs the guards each second, apart from the reconcilers: a slow eviction must not hold up labels and taints. */
@Singleton
class GuardLoop {
    private static final Logger LOG = Logger.getLogger(GuardLoop.class);

    void start(
            @Observes StartupEvent event,
            ScheduledExecutorService ticker,
            GuardEnforcer enforcer,
            Informers informers,
            NodeInformers nodeInformers,
            LeaderElection election) {
        Runnable pass = () -> {
            try {
                // A policy or a past eviction that has not arrived yet may be the one that forbids the next.
                if (informers.synced() && nodeInformers.synced()) {
                    enforcer.pass(() -> election.isLeader() && nodeInformers.watching());
                }
            } catch (RuntimeException e) {
                LOG.error("A pass of the guards failed", e);
            }
        };
        var unused = ticker.scheduleWithFixedDelay(pass, 1, 1, TimeUnit.SECONDS);
    }
}
