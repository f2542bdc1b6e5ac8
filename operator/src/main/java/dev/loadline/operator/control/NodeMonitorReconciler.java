package dev.loadline.operator.control;

import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeMonitorStatus;
import dev.loadline.operator.model.Monitor;
import dev.loadline.operator.policy.MonitorTally;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Validity;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Clock;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Keeps each monitor's status true: where it works and where it fails. */
@ControllerConfiguration(
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 30, timeUnit = TimeUnit.SECONDS))
public class NodeMonitorReconciler implements Reconciler<NodeMonitor> {

    private final Cluster cluster;
    private final StatusPoll poll;
    private final Clock clock;

    NodeMonitorReconciler(Cluster cluster, StatusPoll poll, Clock clock) {
        this.cluster = cluster;
        this.poll = poll;
        this.clock = clock;
    }

    @Override
    public UpdateControl<NodeMonitor> reconcile(NodeMonitor resource, Context<NodeMonitor> context) {
        NodeMonitorStatus stored = Objects.requireNonNullElseGet(resource.getStatus(), NodeMonitorStatus::new);
        return poll.next(
                resource,
                (name, generation) -> cluster.monitor(name)
                        .filter(monitor -> monitor.generation() == generation)
                        .map(monitor -> status(monitor, stored)));
    }

    private NodeMonitorStatus status(Monitor monitor, NodeMonitorStatus stored) {
        MonitorTally tally = MonitorTally.of(monitor.name(), cluster.nodes());
        var status = new NodeMonitorStatus();
        status.nodes = tally.nodes();
        status.working = tally.working();
        status.failing = tally.failing();
        status.sampleError = tally.sampleError() == null ? monitor.problem() : tally.sampleError();
        String problem =
                monitor.problem() == null ? null : "NodeMonitor %s: %s".formatted(monitor.name(), monitor.problem());
        status.conditions = Validity.updated(stored.conditions, problem, monitor.generation(), clock.instant());
        return status;
    }
}
