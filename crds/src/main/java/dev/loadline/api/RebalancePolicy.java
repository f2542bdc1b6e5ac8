package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** When pods are moved off an overloaded node. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class RebalancePolicy {

    @JsonPropertyDescription("Ignore, Report (an event on each pod that would move) or Evict (which also needs the "
            + "Helm value rebalance.allowEviction).")
    @Default("Report")
    @ValidationRule(value = Actions.RULE, message = Actions.FORMS)
    public @Nullable String action;

    @JsonPropertyDescription("How long a node must be overloaded first.")
    @Default("3m")
    @ValidationRule(value = Durations.RULE, message = Durations.FORMS)
    public @Nullable String after;

    @JsonPropertyDescription("Whether a ReplicaSet that scales down should first remove its pods on overloaded or "
            + "high nodes. Those pods get a negative controller.kubernetes.io/pod-deletion-cost.")
    @Default("false")
    public @Nullable Boolean scaleDown;

    @JsonPropertyDescription(
            "Whether a move starts although its replacement fits on no node, so that the cluster's autoscaler adds one.")
    @Default("false")
    public @Nullable Boolean scaleUp;
}
