package dev.loadline.operator.disruption;

import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.rebalance.MoveApi;
import dev.loadline.core.disruption.rebalance.MoveListener;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.Settings;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.disruption.guard.GuardEnforcer;
import dev.loadline.operator.disruption.scaledown.DeletionCostUpdater;
import dev.loadline.operator.informer.Informers;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs guards, moves and deletion costs each second, apart from the reconcilers: a slow eviction must not hold up labels. */
@Singleton
record DisruptionLoops(ScheduledExecutorService ticker, WriteGate gate) {
    private static final Logger LOG = Logger.getLogger(DisruptionLoops.class);

    void startGuards(@Observes StartupEvent event, GuardEnforcer enforcer, Informers informers) {
        everySecond("guards", () -> {
            if (informers.synced()) {
                enforcer.pass(() -> gate.allows(Write.EVICTION));
            }
        });
    }

    void startMoves(
            @Observes StartupEvent event,
            ClusterInformers informers,
            Evictor evictor,
            MoveApi api,
            MoveListener reporter,
            Settings settings) {
        var rebalancer = new Rebalancer(evictor, api, reporter, settings.rebalanceReadyTimeout());
        informers.whenHinting(() -> everySecond("moves", () -> rebalancer.pass(() -> gate.allows(Write.MOVE))));
    }

    void startDeletionCosts(@Observes StartupEvent event, ClusterInformers informers, DeletionCostUpdater updater) {
        informers.whenHinting(() -> {
            updater.follow();
            everySecond("deletion costs", updater::pass);
        });
    }

    private void everySecond(String what, Runnable pass) {
        Runnable guarded = () -> {
            try {
                pass.run();
            } catch (RuntimeException e) {
                LOG.errorf(e, "A pass of the %s failed, and is tried again", what);
            }
        };
        var unused = ticker.scheduleWithFixedDelay(guarded, 1, 1, TimeUnit.SECONDS);
    }
}
