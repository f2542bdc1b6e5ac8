package dev.loadline.operator.control;

import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeMonitorStatus;
import dev.loadline.operator.model.Monitor;
import dev.loadline.operator.policy.MonitorTally;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.ClusterFeeds;
import dev.loadline.operator.state.Leadership;
import dev.loadline.operator.state.Validity;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Keeps each monitor's status true. It polls memory, so that a thousand reports make one write and not a thousand. */
@ControllerConfiguration(
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 30, timeUnit = TimeUnit.SECONDS))
public class NodeMonitorReconciler implements Reconciler<NodeMonitor> {
    private static final Duration POLL = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final ClusterFeeds feeds;
    private final Leadership leadership;
    private final Clock clock;

    NodeMonitorReconciler(Cluster cluster, ClusterFeeds feeds, Leadership leadership, Clock clock) {
        this.cluster = cluster;
        this.feeds = feeds;
        this.leadership = leadership;
        this.clock = clock;
    }

    @Override
    public UpdateControl<NodeMonitor> reconcile(NodeMonitor resource, Context<NodeMonitor> context) {
        Optional<Monitor> monitor = cluster.monitor(resource.getMetadata().getName());
        if (!leadership.isLeader() || !feeds.synced() || monitor.isEmpty()) {
            return UpdateControl.<NodeMonitor>noUpdate().rescheduleAfter(POLL);
        }
        NodeMonitorStatus stored = Objects.requireNonNullElseGet(resource.getStatus(), NodeMonitorStatus::new);
        NodeMonitorStatus status = status(monitor.get(), resource.getMetadata().getGeneration(), stored);
        if (isSame(status, stored)) {
            return UpdateControl.<NodeMonitor>noUpdate().rescheduleAfter(POLL);
        }
        resource.setStatus(status);
        return UpdateControl.patchStatus(resource).rescheduleAfter(POLL);
    }

    private NodeMonitorStatus status(Monitor monitor, Long generation, NodeMonitorStatus stored) {
        MonitorTally tally = MonitorTally.of(monitor.name(), cluster.nodes());
        var status = new NodeMonitorStatus();
        status.nodes = tally.nodes();
        status.working = tally.working();
        status.failing = tally.failing();
        status.sampleError = tally.sampleError() == null ? monitor.problem() : tally.sampleError();
        String problem =
                monitor.problem() == null ? null : "NodeMonitor %s: %s".formatted(monitor.name(), monitor.problem());
        status.conditions = Validity.updated(stored.conditions, problem, generation, clock.instant());
        return status;
    }

    private static boolean isSame(NodeMonitorStatus one, NodeMonitorStatus other) {
        return Objects.equals(one.nodes, other.nodes)
                && Objects.equals(one.working, other.working)
                && Objects.equals(one.failing, other.failing)
                && Objects.equals(one.sampleError, other.sampleError)
                && Objects.equals(one.conditions, other.conditions);
    }
}
