package dev.loadline.core.model.node;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.NodeAssignment;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one node.
 *
 * @param stats absent also when the object belongs to an earlier node of the same name
 * @param policiesMissing the CRD of policies is missing. That is a dry run, since any node may have been under one, but
 *     one that leaves in place what is still true
 */
public record NodeState(
        NodeView node, @Nullable StatsView stats, NodeAssignment assignment, NodeMode mode, boolean policiesMissing) {

    public String name() {
        return node.name();
    }

    public Policy policy() {
        return assignment.policy();
    }

    /** The {@code spec} that its stats object should have. An agent may not read its Node. */
    public JsonNode agentSpec() {
        long allocatableBytes = (long) node.allocatable().bytes();
        ObjectNode spec = JsonNodeFactory.instance.objectNode().setAll((ObjectNode) assignment.agentSpec());
        return allocatableBytes > 0 ? spec.put("allocatableMemory", Long.toString(allocatableBytes)) : spec;
    }

    /** The last readable sample, however old. */
    public @Nullable Sample sample() {
        return stats == null ? null : stats.sample();
    }

    /** The stored verdict. */
    public @Nullable Verdict verdict() {
        return stats == null ? null : stats.verdict();
    }

    /** Whether there is a sample that has not been judged stale. */
    public boolean fresh() {
        Sample sample = sample();
        Verdict verdict = verdict();
        return sample != null
                && (verdict == null
                        || !sample.sampledAt().equals(verdict.loadState().staleSample()));
    }

    /** As they are stored. {@link EvictionRecord} says which count. */
    public List<StatsView.Eviction> evictions() {
        return stats == null ? List.of() : stats.evictions();
    }

    /** The same by the time since its sample arrived too. The verdict of staleness is a write away, and no eviction may slip in before it. */
    public boolean freshAt(Instant now) {
        return stats != null && fresh() && now.isBefore(stats.arrivedAt().plus(policy().staleAfter()));
    }

    public boolean overloaded() {
        Verdict verdict = verdict();
        return verdict != null && verdict.loadState().overloaded();
    }

    /** Whether moves off it are made, and not only reported. */
    public boolean makesMoves() {
        return mode == NodeMode.ACTIVE && policy().rebalance().action() == GuardRules.Action.EVICT;
    }

    /** By the node's policy, or by the cluster's mode. */
    public boolean dryRun() {
        return mode == NodeMode.DRY_RUN;
    }
}
