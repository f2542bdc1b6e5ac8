package dev.loadline.operator.control;

import dev.loadline.api.LoadPolicy;
import dev.loadline.api.LoadPolicyStatus;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.Policy;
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

/** Keeps each policy's status true. It polls memory, since the count changes with any node's labels. */
@ControllerConfiguration(
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 30, timeUnit = TimeUnit.SECONDS))
public class LoadPolicyReconciler implements Reconciler<LoadPolicy> {
    private static final Duration POLL = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final ClusterFeeds feeds;
    private final Leadership leadership;
    private final Clock clock;

    LoadPolicyReconciler(Cluster cluster, ClusterFeeds feeds, Leadership leadership, Clock clock) {
        this.cluster = cluster;
        this.feeds = feeds;
        this.leadership = leadership;
        this.clock = clock;
    }

    @Override
    public UpdateControl<LoadPolicy> reconcile(LoadPolicy resource, Context<LoadPolicy> context) {
        long generation = Objects.requireNonNullElse(resource.getMetadata().getGeneration(), 0L);
        Optional<Policy> policy =
                cluster.policy(resource.getMetadata().getName()).filter(known -> known.generation() == generation);
        if (!leadership.isLeader() || !feeds.synced() || policy.isEmpty()) {
            return UpdateControl.<LoadPolicy>noUpdate().rescheduleAfter(Duration.ofSeconds(1));
        }
        LoadPolicyStatus stored = Objects.requireNonNullElseGet(resource.getStatus(), LoadPolicyStatus::new);
        LoadPolicyStatus status = status(policy.get(), stored);
        if (Objects.equals(status.nodes, stored.nodes) && Objects.equals(status.conditions, stored.conditions)) {
            return UpdateControl.<LoadPolicy>noUpdate().rescheduleAfter(POLL);
        }
        resource.setStatus(status);
        return UpdateControl.patchStatus(resource).rescheduleAfter(POLL);
    }

    private LoadPolicyStatus status(Policy policy, LoadPolicyStatus stored) {
        var status = new LoadPolicyStatus();
        // The generation tells a policy named "default" from the built-in one.
        status.nodes = (int) cluster.nodes().stream()
                .map(NodeState::policy)
                .filter(followed ->
                        followed.name().equals(policy.name()) && followed.generation() == policy.generation())
                .count();
        String problem = policy.problems().isEmpty()
                ? null
                : "LoadPolicy %s: %s".formatted(policy.name(), String.join(". ", policy.problems()));
        status.conditions = Validity.updated(stored.conditions, problem, policy.generation(), clock.instant());
        return status;
    }
}
