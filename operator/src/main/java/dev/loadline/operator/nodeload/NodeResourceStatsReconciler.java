package dev.loadline.operator.nodeload;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.nodeload.NodeAssessor;
import dev.loadline.operator.kube.CacheEventSource;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Keeps one node's verdict, labels and taint true. It runs when the node, its stats or its policy change, when the
 * allocator gives it another share, and when one of its timers runs out. Labels and taints stay when the operator
 * stops, since a restart must not move pods.
 */
@Singleton
public class NodeResourceStatsReconciler implements ConfigurableReconciler<NodeResourceStats> {
    /** Stats may be created before their node. */
    private static final Duration UNOWNED_GRACE = Duration.ofMinutes(2);

    private final CacheEventSource<NodeResourceStats> queue = new CacheEventSource<>(NodeResourceStats::new);
    private final NodeAssessor assessor = new NodeAssessor();
    private final NodeCache cluster;
    private final AllocatorLoop allocator;
    private final NodeUpdater updater;

    private final Clock clock;

    NodeResourceStatsReconciler(NodeCache cluster, AllocatorLoop allocator, NodeUpdater updater, Clock clock) {
        this.cluster = cluster;
        this.allocator = allocator;
        this.updater = updater;
        this.clock = clock;
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<NodeResourceStats> controller) {
        queue.configure(controller, Duration.ofMinutes(5));
    }

    @Override
    public List<EventSource<?, NodeResourceStats>> prepareEventSources(EventSourceContext<NodeResourceStats> context) {
        cluster.onChange(this::changed);
        return queue.attach(context, () -> allocator.start(assessor, queue));
    }

    @Override
    public UpdateControl<NodeResourceStats> reconcile(NodeResourceStats named, Context<NodeResourceStats> context)
            throws InterruptedException {
        String name = named.getMetadata().getName();
        UpdateControl<NodeResourceStats> result = UpdateControl.noUpdate();
        if (allocator.timeIfLeading().isEmpty()) {
            return result;
        }
        StatsView orphan = cluster.orphan(name).orElse(null);
        if (orphan != null) {
            Instant due = orphan.arrivedAt().plus(orphan.ownerUid() == null ? UNOWNED_GRACE : Duration.ZERO);
            if (due.isAfter(clock.instant())) {
                return result.rescheduleAfter(millisUntil(due));
            }
            updater.deleteOrphan(orphan);
        }
        updater.update(name, state -> allocator.timeIfLeading().flatMap(time -> assessor.assess(state, time)));
        assessor.nextTimer(name).ifPresent(due -> result.rescheduleAfter(millisUntil(due)));
        return result;
    }

    private long millisUntil(Instant time) {
        return Math.max(0, Duration.between(clock.instant(), time).toMillis()) + 1;
    }

    private void changed(String name) {
        if (cluster.node(name).isPresent() || cluster.orphan(name).isPresent()) {
            queue.enqueue(name);
        } else {
            queue.forget(name);
        }
    }
}
