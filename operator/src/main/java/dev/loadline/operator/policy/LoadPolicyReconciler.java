package dev.loadline.operator.policy;

import dev.loadline.api.LoadPolicy;
import dev.loadline.api.LoadPolicyStatus;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.ValidCondition;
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
import java.util.Map;

/** Keeps each policy's status true: how many nodes follow it, and what is wrong with it. */
@Singleton
public class LoadPolicyReconciler implements ConfigurableReconciler<LoadPolicy> {
    private final CacheEventSource<LoadPolicy> queue = new CacheEventSource<>(LoadPolicy::new);
    private final NodeCache cluster;
    private final StatusUpdater poll;
    private final Clock clock;
    private final Map<PolicyVersion, Integer> nodesByPolicy;

    /** The generation tells a policy named "default" from the built-in one. */
    private record PolicyVersion(String name, long generation) {
        static PolicyVersion of(Policy policy) {
            return new PolicyVersion(policy.name(), policy.generation());
        }
    }

    LoadPolicyReconciler(NodeCache cluster, StatusUpdater poll, Clock clock) {
        this.cluster = cluster;
        this.poll = poll;
        this.clock = clock;
        nodesByPolicy = cluster.nodeCountsBy(node -> PolicyVersion.of(node.policy()));
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<LoadPolicy> controller) {
        queue.configure(controller, StatusUpdater.RESYNC);
    }

    @Override
    public List<EventSource<?, LoadPolicy>> prepareEventSources(EventSourceContext<LoadPolicy> context) {
        return queue.attach(context, () -> StatusUpdater.feed(queue, cluster.policyStatuses()));
    }

    @Override
    public UpdateControl<LoadPolicy> reconcile(LoadPolicy named, Context<LoadPolicy> context) {
        return poll.next(
                named,
                cluster.policyStatuses(),
                LoadPolicyStatus.class,
                (name, generation, stored) -> cluster.policy(name)
                        .filter(policy -> policy.generation() == generation)
                        .map(policy -> status(policy, stored)));
    }

    private LoadPolicyStatus status(Policy policy, LoadPolicyStatus stored) {
        var status = new LoadPolicyStatus();
        status.nodes = nodesByPolicy.getOrDefault(PolicyVersion.of(policy), 0);
        String problem = policy.problems().isEmpty()
                ? null
                : "LoadPolicy %s: %s".formatted(policy.name(), String.join(". ", policy.problems()));
        status.conditions = ValidCondition.updated(stored.conditions, problem, policy.generation(), clock.instant());
        return status;
    }
}
