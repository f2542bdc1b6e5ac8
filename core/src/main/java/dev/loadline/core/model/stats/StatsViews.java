package dev.loadline.core.model.stats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.PastEviction;
import dev.loadline.core.common.FieldReader;
import dev.loadline.core.common.Interner;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stats objects to views. */
public final class StatsViews {
    private static final Set<String> OPERATOR_FIELDS = NodeResourceStatsStatus.operatorFields();

    private StatsViews() {}

    public static StatsView of(GenericKubernetesResource stats, @Nullable StatsView previous, Instant now) {
        ObjectMeta metadata = stats.getMetadata();
        Map<Object, Object> measurements = new HashMap<>();
        Map<Object, Object> ours = new HashMap<>();
        if (stats.getAdditionalProperties().get("status") instanceof Map<?, ?> status) {
            status.forEach((field, value) ->
                    (OPERATOR_FIELDS.contains(String.valueOf(field)) ? ours : measurements).put(field, value));
        }
        Sample sample = null;
        String problem = null;
        try {
            sample = measurements.isEmpty()
                    ? null
                    : Samples.of(FieldReader.read("status", measurements, NodeResourceStatsStatus.class));
        } catch (IllegalArgumentException e) {
            problem = e.getMessage();
        }
        NodeResourceStatsStatus stored = operatorFields(ours);
        String uid = Objects.requireNonNullElse(metadata.getUid(), "");
        return new StatsView(
                metadata.getName().intern(),
                uid,
                Objects.requireNonNullElse(metadata.getResourceVersion(), ""),
                metadata.getOwnerReferences().stream()
                        .filter(owner -> "Node".equals(owner.getKind()))
                        .map(OwnerReference::getUid)
                        .findFirst()
                        .orElse(null),
                Interner.shared(
                        FieldReader.read("spec", stats.getAdditionalProperties().get("spec"), JsonNode.class)),
                sample,
                problem,
                ValidCondition.problemIn(stored.conditions).orElse(null),
                stored.assessment == null
                        ? null
                        : Assessments.verdictOf(stored.assessment).orElse(null),
                Stream.ofNullable(stored.evictions)
                        .flatMap(List::stream)
                        .flatMap(StatsViews::eviction)
                        .toList(),
                RebalancingCondition.in(stored.conditions),
                previous != null
                                && previous.uid().equals(uid)
                                && sampledAt(previous.sample()).equals(sampledAt(sample))
                        ? previous.arrivedAt()
                        : now);
    }

    private static NodeResourceStatsStatus operatorFields(Map<Object, Object> fields) {
        try {
            return FieldReader.read("status", fields, NodeResourceStatsStatus.class);
        } catch (IllegalArgumentException e) {
            return new NodeResourceStatsStatus();
        }
    }

    private static Stream<StatsView.Eviction> eviction(PastEviction past) {
        try {
            return Stream.of(new StatsView.Eviction(
                    String.valueOf(past.namespace),
                    String.valueOf(past.pod),
                    String.valueOf(past.workload),
                    Instant.parse(String.valueOf(past.at)),
                    Objects.requireNonNullElse(past.strikes, 1),
                    past.move == null ? null : StoredMove.of(past.move)));
        } catch (DateTimeParseException e) {
            return Stream.empty();
        }
    }

    private static String sampledAt(@Nullable Sample sample) {
        return sample == null ? "" : sample.sampledAt();
    }
}
