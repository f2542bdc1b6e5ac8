package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One monitor's latest result: a value, an error, or neither while it waits for a reading. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class MonitorValue {

    @JsonPropertyDescription("The NodeMonitor's name.")
    public @Nullable String name;

    @JsonPropertyDescription("A decimal number.")
    public @Nullable String value;

    @JsonPropertyDescription("Why there is no value.")
    public @Nullable String error;
}
