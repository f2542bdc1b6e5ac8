package dev.loadline.core.model.stats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.PastEviction;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline needs of a NodeResourceStats.
 *
 * @param ownerUid the Node that owns it, once the operator has adopted it
 * @param sample absent until the agent first reports, and while its report cannot be understood
 * @param problem why the report cannot be understood
 * @param reportedProblem the problem that the object's condition states
 * @param verdict the stored assessment
 * @param arrivedAt when this replica first saw the current sample, by its own clock
 */
public record StatsView(
        String name,
        String uid,
        String resourceVersion,
        @Nullable String ownerUid,
        JsonNode spec,
        @Nullable Sample sample,
        @Nullable String problem,
        @Nullable String reportedProblem,
        @Nullable Verdict verdict,
        List<Eviction> evictions,
        @Nullable RebalancingCondition rebalancing,
        Instant arrivedAt) {

    /**
     * An eviction from this node, as the leader stored it.
     *
     * @param move absent if a guard made it
     */
    public record Eviction(
            String namespace,
            String pod,
            String workload,
            Instant at,
            int strikes,
            @Nullable StoredMove move) {

        public Eviction(String namespace, String pod, String workload, Instant at, int strikes) {
            this(namespace, pod, workload, at, strikes, null);
        }

        /** The time of the eviction itself, unless it is a move that has ended. */
        public Instant endedAt() {
            return move == null || move.endedAt() == null ? at : move.endedAt();
        }

        public boolean isOpenMove() {
            return move != null && move.open();
        }

        /** Whether the two are one eviction, perhaps at different stages. */
        public boolean isSameAs(Eviction other) {
            return at.equals(other.at) && pod.equals(other.pod) && namespace.equals(other.namespace);
        }

        public PastEviction toApi() {
            var stored = new PastEviction();
            stored.namespace = namespace;
            stored.pod = pod;
            stored.workload = workload;
            stored.at = at.toString();
            stored.strikes = strikes;
            stored.move = move == null ? null : move.toApi();
            return stored;
        }

        public Eviction with(StoredMove next) {
            return new Eviction(namespace, pod, workload, at, strikes, next);
        }
    }
}
