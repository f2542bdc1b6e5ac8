package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The guard against memory use above the request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class MemoryGuard {

    @JsonPropertyDescription("Ignore, Report (an event on the pod) or Evict (which also needs the Helm value "
            + "guards.allowEviction).")
    @Default("Ignore")
    @ValidationRule(value = Actions.RULE, message = Actions.FORMS)
    public @Nullable String action;

    @JsonPropertyDescription("How far above its request a container may go.")
    @Default("" + Defaults.MEMORY_TOLERANCE_PERCENT)
    @Min(0)
    @Max(1000)
    public @Nullable Integer tolerancePercent;

    @JsonPropertyDescription("If set, a request is first rounded up to a multiple of this.")
    public @Nullable Quantity quantum;

    @JsonPropertyDescription("If set, Evict evicts only while the node's memory is over this percent.")
    @Min(0)
    @Max(100)
    public @Nullable Integer nodeAbove;
}
