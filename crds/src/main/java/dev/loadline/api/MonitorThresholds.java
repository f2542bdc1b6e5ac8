package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Where a monitor's levels begin. Each is any JSON value, so that 0.5 needs no quotes; see {@link Quantities#number}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class MonitorThresholds {

    @JsonPropertyDescription("The level is medium from this number.")
    public @Nullable JsonNode medium;

    @JsonPropertyDescription("The level is high from this number.")
    public @Nullable JsonNode high;

    @JsonPropertyDescription("The node is overloaded from this number.")
    public @Nullable JsonNode overloaded;
}
