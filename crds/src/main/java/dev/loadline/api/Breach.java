package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** A container that has broken a guard for long enough. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class Breach {

    @JsonPropertyDescription("The pod's namespace.")
    public @Nullable String namespace;

    @JsonPropertyDescription("The pod's name.")
    public @Nullable String pod;

    @JsonPropertyDescription("The pod's UID.")
    public @Nullable String uid;

    @JsonPropertyDescription("The container's name.")
    public @Nullable String container;

    @JsonPropertyDescription("ExceededSwapThreshold or ExceededShareSize.")
    public @Nullable String reason;

    @JsonPropertyDescription("Swap, or resident memory.")
    public @Nullable Quantity used;

    @JsonPropertyDescription("The swap entitlement or limit, or the memory share.")
    public @Nullable Quantity allowed;

    @JsonPropertyDescription("Set when the container thrashes at its swap limit.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer majorFaultsPerSecond;

    @JsonPropertyDescription("When the breach began, by the agent's clock (RFC 3339).")
    public @Nullable String since;
}
