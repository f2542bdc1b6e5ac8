package dev.loadline.operator.disruption;

import dev.loadline.core.ClusterState;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.move.DetachedPods;
import dev.loadline.core.disruption.move.MoveApi;
import dev.loadline.core.disruption.move.MoveListener;
import dev.loadline.core.disruption.rebalance.Rebalancer;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.Settings;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.informer.Informers;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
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
            DetachedPods detached,
            Settings settings) {
        var rebalancer = new Rebalancer(evictor, api, reporter, detached, settings.rebalanceReadyTimeout());
        informers.whenPlanning(() -> everySecond(
                "moves", () -> rebalancer.pass(() -> gate.allows(Write.EVICTION), () -> gate.allows(Write.MOVE))));
    }

    @Produces
    @Singleton
    static DetachedPods detachedPods(ClusterState cluster, MoveApi api, MoveListener reporter, MeterRegistry metrics) {
        var detached = new DetachedPods(cluster, api, reporter);
        Gauge.builder("loadline.rebalance.detached.pods", () -> detached.all().size())
                .description("Pods that a move has taken out of their ReplicaSet")
                .register(metrics);
        Gauge.builder("loadline.rebalance.stray.pods", () -> detached.strays().size())
                .description("Detached pods that no open move accounts for, and that are still to be put back")
                .register(metrics);
        return detached;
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
