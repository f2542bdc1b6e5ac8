package dev.loadline.operator.policy;

import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeMonitorStatus;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.stats.ValidCondition;
import dev.loadline.core.nodeload.MonitorNodeCounts;
import dev.loadline.operator.kube.CacheEventSource;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

/** Keeps each monitor's status true: where it works and where it fails. */
@Singleton
public class NodeMonitorReconciler implements ConfigurableReconciler<NodeMonitor> {
    private final CacheEventSource<NodeMonitor> queue = new CacheEventSource<>(NodeMonitor::new);
    private final NodeCache cluster;
    private final StatusUpdater poll;
    private final Clock clock;

    NodeMonitorReconciler(NodeCache cluster, StatusUpdater poll, Clock clock) {
        this.cluster = cluster;
        this.poll = poll;
        this.clock = clock;
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<NodeMonitor> controller) {
        queue.configure(controller, StatusUpdater.RESYNC);
    }

    @Override
    public List<EventSource<?, NodeMonitor>> prepareEventSources(EventSourceContext<NodeMonitor> context) {
        return queue.attach(context, () -> StatusUpdater.feed(queue, cluster.monitorStatuses()));
    }

    @Override
    public UpdateControl<NodeMonitor> reconcile(NodeMonitor named, Context<NodeMonitor> context) {
        return poll.next(
                named,
                cluster.monitorStatuses(),
                NodeMonitorStatus.class,
                (name, generation, stored) -> cluster.monitor(name)
                        .filter(monitor -> monitor.generation() == generation)
                        .map(monitor -> status(monitor, stored)));
    }

    private NodeMonitorStatus status(Monitor monitor, NodeMonitorStatus stored) {
        MonitorNodeCounts counts = MonitorNodeCounts.of(monitor.name(), cluster.nodes());
        var status = new NodeMonitorStatus();
        status.nodes = counts.nodes();
        status.working = counts.working();
        status.failing = counts.failing();
        status.sampleError = counts.sampleError() == null ? monitor.problem() : counts.sampleError();
        String problem =
                monitor.problem() == null ? null : "NodeMonitor %s: %s".formatted(monitor.name(), monitor.problem());
        status.conditions = ValidCondition.updated(stored.conditions, problem, monitor.generation(), clock.instant());
        return status;
    }
}
